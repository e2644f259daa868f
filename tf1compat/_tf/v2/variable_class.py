"""The two ways in which `compat.v1.Variable` is no longer the `tf.Variable` of TensorFlow 1."""

from typing import Any

from tf1compat._tf import behaviour, v1
from tf1compat._tf.private import require

_ResourceVariable = require("tf.Variable", "tensorflow.python.ops.resource_variable_ops:BaseResourceVariable")
_construct = require("tf.Variable", "tensorflow.python.ops.variable_v1:VariableV1._variable_call").__func__

_PARAMETERS = (
    *("initial_value", "trainable", "collections", "validate_shape", "caching_device", "name", "variable_def", "dtype"),
    *("expected_shape", "import_scope", "constraint", "use_resource", "synchronization", "aggregation", "shape"),
)


def repair() -> None:
    # Resource variables were instances of it.
    v1.Variable.register(_ResourceVariable)
    v1.Variable._variable_call = classmethod(_construct_in_old_order)


def _construct_in_old_order(cls: type, *args: Any, **kwargs: Any) -> Any:
    """TensorFlow 2 takes the third argument for `validate_shape`, and so drops the collections in silence."""
    if len(args) > 2 and cls is v1.Variable and behaviour.is_tf1():
        return _construct(cls, **dict(zip(_PARAMETERS, args)), **kwargs)
    return _construct(cls, *args, **kwargs)
