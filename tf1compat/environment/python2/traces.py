"""Python 2 programs that happen to parse as Python 3.

An import that only Python 2 can carry out settles the matter. A builtin such as `xrange` does not, since
Python 3 programs have them in dead code, so it is lent, with a warning once it is really called.
"""

import builtins
import re
from typing import Any, Callable, Dict

from tf1compat import locations
from tf1compat.errors import KnownDifferenceWarning

_FUNCTIONS = ("cmp", "execfile", "raw_input", "reduce", "xrange")
_TYPES = {"basestring": str, "long": int, "unichr": chr, "unicode": str}

_IMPORT = re.compile(
    rb"^(?:(?:import|from) +(?:ConfigParser|Queue|StringIO|Tkinter|cPickle|cStringIO|httplib|urllib2|urlparse)\b"
    rb"|from +itertools +import .*\b(?:izip|imap|ifilter))",
    re.MULTILINE,
)
_BUILTIN = re.compile(
    rb"(?<![\w.])(?:xrange\(|raw_input\(|reduce\(|cmp\(|execfile\(|unichr\(|unicode\(|basestring\b|long\()"
)
# Code that tests for these names, or defines them, has taken care of Python 3 itself.
_PRECAUTION = re.compile(rb"NameError|version_info|\bsix\b|\bimport .*\b(?:reduce|xrange)\b|\bxrange *=")


def imports_python2_module(source: bytes) -> bool:
    """Whether it does so unconditionally, at the top level."""
    return bool(_IMPORT.search(source))


def uses_python2_builtin(source: bytes) -> bool:
    return bool(_BUILTIN.search(source)) and not _PRECAUTION.search(source)


def lent_builtins() -> Dict[str, Any]:
    """Python 3's builtins, and those that only Python 2 has."""
    from tf1compat.environment.python2.runtime import python2_builtins

    old = python2_builtins()
    return {**vars(builtins), **_TYPES, **{name: warning_first(name, old[name]) for name in _FUNCTIONS}}


def warning_first(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    warned = False

    def lent(*arguments: Any) -> Any:
        nonlocal warned
        if not warned:
            warned = True
            warn_of_python2(name)
        return function(*arguments)

    return lent


def warn_of_python2(what: str) -> None:
    locations.warn(
        KnownDifferenceWarning(
            f"{what} is Python 2, but the program is being read as Python 3, where `/` does not floor integers. "
            "If the whole program is Python 2, run it with --python2."
        )
    )
