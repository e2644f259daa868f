"""Calling a user's gradient function a second time without the program noticing.

A tape has to call it again. Such functions often print, count their calls, or keep `grad` for a later fetch.
"""

import contextlib
import functools
import inspect
import operator
import random
import sys
import threading
from types import CodeType
from typing import Any, Callable, FrozenSet, Iterator, List, Optional, Set, TextIO, Tuple, Union

import numpy as np

from tf1compat import locations
from tf1compat._tf import interpreting
from tf1compat.aliases import Function, Graph
from tf1compat.errors import UnsupportedError

#: Puts something back, and returns True if that is a random generator which has been used.
Undo = Callable[[], Optional[bool]]

_ABSENT = object()


@contextlib.contextmanager
def isolated(function: Optional[Function], graph: Graph) -> Iterator[None]:
    """Mute this thread, keep it out of `graph`, and afterwards put back the Python state that `function` can name."""
    undo: List[Undo] = [_keep_generator(random.getstate, random.setstate)]
    undo.append(_keep_generator(np.random.get_state, np.random.set_state))
    _remember(function, frozenset(), undo, set())
    stdout: Any = _Muted(sys.stdout)
    stderr: Any = _Muted(sys.stderr)
    try:
        with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr), interpreting.sealed(graph):
            yield
    finally:
        was_used = [step() for step in undo]
    if any(was_used):
        raise UnsupportedError("it draws random numbers in Python")


class _Muted:
    """A stream that drops what the current thread writes to it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._thread = stream, threading.get_ident()

    def write(self, text: str) -> int:
        return len(text) if threading.get_ident() == self._thread else self._stream.write(text)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


def _remember(value: object, names: FrozenSet[str], undo: List[Undo], seen: Set[Tuple[int, FrozenSet[str]]]) -> None:
    """Add to `undo` what restores `value`, and whatever code that uses these `names` can reach from it."""
    if (id(value), names) in seen:
        return
    seen.add((id(value), names))
    reachable: List[object] = []
    if isinstance(value, functools.partial):
        reachable = [value.func, *value.args, *value.keywords.values()]
    elif inspect.isfunction(value) or inspect.ismethod(value):
        function: Any = value  # A method passes on what is asked of it to its function.
        if locations.is_user_file(value.__code__.co_filename):
            names = names | _names_in(value.__code__)
            reachable = [getattr(value, "__self__", None), *(value.__defaults__ or ())]
            reachable += _keep_entries(function.__globals__, names, undo) + _keep_entries(vars(value), names, undo)
            reachable += (_keep_cell(cell, undo) for cell in value.__closure__ or ())
        else:  # A library's wrapper: its state is its own affair, but it may wrap a function of the user's.
            reachable = list(filter(callable, (_keep_cell(cell, []) for cell in value.__closure__ or ())))
    elif isinstance(value, (list, set, dict)):
        undo.append(functools.partial(_refill, value, value.copy()))
        items = value.values() if isinstance(value, dict) else value
        reachable = [item for item in items if isinstance(item, (list, set, dict))]
    elif isinstance(value, np.random.RandomState):
        undo.append(_keep_generator(value.get_state, value.set_state))
    elif isinstance(value, np.ndarray) and value.size <= 1024 and value.flags.writeable:
        undo.append(functools.partial(np.copyto, value, value.copy()))
    elif _is_users(value):
        for name in sorted(names):
            member = inspect.getattr_static(value, name, None)
            reachable.append(member.__get__(value) if inspect.isfunction(member) else member)
            undo.append(functools.partial(_reset_attribute, value, name, vars(value).get(name, _ABSENT)))
    for item in reachable:
        _remember(item, names, undo, seen)


def _is_users(value: object) -> bool:
    """Return whether this is one of the user's modules or classes, or an instance of such a class."""
    owner = value if inspect.isclass(value) else type(value)
    module = value if inspect.ismodule(value) else sys.modules.get(owner.__module__)
    file = vars(module).get("__file__") if module else None
    if not file or (value is module and locations.installed_package(file)):
        return False
    return locations.is_user_file(file) and hasattr(value, "__dict__")


def _keep_generator(get_state: Callable, set_state: Callable) -> Undo:
    state = get_state()

    def rewind() -> bool:
        was_used = not all(map(np.array_equal, get_state(), state))
        if was_used:
            set_state(state)
        return was_used

    return rewind


def _keep_entries(namespace: dict, names: FrozenSet[str], undo: List[Undo]) -> List[object]:
    kept = {name: namespace[name] for name in names if name in namespace}
    undo.append(functools.partial(namespace.update, kept))
    return list(kept.values())


def _keep_cell(cell: Any, undo: List[Undo]) -> object:
    """Add to `undo` what restores a cell of a closure, and return its contents."""
    try:
        contents = cell.cell_contents
    except ValueError:  # Nothing has been assigned to it yet.
        return None
    undo.append(functools.partial(setattr, cell, "cell_contents", contents))
    return contents


def _refill(container: Union[list, set, dict], contents: Union[list, set, dict]) -> None:
    now, then = (items.values() if isinstance(items, dict) else items for items in (container, contents))
    if len(now) != len(then) or not all(map(operator.is_, now, then)):
        container.clear()
        (container.extend if isinstance(container, list) else container.update)(contents)


def _reset_attribute(owner: object, name: str, value: object) -> None:
    if vars(owner).get(name, _ABSENT) is value:
        return
    if value is _ABSENT:
        delattr(owner, name)
    else:
        setattr(owner, name, value)


def _names_in(code: CodeType) -> FrozenSet[str]:
    inner = (_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return frozenset(code.co_names).union(*inner)
