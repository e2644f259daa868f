"""`Session.run` and the ops that it runs, as every command sees them.

- `handlers` holds the one patch of `Session.run`, and `arguments` flattens its fetches and feeds.
- `op_types` is the table of what ops do, and `walks` finds the ops that an op depends on.
- `variables` and `seeds` answer questions about variables and random ops.

The recorder loads those six modules in old interpreters. So they keep to Python 3.6, work on TensorFlow 0.12 and later,
and do not import it: they use the objects that they are given, and a few private names that every release has.
"""
