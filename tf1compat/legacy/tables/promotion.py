"""NumPy 1's result types in `py_func`."""

from tf1compat.legacy.blocks import Block

BLOCKS = [Block(wrappers=dict.fromkeys(("py_func", "python.ops.script_ops.py_func"), ".promotion:with_declared_types"))]
