"""The test of this port. Run it with `pytest port_test`. It needs nothing that the port itself does not.

It runs the ported program in a copy of its folder, and follows it step by step beside the values that the old program
had. Each step is given the old variables and random values, so rounding errors cannot add up from step to step.
"""
