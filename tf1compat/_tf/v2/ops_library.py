"""The Python registry of op types, which old generated op wrappers use.

Nothing needs registering today: Python reads the runtime's registry, which an op joins as its library loads.
"""

from typing import Any, Dict

from tf1compat._tf import tf
from tf1compat._tf.private import require

_apply_op = require("OpDefLibrary", ".framework.op_def_library:apply_op")
_op_def = require("get_registered_ops", ".framework.op_def_registry:get")


def get_registered_ops() -> Dict[str, Any]:
    found = {name: _op_def(name) for name in dir(tf.raw_ops)}
    return {name: op_def for name, op_def in found.items() if op_def is not None}


def register_op_list(op_list: object) -> None:
    """Do nothing, since the runtime has already registered these ops."""


class OpDefLibrary:
    add_op = add_op_list = staticmethod(register_op_list)
    apply_op = staticmethod(_apply_op)
