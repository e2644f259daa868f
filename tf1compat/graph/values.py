"""What a tensor's name can stand for during a replay, other than an eager tensor."""

from typing import Any, Callable, NamedTuple, Optional

import numpy as np

from tf1compat._tf import interpreting, tapes, tf
from tf1compat.aliases import DType, Tensor, TensorLike
from tf1compat.errors import UnsupportedError

#: An eager tensor, a `VariableReference`, an `Unknown`, `DEAD`, or the Python object behind a TensorArray or a stack.
Value = Any

#: The output of an op in a branch that was not taken.
DEAD = object()


class Unknown(NamedTuple):
    """A value that the replay could not compute. Whatever is computed from it is unknown too."""

    reason: str


class VariableState:
    """The value of a variable. It is None until the variable is initialized, and each write puts a new tensor there."""

    def __init__(self, value: Optional[Value] = None) -> None:
        self.value = value


class VariableReference:
    """A variable's handle, or a tensor that shares its memory and so shows later writes, as `v/read` does.

    `tensor` is what its gradients flow to, and `seen` is the value that the variable had when `tensor` was made.
    """

    def __init__(self, state: VariableState, tensor: Optional[Tensor] = None, seen: Optional[Value] = None) -> None:
        self.state = state
        self.tensor = state.value if tensor is None else tensor
        self.seen = state.value if tensor is None else seen

    def read(self) -> Value:
        if self.state.value is None:
            return Unknown("a variable is read before it is initialized")
        if self.state.value is self.seen:
            return self.tensor
        if tf.is_tensor(self.tensor) and tf.is_tensor(self.state.value):
            return standing_for(self.tensor, self.state.value)
        return self.state.value


class Frame(dict):
    """The values of one iteration of a loop, or of the whole run, by tensor name. `^name` marks an op as dead."""

    def __init__(self, outer: Optional["Frame"] = None) -> None:
        super().__init__()
        self.outer = outer

    def __missing__(self, name: str) -> Value:
        if self.outer is None:
            raise KeyError(name)
        return self.outer[name]


def read(value: Value) -> Value:
    """Return the present value of a reference. Any other value is returned as it is."""
    return value.read() if isinstance(value, VariableReference) else value


def known(value: Value) -> Tensor:
    """Return the present value, and raise UnsupportedError if it is unknown."""
    value = read(value)
    if isinstance(value, Unknown):
        raise UnsupportedError(value.reason)
    return value


def detached(tensor: Tensor) -> Tensor:
    """Return the same numbers in a tensor that no tape has seen."""
    return interpreting.execute("Identity", [tensor], ("T", tensor.dtype.as_datatype_enum), 1)[0]


def standing_for(original: Tensor, tensor: Tensor) -> Tensor:
    """Return a new tensor with the numbers of `tensor`, whose gradient goes to `original` unchanged."""
    result = detached(tensor)
    tapes.record("Alias", [result], [original], lambda gradient: [gradient])
    return result


def map_tensor(function: Callable[[Tensor], Tensor], value: Value) -> Value:
    """Return `value` with `function` applied to its tensor, if it has one."""
    if isinstance(value, VariableReference) and tf.is_tensor(value.tensor):
        return VariableReference(value.state, function(value.tensor), value.seen)
    return function(value) if tf.is_tensor(value) else value


def to_tensor(array: TensorLike, dtype: Optional[DType] = None) -> Tensor:
    return tf.constant(array, dtype and dtype.base_dtype)


def to_array(tensor: Tensor) -> np.ndarray:
    return np.asarray(tensor.numpy(), object if tensor.dtype == tf.string else None)


def stand_in(tensor: Tensor) -> np.ndarray:
    """Return some value that a graph's tensor could have, for where the real run did not need one."""
    shape = [1 if size is None else size for size in tensor.shape.as_list()] if tensor.shape else []
    return np.full(shape, b"" if tensor.dtype == tf.string else 1, tensor.dtype.as_numpy_dtype)
