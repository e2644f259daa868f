"""How the interpreter runs the ops that have no eager kernel. Importing this package registers them."""

from tf1compat.graph.ops import functions, plain, tensor_arrays, variables  # noqa: F401
