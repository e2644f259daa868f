"""Lists whose rows differ in length, or that hold a graph's tensors.

Old NumPy made an array of objects of such a list wherever it wanted an array, so `np.sum(losses)` added tensors.
"""

from typing import Any, Callable, Iterable, Optional, Sequence, Set, TypeVar

import numpy as np

from tf1compat import locations

Result = TypeVar("Result")

#: The lines that have needed this so far, which a port has to change.
places: Set[Optional[locations.Location]] = set()


def taking_ragged(real: Callable[..., Result], *args: object, **kwargs: object) -> Result:
    """Call `real`, and again with arrays of objects if it refuses a ragged argument."""
    try:
        return real(*args, **kwargs)
    except (ValueError, NotImplementedError) as error:
        if not _is_refusal(error):
            raise
    return converting_first(real, *args, **kwargs)


def converting_first(real: Callable[..., Result], *args: object, **kwargs: object) -> Result:
    """Call `real` with ragged arguments converted. This is for a function that writes, or hides the refusal."""
    return real(*map(_as_objects, args), **{name: _as_objects(value) for name, value in kwargs.items()})


def joining(real: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
    """Call `vstack` or its like, whose parts may be ragged and may come from any iterable."""
    if not args:
        args = (kwargs.pop("tup" if "tup" in kwargs else "arrays"),)
    parts: Iterable[object] = args[0] if hasattr(args[0], "__getitem__") else list(args[0])
    try:
        return real(parts, *args[1:], **kwargs)
    except (ValueError, NotImplementedError) as error:
        if not _is_refusal(error):
            raise
    return real([_as_objects(part) for part in parts], *args[1:], **kwargs)


def _is_refusal(error: Exception) -> bool:
    return "inhomogeneous" in str(error) or "Cannot convert a symbolic" in str(error)


def _as_objects(value: object) -> object:
    """Return an array of objects if `value` is a ragged sequence or holds tensors, and otherwise `value` itself."""
    if isinstance(value, Sequence):
        try:
            np.asarray(value)
        except ValueError:
            places.add(locations.caller())
            return np.array(value, object)
        except NotImplementedError:
            return _unwrap(np.array(_wrapped(value), object))
    return value


class _Opaque:
    """Hides a tensor from NumPy, which would ask it for its values."""

    def __init__(self, tensor: object) -> None:
        self.tensor = tensor


def _wrapped(value: object) -> object:
    if isinstance(value, (list, tuple)):
        return [_wrapped(item) for item in value]
    return _Opaque(value) if hasattr(value, "graph") else value


_unwrap = np.frompyfunc(lambda item: item.tensor if isinstance(item, _Opaque) else item, 1, 1)
