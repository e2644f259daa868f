"""What old code lost besides TensorFlow: Python 2, and parts of NumPy and other libraries. Only old code sees it.

Each library has a file or a folder of its name, with its `TABLES` and the code behind them. `tables` describes their
form, `modules` serves their names and wrappers, and `methods` puts their methods into the real classes.
"""
