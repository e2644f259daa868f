"""The size of arrays and of their differences, as single numbers."""

from typing import Any, List, Mapping

import numpy as np

from tf1compat.tolerance import Tolerance


def typical_size(value: np.ndarray) -> float:
    """The median magnitude of the finite elements other than zero; 0 if there are none."""
    if value.dtype.kind in "OSU":
        return 0.0
    sizes = np.abs(_wide(value)).ravel()
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    middle = (sizes.size - 1) // 2
    return float(np.partition(sizes, middle)[middle]) if sizes.size else 0.0


def vanishing(actual: Mapping[Any, np.ndarray], expected: Mapping[Any, np.ndarray]) -> List[Any]:
    """The keys of a model's gradients that are zero but for rounding, such as a bias's before batch norm.

    They are negligible beside the largest on both sides, and unrelated. A small gradient with a wrong
    factor or sign still points along the right one.
    """
    largest = max((_norm(value) for value in expected.values()), default=0.0)
    found = []
    for key, value in expected.items():
        if key in actual and actual[key].shape == value.shape and not np.array_equal(actual[key], value):
            norms = _norm(actual[key]), _norm(value)
            if all(norm < Tolerance.of(value.dtype).rtol * largest < np.inf for norm in norms):
                if abs(np.vdot(_wide(actual[key]), _wide(value))) <= 0.99 * norms[0] * norms[1]:
                    found.append(key)
    return found


def _norm(value: np.ndarray) -> float:
    return float(np.linalg.norm(_wide(value).ravel()))


def _wide(value: np.ndarray) -> np.ndarray:
    return value.astype(np.complex128 if value.dtype.kind == "c" else np.float64)
