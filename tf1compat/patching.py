"""The one way in which tf1compat changes a module, class or function that is not its own."""

import contextlib
from typing import Iterator, List, NamedTuple

_ABSENT = object()


class Patch(NamedTuple):
    owner: object
    attribute: str
    #: The condition under which the new value acts differently from the old one.
    when: str
    why: str
    value: object

    @property
    def target(self) -> str:
        """The dotted name of what was changed."""
        owner = self.owner if hasattr(self.owner, "__name__") else type(self.owner)
        name = getattr(owner, "__qualname__", owner.__name__)
        return ".".join(filter(None, [getattr(owner, "__module__", None), name, self.attribute]))


#: The patches that are in place, oldest first.
applied: List[Patch] = []


def patch(owner: object, attribute: str, value: object, *, when: str, why: str) -> Patch:
    """Set an attribute for the rest of the process, and record that."""
    setattr(owner, attribute, value)
    record = Patch(owner, attribute, when, why, value)
    applied.append(record)
    return record


@contextlib.contextmanager
def patched(owner: object, attribute: str, value: object, *, when: str, why: str) -> Iterator[None]:
    """Set an attribute until the block ends."""
    original = vars(owner).get(attribute, _ABSENT)
    record = patch(owner, attribute, value, when=when, why=why)
    try:
        yield
    finally:
        applied[:] = [other for other in applied if other is not record]
        if original is _ABSENT:
            delattr(owner, attribute)
        else:
            setattr(owner, attribute, original)
