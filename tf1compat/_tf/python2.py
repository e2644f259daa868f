"""Letting TensorFlow take the strings, dicts and functions of a program that runs as Python 2."""

from typing import Any, Callable

from tf1compat._tf.private import require
from tf1compat._tf.swapping import wraps_attribute
from tf1compat.aliases import Function

_compat = require("Python 2's strings", ".util.compat")
_structures = require("Python 2's dicts", ".trackable.data_structures", ".training.tracking.data_structures")
_DictWrapper = require(
    "Python 2's dicts", ".trackable.data_structures:_DictWrapper", ".training.tracking.data_structures:_DictWrapper"
)
_conversion = require("Python 2's functions", ".autograph.impl.conversion")


def accept_escaped_bytes() -> None:
    """Make the lone surrogates of `surrogateescape` stand for their bytes in a tensor. They were an error."""

    @wraps_attribute(_compat, "as_bytes", when="the call would otherwise fail")
    def as_bytes_with_escapes(original: Function, value: str, *args: Any, **kwargs: Any) -> bytes:
        """The bytes in a string of Python 2 code go into a tensor as they are."""
        try:
            return original(value, *args, **kwargs)
        except UnicodeEncodeError:
            return value.encode("utf-8", "surrogateescape")


def track_as_dict(subclass: type) -> None:
    """Make models and checkpoints find the variables in this subclass of `dict`. They look into no other."""
    name = "wrap_or_unwrap" if hasattr(_structures, "wrap_or_unwrap") else "_wrap_or_unwrap"

    @wraps_attribute(_structures, name, when="the value is a dict of Python 2 code")
    def wrap_subclass_too(original: Function, value: object) -> object:
        """Models and checkpoints find the variables in it."""
        return _DictWrapper(value) if type(value) is subclass else original(value)


def hide_from_autograph(is_hidden: Callable[[object], bool]) -> None:
    """Make AutoGraph call the functions that pass this test as they are."""
    name = "is_allowlisted" if hasattr(_conversion, "is_allowlisted") else "is_whitelisted_for_graph"

    @wraps_attribute(_conversion, name, when="the function is Python 2 that needs translation")
    def is_left_alone(original: Function, function: object, *args: Any, **kwargs: Any) -> bool:
        """AutoGraph would compile it again as Python 3."""
        return is_hidden(function) or original(function, *args, **kwargs)
