"""The rules by which the interpreter runs the ops that have no eager kernel. Importing this package registers them."""

from tf1compat.graph.rules import functions, plain, tensor_arrays, variables  # noqa: F401
