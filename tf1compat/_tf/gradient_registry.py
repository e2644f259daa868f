"""TensorFlow's table of gradient functions, and its table of op types."""

from typing import Callable, Optional

from tf1compat._tf import tf
from tf1compat._tf.private import require
from tf1compat.aliases import Message, Operation

_registry = require("RegisterGradient", ".framework.ops:_gradient_registry")
_AttrValue = require("gradient_override_map", "tensorflow.core.framework.attr_value_pb2:AttrValue")
_op_def = require("gradient_override_map", ".framework.ops:Graph.op_def_for_type", ".framework.ops:Graph._get_op_def")

OVERRIDE = "_gradient_op_type"

#: The function registered under a name, or None for "not differentiable"; raises LookupError.
lookup = _registry.lookup


def contains(name: str) -> bool:
    return name in _registry.list()


def put(name: str, function: Optional[Callable]) -> None:
    """Register `function`, in place of whatever had that name."""
    _registry._registry.pop(name, None)
    _registry.register(function, name)


def remove(name: str) -> None:
    del _registry._registry[name]


def override_of(op: Operation) -> Optional[str]:
    """Return the name of the gradient that an override map gave to a graph's `op`."""
    try:
        return op.get_attr(OVERRIDE).decode()
    except ValueError:
        return None


def set_override(op: Operation, name: str) -> None:
    """Give `op` the gradient called `name`, unless its graph's own override map has already chosen one."""
    if op.type not in op.graph._gradient_override_map:
        op._set_attr(OVERRIDE, _AttrValue(s=name.encode()))


def op_def(op_type: str) -> Optional[Message]:
    """Return the signature of an op type, or None if there is no such type."""
    try:
        return _op_def(tf.compat.v1.get_default_graph(), op_type)
    except (tf.errors.NotFoundError, RuntimeError):
        return None
