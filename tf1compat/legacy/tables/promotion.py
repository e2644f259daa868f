"""NumPy 1's result types in `py_func`."""

from tf1compat.legacy.blocks import Block

BLOCKS = [Block(wrappers={"py_func": ".promotion:with_declared_types"})]
