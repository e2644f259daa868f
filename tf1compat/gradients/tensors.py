"""Small questions about tensors, and finding those that a Python function can name without being given them."""

import contextlib
import functools
import inspect
import numbers
from types import CodeType
from typing import Any, Iterator, List, Sequence, Set, Tuple

from tf1compat import locations
from tf1compat._tf import tf
from tf1compat.aliases import Function, Grad, Nested, Tensor, TensorLike, Tensors, Variable

_CONVERTIBLE = (numbers.Number, list, tuple, str, bytes, tf.Variable, tf.IndexedSlices)


def is_input(value: object) -> bool:
    """Return whether `value` stands for a tensor. The object or class of a method does not, nor does None."""
    if isinstance(value, type):
        return False
    return isinstance(value, _CONVERTIBLE) or tf.is_tensor(value) or hasattr(type(value), "__array__")


def is_differentiable(tensor: Tensor) -> bool:
    return tensor.dtype.is_floating or tensor.dtype.is_complex


def none_for_integers(outputs: Tensors, grads: Sequence[Grad]) -> List[Grad]:
    """Return `grads` as a graph offers them, with None where a tape offers zeros for an integer output."""
    return [grad if is_differentiable(output) else None for output, grad in zip(outputs, grads)]


def as_list(value: Nested) -> list:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def tensors_named_by(function: Function) -> List[TensorLike]:
    """Return the tensors and variables in the closure, globals and defaults of `function`.

    The search goes on through the attributes that its code names, and through the user's functions that it calls.
    """
    found: List[TensorLike] = []
    _visit(function, set(), found, set())
    return found


def tensors_of(variable: Variable) -> List[Tensor]:
    """Return the tensors through which ops read a session's variable."""
    return [variable.handle] if hasattr(variable, "handle") else [variable.value(), variable.op.outputs[0]]


def _visit(value: object, names: Set[str], found: List[TensorLike], seen: Set[Tuple[int, int]]) -> None:
    if (id(value), id(names)) in seen:
        return
    seen.add((id(value), id(names)))
    if isinstance(value, (tf.Tensor, tf.Variable)):
        found.append(value)
    elif isinstance(value, functools.partial):
        for part in (value.func, *value.args, *value.keywords.values()):
            _visit(part, names, found, seen)
    elif inspect.isroutine(value):
        code = getattr(value, "__code__", None)
        if code is not None and locations.is_user_file(code.co_filename):
            for part in _values_in_scope(value, names_in(code)):
                _visit(part, names_in(code), found, seen)
    elif not inspect.ismodule(value):
        for name in sorted(names):
            member: Any = inspect.getattr_static(value, name, None)
            is_method = inspect.isfunction(member) and not inspect.isclass(value)
            _visit(member, names, found, seen)
            if is_method:
                _visit(value, names_in(member.__code__), found, seen)


def _values_in_scope(function: Any, names: Set[str]) -> Iterator[object]:
    """Yield what a function or method can reach besides its arguments. Of its globals, only `names` count."""
    yield getattr(function, "__self__", None)
    yield from function.__defaults__ or ()
    yield from (function.__globals__[name] for name in sorted(names) if name in function.__globals__)
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # The cell is still empty.
            yield cell.cell_contents


@functools.lru_cache(maxsize=None)
def names_in(code: CodeType) -> Set[str]:
    """Return the global and attribute names in `code` and in the functions inside it."""
    return set(code.co_names).union(*(names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))
