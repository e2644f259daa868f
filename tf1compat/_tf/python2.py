"""Letting TensorFlow take the strings, dicts and functions of a program that runs as Python 2."""

from typing import Any, Callable

from tf1compat import patching
from tf1compat._tf.private import require

_compat = require("Python 2's strings", ".util.compat")
_structures = require("Python 2's dicts", ".trackable.data_structures", ".training.tracking.data_structures")
_DictWrapper = require(
    "Python 2's dicts", ".trackable.data_structures:_DictWrapper", ".training.tracking.data_structures:_DictWrapper"
)
_conversion = require("Python 2's functions", ".autograph.impl.conversion")


def accept_escaped_bytes() -> None:
    """Make the lone surrogates of `surrogateescape` stand for their bytes in a tensor. They were an error."""
    as_bytes = _compat.as_bytes

    def as_bytes_with_escapes(value: str, *args: Any, **kwargs: Any) -> bytes:
        try:
            return as_bytes(value, *args, **kwargs)
        except UnicodeEncodeError:
            return value.encode("utf-8", "surrogateescape")

    when, why = "the call would otherwise fail", "The bytes in a string of Python 2 code go into a tensor as they are."
    patching.patch(_compat, "as_bytes", as_bytes_with_escapes, when=when, why=why)


def track_as_dict(subclass: type) -> None:
    """Make models and checkpoints find the variables in this subclass of `dict`. They look into no other."""
    name = "wrap_or_unwrap" if hasattr(_structures, "wrap_or_unwrap") else "_wrap_or_unwrap"
    wrap = getattr(_structures, name)

    def wrap_subclass_too(value: object) -> object:
        return _DictWrapper(value) if type(value) is subclass else wrap(value)

    when, why = "the value is a dict of Python 2 code", "Models and checkpoints find the variables in it."
    patching.patch(_structures, name, wrap_subclass_too, when=when, why=why)


def hide_from_autograph(is_hidden: Callable[[object], bool]) -> None:
    """Make AutoGraph call the functions that pass this test as they are."""
    name = "is_allowlisted" if hasattr(_conversion, "is_allowlisted") else "is_whitelisted_for_graph"
    is_allowed = getattr(_conversion, name)

    def is_left_alone(function: object, *args: Any, **kwargs: Any) -> bool:
        return is_hidden(function) or is_allowed(function, *args, **kwargs)

    when, why = "the function is Python 2 that needs translation", "AutoGraph would compile it again as Python 3."
    patching.patch(_conversion, name, is_left_alone, when=when, why=why)
