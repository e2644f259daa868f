"""The runtime of translated Python 2 code: the builtins, types and library of CPython 2.7."""

from typing import Any, Dict

#: The globals or the locals of some code.
Namespace = Dict[str, Any]


def is_python2(namespace: Namespace) -> bool:
    """Return whether these are the globals of a module that runs as Python 2."""
    builtins = namespace.get("__builtins__")
    return isinstance(builtins, dict) and "__python2_divide__" in builtins
