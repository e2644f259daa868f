"""What becomes of Python 2 code in a program that is read as Python 3: it runs, with a warning."""

import builtins
from typing import Any, Dict

from tf1compat import locations
from tf1compat.aliases import Function
from tf1compat.errors import KnownDifferenceWarning

_FUNCTIONS = ("cmp", "execfile", "raw_input", "reduce", "xrange")
_TYPES = {"basestring": str, "long": int, "unichr": chr, "unicode": str}
BUILTINS = frozenset({*_FUNCTIONS, *_TYPES})


def fallback_builtins() -> Dict[str, Any]:
    """Return Python 3's builtins, and those that only Python 2 has."""
    from tf1compat.old_libs.python2.evaluation import python2_builtins

    old = python2_builtins()
    return {**vars(builtins), **_TYPES, **{name: _warning_first(name, old[name]) for name in _FUNCTIONS}}


def warn_of_python2(what: str) -> None:
    locations.warn(
        KnownDifferenceWarning(
            f"{what} is Python 2, but the program is being read as Python 3, where `/` does not floor integers. "
            "If the whole program is Python 2, run it with --python2."
        )
    )


def _warning_first(name: str, function: Function) -> Function:
    warned = False

    def fallback(*args: Any) -> Any:
        nonlocal warned
        if not warned:
            warned = True
            warn_of_python2(name)
        return function(*args)

    return fallback
