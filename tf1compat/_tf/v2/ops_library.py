"""The registry of op types, and the means to build any of them."""

from typing import Any, Dict

from tf1compat._tf import tf
from tf1compat._tf.private import require

apply_op = require("OpDefLibrary", "tensorflow.python.framework.op_def_library:apply_op")
_op_def = require("get_registered_ops", "tensorflow.python.framework.op_def_registry:get")


def registered_ops() -> Dict[str, Any]:
    found = {name: _op_def(name) for name in dir(tf.raw_ops)}
    return {name: op_def for name, op_def in found.items() if op_def is not None}
