"""`tf.Tensor` as the exact type of a graph's tensors, which old code tests by `type(x) is tf.Tensor`."""

from typing import Any, Callable

from tf1compat._tf import tf
from tf1compat._tf.private import require
from tf1compat._tf.swapping import wraps_calls

_SymbolicTensor = require("tf.Tensor", "tensorflow.python.framework.ops:SymbolicTensor")
_finish_operation = require("tf.Tensor", "tensorflow.python.framework.ops:Operation._init")


class _StandsForEveryTensor(type(_SymbolicTensor)):  # type: ignore[misc]
    """Eager tensors were instances of `tf.Tensor` too."""

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, tf.Tensor) if cls is Tensor else super().__instancecheck__(value)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return issubclass(subclass, tf.Tensor) if cls is Tensor else super().__subclasscheck__(subclass)


class Tensor(_SymbolicTensor, metaclass=_StandsForEveryTensor):  # type: ignore[misc,valid-type]
    __slots__ = ()
    __module__ = _SymbolicTensor.__module__


def restore() -> None:
    @wraps_calls(_finish_operation)
    def finish(original: Callable[..., None], operation: Any, *args: Any, **kwargs: Any) -> None:
        original(operation, *args, **kwargs)
        for tensor in operation.outputs:
            tensor.__class__ = Tensor
