"""Finding the tensors and variables that a Python function can name without being given them."""

import contextlib
import functools
import inspect
from types import CodeType
from typing import Any, Iterator, List, Set

from tf1compat import locations
from tf1compat._tf import tf


def tensors_named_by(function: Any) -> List[Any]:
    """Those in its closure, globals and defaults, in attributes of these that it names, and likewise in its callees."""
    found: List[Any] = []
    _visit(function, set(), found, set())
    return found


def faces_of(variable: Any) -> List[Any]:
    """The tensors through which ops read a session's variable."""
    return [variable.handle] if hasattr(variable, "handle") else [variable.value(), variable.op.outputs[0]]


def _visit(value: Any, names: Set[str], found: List[Any], seen: Set[Any]) -> None:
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
            for part in _surroundings(value, _names_in(code)):
                _visit(part, _names_in(code), found, seen)
    elif not inspect.ismodule(value):
        for name in sorted(names):
            member = inspect.getattr_static(value, name, None)
            is_method = inspect.isfunction(member) and not inspect.isclass(value)
            _visit(member, names, found, seen)
            if is_method:
                _visit(value, _names_in(member.__code__), found, seen)


def _surroundings(function: Any, names: Set[str]) -> Iterator[Any]:
    yield getattr(function, "__self__", None)
    yield from function.__defaults__ or ()
    yield from (function.__globals__[name] for name in sorted(names) if name in function.__globals__)
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # The cell is still empty.
            yield cell.cell_contents


@functools.lru_cache(maxsize=None)
def _names_in(code: CodeType) -> Set[str]:
    return set(code.co_names).union(*(_names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))
