"""Letting TensorFlow take the strings, dicts and functions of a program that runs as Python 2."""

from typing import Any, Callable

from tf1compat._tf.private import require

_compat = require("Python 2's strings", "tensorflow.python.util.compat")
_structures = require(
    "Python 2's dicts",
    "tensorflow.python.trackable.data_structures",
    "tensorflow.python.training.tracking.data_structures",
)
_DictWrapper = require(
    "Python 2's dicts",
    "tensorflow.python.trackable.data_structures:_DictWrapper",
    "tensorflow.python.training.tracking.data_structures:_DictWrapper",
)
_conversion = require("Python 2's functions", "tensorflow.python.autograph.impl.conversion")


def accept_escaped_bytes() -> None:
    """Makes the lone surrogates of `surrogateescape` stand for their bytes in a tensor. They were an error."""
    as_bytes = _compat.as_bytes

    def as_bytes_with_escapes(value: Any, *arguments: Any, **options: Any) -> bytes:
        try:
            return as_bytes(value, *arguments, **options)
        except UnicodeEncodeError:
            return value.encode("utf-8", "surrogateescape")

    _compat.as_bytes = as_bytes_with_escapes


def track_as_dict(subclass: type) -> None:
    """Makes models and checkpoints find the variables in this subclass of `dict`. They look into no other."""
    name = "wrap_or_unwrap" if hasattr(_structures, "wrap_or_unwrap") else "_wrap_or_unwrap"
    wrap = getattr(_structures, name)
    setattr(_structures, name, lambda value: _DictWrapper(value) if type(value) is subclass else wrap(value))


def hide_from_autograph(is_hidden: Callable[[object], bool]) -> None:
    """Makes AutoGraph call the functions that pass this test as they are."""
    name = "is_allowlisted" if hasattr(_conversion, "is_allowlisted") else "is_whitelisted_for_graph"
    is_allowed = getattr(_conversion, name)
    setattr(
        _conversion,
        name,
        lambda function, *rest, **options: is_hidden(function) or is_allowed(function, *rest, **options),
    )
