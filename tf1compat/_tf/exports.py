"""The public names under which TensorFlow exports a function or class."""

from typing import List

from tf1compat._tf.private import require

_v1_names = require("explain", "tensorflow.python.util.tf_export:get_v1_names")
_v2_names = require("explain", "tensorflow.python.util.tf_export:get_v2_names")


def modern_names(value: object) -> List[str]:
    """Return the paths of `value` below `tensorflow` in TensorFlow 2. Only if it has none, give its `compat.v1` one."""
    return list(_v2_names(value)) or [f"compat.v1.{name}" for name in _v1_names(value)[:1]]
