"""Lists whose rows differ in length. Until NumPy 1.24 they became arrays of objects wherever an array was wanted."""

from typing import Any, Callable, Iterable, Sequence, TypeVar

import numpy as np

Result = TypeVar("Result")


def taking_ragged(real: Callable[..., Result], *arguments: object, **options: object) -> Result:
    """Call `real`, and again with arrays of objects if it refuses a ragged argument."""
    try:
        return real(*arguments, **options)
    except ValueError as error:
        if "inhomogeneous" not in str(error):
            raise
    return converting_first(real, *arguments, **options)


def converting_first(real: Callable[..., Result], *arguments: object, **options: object) -> Result:
    """Call `real` with ragged arguments converted. This is for a function that writes, or hides the refusal."""
    return real(*map(_as_objects, arguments), **{name: _as_objects(value) for name, value in options.items()})


def joining(real: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """Call `vstack` or its like, whose parts may be ragged and may come from any iterable."""
    if not arguments:
        arguments = (options.pop("tup" if "tup" in options else "arrays"),)
    parts: Iterable[object] = arguments[0] if hasattr(arguments[0], "__getitem__") else list(arguments[0])
    try:
        return real(parts, *arguments[1:], **options)
    except ValueError as error:
        if "inhomogeneous" not in str(error):
            raise
    return real([_as_objects(part) for part in parts], *arguments[1:], **options)


def _as_objects(value: object) -> object:
    """An array of objects if `value` is a ragged sequence, and otherwise `value` itself."""
    if isinstance(value, Sequence):
        try:
            np.asarray(value)
        except ValueError:
            return np.array(value, object)
    return value
