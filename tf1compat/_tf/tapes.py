"""Putting a gradient of our own on the gradient tapes of this thread."""

from typing import Any, Sequence

from tf1compat._tf import tf
from tf1compat._tf.private import require

_record = require("Custom gradients under a tape", "tensorflow.python.eager.record", "tensorflow.python.eager.tape")
_make_attr = require("Custom gradients under a tape", "tensorflow.python.eager.backprop:make_attr")
_attr_type = require("Custom gradients under a tape", "tensorflow.python.eager.backprop:op_attr_type")

EagerTensor = require("Custom gradients under a tape", "tensorflow.python.framework.ops:EagerTensor")

#: `record(label, outputs, inputs, backward)`. A tape believes the last op that claims to have made a tensor.
record = _record.record_operation
#: Whether any tape is open in this thread.
is_recording = _record.could_possibly_record
#: Tells open tapes, and the function being traced, that a variable is read.
variable_accessed = require(
    "Custom gradients under a tape", "tensorflow.python.ops.resource_variable_ops:variable_accessed"
)


def attr_value(op_type: str, name: str, given: Any) -> Any:
    """An attribute as an eager op was given it, in the form that `Operation.get_attr` returns."""
    return tf.nest.map_structure(
        lambda value: value.encode() if isinstance(value, str) else value, _make_attr(_attr_type(op_type, name), given)
    )


def is_eager(tensors: Sequence[Any]) -> bool:
    return isinstance(tensors[0], EagerTensor)
