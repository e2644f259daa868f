"""Finding a step's results by the places that they had among the old fetches, such as "[1]['loss']"."""

from typing import Any, Callable, Dict, List, Optional

import numpy as np


def replaced(results: Any, kept: Optional[List[int]], replace: Callable[[str, np.ndarray], object]) -> object:
    """Return `results` with `replace(place, array)` for each array. `kept` are their old positions, if those differ."""
    if kept is None or not kept:
        return _replaced(results, "", replace)
    if len(kept) == 1:
        return _replaced(results, f"[{kept[0]}]", replace)
    return tuple(_replaced(part, f"[{position}]", replace) for position, part in zip(kept, results))


def is_kept(place: str, kept: Optional[List[int]]) -> bool:
    return kept is None or place.startswith(tuple(f"[{position}]" for position in kept))


def by_place(results: object, kept: Optional[List[int]]) -> Dict[str, np.ndarray]:
    found: Dict[str, np.ndarray] = {}
    replaced(results, kept, found.setdefault)
    return found


def _replaced(value: Any, place: str, replace: Callable[[str, np.ndarray], object]) -> object:
    if isinstance(value, dict):
        return {key: _replaced(part, f"{place}[{key!r}]", replace) for key, part in value.items()}
    if isinstance(value, (list, tuple)):
        parts = [_replaced(part, f"{place}[{index}]", replace) for index, part in enumerate(value)]
        return getattr(value, "_make", type(value))(parts)
    if isinstance(value, (np.ndarray, np.generic, bytes)):
        return np.asarray(replace(place, np.asarray(value, object if isinstance(value, bytes) else None)))[()]
    return value
