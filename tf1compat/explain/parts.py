"""One part of a shim, and what can be read from the code behind it."""

import inspect
from typing import Dict, List, NamedTuple, Optional, Sequence

from tf1compat import locations
from tf1compat.explain.references import functions_of, reachable
from tf1compat.locations import Location
from tf1compat.versions import Change


class Part(NamedTuple):
    location: Location
    #: What it does to what, such as "replaces the gradient of Concat".
    role: str
    reason: str = ""
    #: It applies only to releases that lack this change.
    before: Optional[Change] = None
    #: Our function or class behind it, if there is one.
    code: object = None
    #: What it acts on, if that is not the explained name itself.
    subject: str = ""
    #: It belongs to another name, which the explained one calls or inherits from.
    is_borrowed: bool = False

    @property
    def changes(self) -> List[Change]:
        """The differences between releases that this part depends on."""
        named = [value for value in reachable(self.code) if isinstance(value, Change)]
        return [self.before, *named] if self.before else named


def definition_of(value: object) -> Optional[Location]:
    """Return where `value` is defined, if it is a function or class of ours."""
    if inspect.isclass(value):
        try:
            place = Location(inspect.getfile(value), inspect.getsourcelines(value)[1])
        except (OSError, TypeError):  # It is built in, or was not made by a `class` statement.
            return None
    else:
        functions = functions_of(value)
        if not functions:
            return None
        place = Location(functions[-1].__code__.co_filename, functions[-1].__code__.co_firstlineno)
    return place if locations.is_own(place.file) else None


def without_repeats(parts: Sequence[Part]) -> List[Part]:
    first_of_each: Dict[tuple, Part] = {}
    for part in parts:
        first_of_each.setdefault((part.location, part.before, id(part.code) if part.code else part.role), part)
    return list(first_of_each.values())
