"""How close is close enough. Tolerances scale with the values, so that a tiny gradient cannot pass for being tiny."""

from typing import Any, NamedTuple, Optional, Sequence, Tuple

import numpy as np

from tf1compat._tf import tf
from tf1compat.graph.values import to_array
from tf1compat.numerics.closeness import Tolerance, compare

#: A gradient in NumPy: nothing for None, the array, or the values and indices of an IndexedSlices.
Gradient = Sequence[np.ndarray]


class Gap(NamedTuple):
    agrees: bool
    #: The largest error, as a share of the largest value (or of the largest change, for an update).
    error: float = 0.0
    detail: str = ""


class Closeness(NamedTuple):
    #: In place of the default for each floating dtype.
    rtol: Optional[float] = None

    def values(self, actual: np.ndarray, expected: np.ndarray, allowance: float = 0.0) -> Gap:
        rtol, scale = self.rtol_for(expected), largest(expected)
        return _gap(actual, expected, rtol, rtol * scale / 10 + allowance if rtol else 0.0, scale)

    def updates(self, actual: np.ndarray, expected: np.ndarray, before: Optional[np.ndarray]) -> Gap:
        """A step is small beside the variable, so the tolerance goes by the step, and by rounding of the result."""
        rtol = self.rtol_for(expected)
        if not rtol or before is None or before.shape != expected.shape:
            return self.values(actual, expected)
        with np.errstate(all="ignore"):
            step = largest(expected - before)
        rounding = 2.0**-5 if expected.dtype.name == "bfloat16" else 4 * float(np.finfo(expected.dtype).eps)
        return _gap(actual, expected, rounding, rtol * step, step)

    def gradients(self, actual: Gradient, expected: Gradient, allowance: float = 0.0) -> Gap:
        """None counts as zeros, and a sparse gradient as the sum of its slices."""
        return self.values(*comparable(actual, expected), allowance) if actual or expected else Gap(True)

    def rtol_for(self, array: np.ndarray) -> float:
        default = Tolerance.of(array.dtype).rtol
        return default if self.rtol is None or not default else self.rtol


def gradient_arrays(gradient: Any) -> Gradient:
    if isinstance(gradient, tf.IndexedSlices):
        return to_array(gradient.values), to_array(tf.convert_to_tensor(gradient.indices))
    return () if gradient is None else (to_array(gradient),)


def comparable(one: Gradient, other: Gradient) -> Tuple[np.ndarray, np.ndarray]:
    """Two dense arrays. Of sparse gradients they hold only the rows that either touches: an embedding is large."""
    present = [it for it in (one, other) if it]
    dense = next((it[0] for it in present if len(it) == 1), None)
    rows = np.unique(np.concatenate([it[1] for it in present])) if dense is None else None

    def array(gradient: Gradient) -> np.ndarray:
        if len(gradient) == 1:
            return gradient[0]
        like = present[0][0]
        result = np.zeros_like(dense) if rows is None else np.zeros((len(rows), *like.shape[1:]), like.dtype)
        if gradient:
            np.add.at(result, gradient[1] if rows is None else np.searchsorted(rows, gradient[1]), gradient[0])
        return result

    return array(one), array(other)


def largest(array: np.ndarray) -> float:
    """The largest finite magnitude."""
    if not Tolerance.of(array.dtype).rtol:
        return 0.0
    magnitudes = np.abs(array if array.dtype.kind in "fc" else array.astype(np.float32))
    return float(np.max(magnitudes, initial=0, where=np.isfinite(magnitudes)))


def _gap(actual: np.ndarray, expected: np.ndarray, rtol: float, atol: float, scale: float) -> Gap:
    if actual.dtype == expected.dtype and np.array_equal(actual, expected):
        return Gap(True)
    found = compare(actual, expected, rtol, atol)
    if found.mismatch:
        return Gap(False, float("inf"), found.mismatch.replace("it is", "eager gives").replace("expected", "the graph"))
    error = found.max_error / scale if scale else float("inf") if found.max_error else 0.0
    if found.agrees:
        return Gap(True, error if np.isfinite(error) else 0.0)
    values = f"eager gives {found.actual!s}, the graph {found.expected!s}"
    if not found.index:
        return Gap(False, error, values)
    return Gap(False, error, f"{found.failing} of {found.size} elements differ; at {list(found.index)} {values}")
