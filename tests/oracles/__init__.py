"""The harness for answers from oracles: real old releases of TensorFlow, Python and NumPy.

A test folder declares what runs on which oracle in its `suite.py`, and keeps the results in `answers/ORACLE/`.
Its tests run the same code under tf1compat and compare, so they need no oracle. `python -m tests.oracles` runs the
oracles again.

`answers`, `suites` and `worker`, and all that a `suite.py` of scenarios imports, also run on the oracles. They keep
to Python 3.6 and NumPy.
"""
