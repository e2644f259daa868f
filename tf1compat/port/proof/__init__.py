"""Comparing a port with the old program.

`observing` records the old program's steps, `expectations` turns a recording into the data of the port's test, and
`proving` writes that test and runs it. `check/` is the test's code, which is copied into each port.
"""
