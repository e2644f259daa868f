"""Putting a gradient of our own on the gradient tapes of this thread."""

from typing import Callable, Sequence

from tf1compat._tf import IS_TF1, tf
from tf1compat._tf.private import require
from tf1compat.aliases import Tensor
from tf1compat.errors import UnsupportedError

_record = require("Overrides under a tape", ".eager.record", ".eager.tape")
_native = require("Overrides under a tape", ".pywrap_tfe", ".pywrap_tensorflow")
_make_attr = require("Overrides under a tape", ".eager.backprop:make_attr")
_attr_type = require("Overrides under a tape", ".eager.backprop:op_attr_type")

EagerTensor = require("Overrides under a tape", ".framework.ops:EagerTensor")
BaseResourceVariable = require("Overrides under a tape", ".ops.resource_variable_ops:BaseResourceVariable")

#: `record(label, outputs, inputs, backward)`. A tape believes the last op that claims to have made a tensor.
record = _record.record_operation
#: Tells open tapes, and the function being traced, that a variable is read.
variable_accessed = require("Overrides under a tape", ".ops.resource_variable_ops:variable_accessed")


def _refuse_forward_mode(*tangents: Tensor) -> None:
    raise UnsupportedError("tf.autodiff.ForwardAccumulator cannot follow a gradient override. Use tf.GradientTape.")


# An accumulator, unlike a tape, believes the first op, so it would silently keep the standard gradient.
_FORWARD_MODE = () if IS_TF1 else (_refuse_forward_mode,)


def record_again(op_type: str, outputs: Sequence[Tensor], inputs: Sequence[Tensor], backward: Callable) -> None:
    """Replace the gradient of an op that has just run."""
    # `tf.stop_gradient` pauses the tapes while it runs its op.
    if op_type == "StopGradient" and _native.TFE_Py_TapeSetIsStopped():
        _native.TFE_Py_TapeSetRestartOnThread()
        record("Override", outputs, inputs, backward, *_FORWARD_MODE)
        _native.TFE_Py_TapeSetStopOnThread()
    else:
        record("Override", outputs, inputs, backward, *_FORWARD_MODE)


def attr_value(op_type: str, name: str, given: object) -> object:
    """Convert an attribute that an eager op was given to the form that `Operation.get_attr` returns."""
    value = _make_attr(_attr_type(op_type, name), list(given) if isinstance(given, tuple) else given)
    return tf.nest.map_structure(lambda item: item.encode() if isinstance(item, str) else item, value)
