"""What a tensor's name can stand for during a replay, other than an eager tensor."""

from typing import Any, NamedTuple, Optional

import numpy as np

from tf1compat._tf import interpreting, tapes, tf
from tf1compat.errors import UnsupportedError


class _Dead:
    """The output of an op in a branch that was not taken."""


DEAD = _Dead()


class Unknown(NamedTuple):
    """A value that the replay could not compute. So is whatever is computed from it, and nothing else."""

    reason: str


class VariableState:
    """A variable. Its value is None until it is initialized, and each write puts a new tensor there."""

    def __init__(self, value: Any = None) -> None:
        self.value = value


class VariableReference:
    """A variable's handle, or a tensor that shares its memory and so shows later writes, as `v/read` does.

    `tensor` is what gradients for it flow to, and `seen` the variable's value when that was made.
    """

    def __init__(self, cell: VariableState, tensor: Any = None, seen: Any = None) -> None:
        self.cell = cell
        self.tensor = cell.value if tensor is None else tensor
        self.seen = cell.value if tensor is None else seen

    def read(self) -> Any:
        if self.cell.value is None:
            return Unknown("a variable is read before it is initialized")
        if self.cell.value is self.seen:
            return self.tensor
        if tf.is_tensor(self.tensor) and tf.is_tensor(self.cell.value):
            return standing_for(self.tensor, self.cell.value)
        return self.cell.value


class Frame(dict):
    """The values of one iteration of a loop, or of the whole run, by tensor name. `^name` marks an op as dead."""

    def __init__(self, outer: Optional["Frame"] = None) -> None:
        super().__init__()
        self.outer = outer

    def __missing__(self, name: str) -> Any:
        if self.outer is None:
            raise KeyError(name)
        return self.outer[name]


def read(value: Any) -> Any:
    return value.read() if isinstance(value, VariableReference) else value


def known(value: Any) -> Any:
    """The value as it is now, where the replay cannot go on without it."""
    value = read(value)
    if isinstance(value, Unknown):
        raise UnsupportedError(value.reason)
    return value


def detached(tensor: Any) -> Any:
    """The same numbers, in a tensor that no tape has seen."""
    return interpreting.execute("Identity", [tensor], ("T", tensor.dtype.as_datatype_enum), 1)[0]


def standing_for(original: Any, tensor: Any) -> Any:
    """A new tensor with the numbers of `tensor`, whose gradient goes to `original` unchanged."""
    result = detached(tensor)
    tapes.record("Alias", [result], [original], lambda gradient: [gradient])
    return result


def relinked(value: Any, link: Any) -> Any:
    """`value` with `link(tensor)` in place of its tensor, if it has one."""
    if isinstance(value, VariableReference) and tf.is_tensor(value.tensor):
        return VariableReference(value.cell, link(value.tensor), value.seen)
    return link(value) if tf.is_tensor(value) else value


def to_tensor(array: Any, dtype: Any = None) -> Any:
    return tf.constant(array, dtype and dtype.base_dtype)


def to_array(tensor: Any) -> np.ndarray:
    return np.asarray(tensor.numpy(), object if tensor.dtype == tf.string else None)


def stand_in(tensor: Any) -> np.ndarray:
    """Some value that a graph's tensor could have, for where the real run had no use for one."""
    shape = [1 if size is None else size for size in tensor.shape.as_list()] if tensor.shape else []
    return np.full(shape, b"" if tensor.dtype == tf.string else 1, tensor.dtype.as_numpy_dtype)
