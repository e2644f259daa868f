"""Running Python 2 source: translated in memory, and given the meaning that it had in CPython 2.7."""

from typing import Mapping


def is_python2(namespace: Mapping[str, object]) -> bool:
    """Whether these are the globals of a module that runs as Python 2."""
    builtins = namespace.get("__builtins__")
    return isinstance(builtins, dict) and "__python2_divide__" in builtins
