"""The one way in which tf1compat changes a module, class or function that is not its own."""

import contextlib
import sys
from typing import Any, Callable, Iterator, List, NamedTuple

_ABSENT = object()


class Patch(NamedTuple):
    owner: object
    attribute: str
    #: The condition under which the new value acts differently from the old one.
    when: str
    why: str
    value: object
    #: Where the patch is made.
    file: str
    line: int

    @property
    def target(self) -> str:
        """The dotted name of what was changed."""
        owner = self.owner if hasattr(self.owner, "__name__") else type(self.owner)
        name = getattr(owner, "__qualname__", owner.__name__)
        return ".".join(filter(None, [getattr(owner, "__module__", None), name, self.attribute]))


#: The patches that are in place, oldest first.
applied: List[Patch] = []


def patch(
    owner: object,
    attribute: str,
    value: object,
    *,
    when: str,
    why: str,
    setter: Callable[[Any, str, Any], None] = setattr,
    stacklevel: int = 1,
) -> Patch:
    """Set an attribute for the rest of the process, and record that.

    `setter` is for an owner that `setattr` cannot change. `stacklevel` says whose line is recorded, as for a warning.
    """
    setter(owner, attribute, value)
    caller = sys._getframe(stacklevel)
    record = Patch(owner, attribute, when, why, value, caller.f_code.co_filename, caller.f_lineno)
    applied.append(record)
    return record


def restore_member(owner: object, name: str, member: object) -> None:
    """Give a module or class a function or attribute that it has lost, and record that."""
    patch(owner, name, member, when="the name would otherwise be missing", why="1.15 had it.", stacklevel=2)


def set_in_builtin_class(owner: type, name: str, value: object) -> None:
    """Set an attribute in the dict behind `vars(owner)`. `setattr` refuses a class that is written in C."""
    import ctypes  # Not at the top, since the recorder takes this module into old Pythons, which may lack it.
    import gc

    (attributes,) = gc.get_referents(vars(owner))
    attributes[name] = value
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


def add_finder(finder: object, *, when: str, why: str, position: int = 0) -> None:
    """Put an import finder into `sys.meta_path`, by default in first place, and record that."""

    def insert(owner: object, attribute: str, value: Any) -> None:
        sys.meta_path.insert(position, value)

    patch(sys, "meta_path", finder, when=when, why=why, setter=insert, stacklevel=2)


@contextlib.contextmanager
def patched(owner: object, attribute: str, value: object, *, when: str, why: str) -> Iterator[None]:
    """Set an attribute until the block ends."""
    original = vars(owner).get(attribute, _ABSENT)
    record = patch(owner, attribute, value, when=when, why=why, stacklevel=3)
    try:
        yield
    finally:
        applied[:] = [other for other in applied if other is not record]
        if original is _ABSENT:
            delattr(owner, attribute)
        else:
            setattr(owner, attribute, original)
