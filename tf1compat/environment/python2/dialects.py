"""Deciding whether a file is Python 2 or Python 3."""

from typing import Callable, Dict, Tuple, TypeVar

Result = TypeVar("Result")


def read_as_either(
    as_python3: Callable[[], Result], as_python2: Callable[[], Result], prefer_python2: bool
) -> Tuple[Result, bool]:
    """The result of the first reader that raises no SyntaxError, and whether it was Python 2's.

    If both fail, the error is from the one that got further: the other stumbled over the dialect.
    """
    errors: Dict[bool, SyntaxError] = {}
    for is_python2 in (prefer_python2, not prefer_python2):
        try:
            return (as_python2 if is_python2 else as_python3)(), is_python2
        except SyntaxError as error:
            errors[is_python2] = error
    raise max(errors[False], errors[True], key=lambda error: error.lineno or 0)
