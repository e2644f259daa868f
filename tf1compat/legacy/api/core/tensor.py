"""`tf.Dimension`, and `tf.Tensor` as the exact type of a graph's tensors, for tests like `type(x) is tf.Tensor`."""

from typing import Any

from tf1compat import patching
from tf1compat._tf import IS_TF1, behaviour, internals, swapping, tf, v1
from tf1compat.aliases import Function, Operation
from tf1compat.legacy.registry import provides
from tf1compat.signatures import wrapped


class _StandsForEveryTensor(type(internals.ops.SymbolicTensor)):  # type: ignore[misc]
    """Makes eager tensors instances of `tf.Tensor` too, as they were."""

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, tf.Tensor) if cls is Tensor else super().__instancecheck__(value)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return issubclass(subclass, tf.Tensor) if cls is Tensor else super().__subclasscheck__(subclass)


@provides("Tensor", "python.framework.ops.Tensor")
class Tensor(internals.ops.SymbolicTensor, metaclass=_StandsForEveryTensor):
    __slots__ = ()
    __module__ = internals.ops.SymbolicTensor.__module__


@swapping.wraps_calls(internals.ops.Operation._init)
def finish_operation(original: Function, op: Operation, *args: Any, **kwargs: Any) -> None:
    """Make `tf.Tensor` the exact type of each output. Today that is a subclass of it."""
    original(op, *args, **kwargs)
    for tensor in op.outputs:
        tensor.__class__ = Tensor


def _with_integer(original: Function, dimension: v1.Dimension, value: object) -> None:
    original(dimension, int(value) if type(value) is bool and behaviour.is_tf1() else value)


if not IS_TF1:
    patching.patch(
        v1.Dimension,
        "__init__",
        wrapped(v1.Dimension.__init__, _with_integer),
        when="a size is a boolean, under TF1 behaviour",
        why="True was a size of 1. TensorFlow 2 keeps it as it is, and fails when it stores the shape.",
    )
