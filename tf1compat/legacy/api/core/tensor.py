"""`tf.Tensor` as the exact type of a graph's tensors, which old code tests by `type(x) is tf.Tensor`."""

from typing import Any

from tf1compat._tf import tf
from tf1compat._tf.internals import ops
from tf1compat._tf.swapping import wraps_calls
from tf1compat.aliases import Function, Operation
from tf1compat.legacy.registry import provides


class _StandsForEveryTensor(type(ops.SymbolicTensor)):  # type: ignore[misc]
    """Makes eager tensors instances of `tf.Tensor` too, as they were."""

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, tf.Tensor) if cls is Tensor else super().__instancecheck__(value)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return issubclass(subclass, tf.Tensor) if cls is Tensor else super().__subclasscheck__(subclass)


@provides("Tensor", "python.framework.ops.Tensor")
class Tensor(ops.SymbolicTensor, metaclass=_StandsForEveryTensor):
    __slots__ = ()
    __module__ = ops.SymbolicTensor.__module__


@wraps_calls(ops.Operation._init)
def finish_operation(original: Function, op: Operation, *args: Any, **kwargs: Any) -> None:
    """Make `tf.Tensor` the exact type of each output. Today that is a subclass of it."""
    original(op, *args, **kwargs)
    for tensor in op.outputs:
        tensor.__class__ = Tensor
