"""The size of arrays and of their differences, as single numbers."""

from typing import Any, List, Mapping

import numpy as np

from tf1compat.numerics.closeness import Tolerance


def typical_size(value: np.ndarray) -> float:
    """The median magnitude of the finite elements other than zero; 0 if there are none."""
    if value.dtype.kind in "OSU":
        return 0.0
    sizes = np.abs(wide(value)).ravel()
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    middle = (sizes.size - 1) // 2
    return float(np.partition(sizes, middle)[middle]) if sizes.size else 0.0


def vanishing(actual: Mapping[Any, np.ndarray], expected: Mapping[Any, np.ndarray]) -> List[Any]:
    """The keys of a model's gradients that are zero but for rounding, such as a bias's before batch norm.

    They are small beside the largest on both sides, and unrelated: a small gradient with a wrong factor
    or sign still points along the right one. Below the largest one's last bits, chance can do that too.
    """
    largest = max((_norm(value) for value in expected.values()), default=0.0)
    found = []
    for key, value in expected.items():
        if key in actual and actual[key].shape == value.shape and 0 < largest < np.inf:
            ours, theirs, rtol = _norm(actual[key]), _norm(value), Tolerance.of(value.dtype).rtol
            share = np.maximum(ours, theirs) / largest
            unrelated = abs(np.vdot(wide(actual[key]), wide(value))) <= 0.999 * ours * theirs
            if share < (rtol if unrelated else rtol / 100) and _norm(wide(actual[key]) - value) > rtol * theirs:
                found.append(key)
    return found


def unequal(actual: Mapping[Any, np.ndarray], expected: Mapping[Any, np.ndarray]) -> List[Any]:
    """The keys of `expected` for which `actual` does not have the very same array."""
    return [key for key, value in expected.items() if key not in actual or not np.array_equal(actual[key], value)]


def distance(actual: Mapping[Any, np.ndarray], expected: Mapping[Any, np.ndarray]) -> float:
    """The relative distance between two states of a model, all floating variables taken together."""
    keys = [
        key for key, it in expected.items() if it.dtype.kind in "fc" and key in actual and actual[key].shape == it.shape
    ]
    with np.errstate(invalid="ignore"):
        gaps = [_norm(np.nan_to_num(wide(actual[key]) - expected[key], nan=0, posinf=0, neginf=0)) for key in keys]
    size = np.linalg.norm([_norm(np.where(np.isfinite(expected[key]), expected[key], 0)) for key in keys])
    return float(np.linalg.norm(gaps) / (size or 1.0))


def _norm(value: np.ndarray) -> float:
    return float(np.linalg.norm(wide(value).ravel()))


def wide(value: np.ndarray) -> np.ndarray:
    return value.astype(np.complex128 if value.dtype.kind == "c" else np.float64)
