"""Measures over all the variables or gradients of a model at once."""

from typing import List, Mapping, TypeVar

import numpy as np

from tf1compat.numerics.closeness import is_floating, rtol_for, widened

Key = TypeVar("Key")


def vanishing_gradients(actual: Mapping[Key, np.ndarray], expected: Mapping[Key, np.ndarray]) -> List[Key]:
    """Return the keys of the gradients that hold nothing but rounding noise, such as a bias's before batch norm.

    Such a gradient is small beside the largest in both runs, and its two values point in unrelated directions,
    whereas a small gradient with a wrong factor or sign stays parallel to the right one. Within the last bits of
    the largest gradient, noise can be parallel by chance, so the direction does not count there.
    """
    largest = max(map(_norm, expected.values()), default=0.0)
    found = []
    for key, theirs in expected.items():
        if key in actual and actual[key].shape == theirs.shape and 0 < largest < np.inf:
            ours, rtol = widened(actual[key]), rtol_for(theirs)
            is_parallel = abs(np.vdot(ours, widened(theirs))) > 0.999 * _norm(ours) * _norm(theirs)
            is_small = np.maximum(_norm(ours), _norm(theirs)) < largest * (rtol / 100 if is_parallel else rtol)
            if is_small and _norm(ours - theirs) > rtol * _norm(theirs):
                found.append(key)
    return found


def unequal(actual: Mapping[Key, np.ndarray], expected: Mapping[Key, np.ndarray]) -> List[Key]:
    """Return the keys of `expected` for which `actual` does not have exactly the same array."""
    return [key for key, value in expected.items() if key not in actual or not np.array_equal(actual[key], value)]


def distance(actual: Mapping[Key, np.ndarray], expected: Mapping[Key, np.ndarray]) -> float:
    """Return the relative distance between two states of a model, taking all floating variables as one vector."""
    differences, magnitudes = [], []
    for key, value in expected.items():
        if is_floating(value) and key in actual and actual[key].shape == value.shape:
            with np.errstate(invalid="ignore"):
                difference = widened(actual[key]) - value
            differences.append(_norm(difference[np.isfinite(difference)]))
            magnitudes.append(_norm(value[np.isfinite(value)]))
    return float(np.linalg.norm(differences) / (np.linalg.norm(magnitudes) or 1.0))


def _norm(value: np.ndarray) -> float:
    return float(np.linalg.norm(widened(value).ravel()))
