"""Keeping AutoGraph from rewriting this package when a `tf.function` calls into it."""

from tf1compat._tf.private import require

_config = require("Old code inside tf.function", "tensorflow.python.autograph.core.config")

_config.CONVERSION_RULES = (_config.DoNotConvert("tf1compat"), *_config.CONVERSION_RULES)

#: This thread's stack, with the lines that AutoGraph generated traced back to the user's.
original_stack = require("Old code inside tf.function", "tensorflow.python.util.tf_stack:extract_stack")
