"""Whether two arrays hold the same numbers, and if not, where and by how much they differ."""

from dataclasses import dataclass
from typing import Any, Optional, Tuple

import numpy as np


@dataclass(frozen=True)
class Tolerance:
    """Elements agree when |actual - expected| <= atol + rtol * |expected|."""

    rtol: float
    atol: float

    @classmethod
    def of(cls, dtype: Any, rtol: Optional[float] = None, atol: Optional[float] = None) -> "Tolerance":
        """The default for a NumPy dtype, with either part replaced. Whatever is not floating is exact."""
        default = _DEFAULTS.get(np.dtype(dtype).name, EXACT)
        return cls(default.rtol if rtol is None else rtol, default.atol if atol is None else atol)


EXACT = Tolerance(0.0, 0.0)
_DEFAULTS = {
    "bfloat16": Tolerance(2e-2, 1e-2),
    "float16": Tolerance(2e-3, 1e-3),
    "float32": Tolerance(1e-4, 1e-6),
    "complex64": Tolerance(1e-4, 1e-6),
    "float64": Tolerance(1e-9, 1e-12),
    "complex128": Tolerance(1e-9, 1e-12),
}


@dataclass(frozen=True)
class Comparison:
    """The outcome for one pair of arrays."""

    agrees: bool
    #: What no tolerance can mend: other shapes or dtypes, unequal text, a NaN on one side only.
    mismatch: Optional[str] = None
    #: The element that exceeds the tolerance most, and its two values.
    index: Tuple[int, ...] = ()
    actual: Any = None
    expected: Any = None
    #: How many elements are outside the tolerance, of how many.
    failing: int = 0
    size: int = 0
    max_error: float = 0.0
    #: The smallest rtol that passes with the given atol, and the smallest atol with the given rtol.
    needed_rtol: float = 0.0
    needed_atol: float = 0.0

    def __str__(self) -> str:
        if self.mismatch:
            return self.mismatch
        if self.agrees:
            return f"agrees (largest error {self.max_error:.2g})"
        passing = f"atol={_rounded_up(self.needed_atol)}"
        if np.isfinite(self.needed_rtol):
            passing = f"rtol={_rounded_up(self.needed_rtol)} or {passing}"
        return (
            f"{self.failing} of {self.size} elements differ, by up to {self.max_error:.3g}; "
            f"at {list(self.index)} it is {self.actual!s}, expected {self.expected!s}; {passing} would pass"
        )


def compare(actual: Any, expected: Any, rtol: Optional[float] = None, atol: Optional[float] = None) -> Comparison:
    """Compare two arrays. NaNs and infinities agree when both sides have the same one in the same place."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    if actual.shape != expected.shape:
        return Comparison(False, f"shape is {list(actual.shape)}, expected {list(expected.shape)}")
    if actual.dtype.kind in "OSU" and expected.dtype.kind in "OSU":
        return _first_mismatch(actual, expected, actual.astype(object) != expected.astype(object))
    if actual.dtype != expected.dtype:
        return Comparison(False, f"dtype is {actual.dtype}, expected {expected.dtype}")
    tolerance = Tolerance.of(expected.dtype, rtol, atol)
    if expected.dtype.name not in _DEFAULTS and tolerance == EXACT:
        return _first_mismatch(actual, expected, actual != expected)
    return _compare_numbers(actual, expected, tolerance)


def _first_mismatch(actual: np.ndarray, expected: np.ndarray, unequal: Any) -> Comparison:
    if not np.any(unequal):
        return Comparison(True, size=expected.size)
    index = _position(np.argmax(unequal), expected)
    failing = int(np.count_nonzero(unequal))
    return Comparison(
        False,
        f"{failing} of {expected.size} elements differ; "
        f"at {list(index)} it is {actual[index]!s}, expected {expected[index]!s}",
        index,
        actual[index],
        expected[index],
        failing,
        expected.size,
        max_error=float("inf"),
        needed_rtol=float("inf"),
        needed_atol=float("inf"),
    )


def _compare_numbers(actual: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> Comparison:
    wide = np.complex128 if expected.dtype.kind == "c" else np.float64
    got, want = actual.astype(wide), expected.astype(wide)
    finite = np.isfinite(got) & np.isfinite(want)
    irreconcilable = ~finite & (got != want) & ~(np.isnan(got) & np.isnan(want))
    if irreconcilable.any() or not finite.any():
        return _first_mismatch(actual, expected, irreconcilable)

    got, want = np.where(finite, got, 0), np.where(finite, want, 0)
    error, scale = np.abs(got - want), np.abs(want)
    excess = error - tolerance.atol - tolerance.rtol * scale
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        needed_rtol = np.where(error > tolerance.atol, (error - tolerance.atol) / scale, 0.0)
    index = _position(np.argmax(excess), expected)
    failing = int(np.count_nonzero(excess > 0))
    return Comparison(
        failing == 0,
        None,
        index,
        actual[index],
        expected[index],
        failing,
        expected.size,
        max_error=float(error.max()),
        needed_rtol=float(needed_rtol.max()),
        needed_atol=max(float((error - tolerance.rtol * scale).max()), 0.0),
    )


def _position(flat_index: Any, array: np.ndarray) -> Tuple[int, ...]:
    return tuple(int(axis) for axis in np.unravel_index(flat_index, array.shape)) if array.ndim else ()


def _rounded_up(value: float) -> str:
    """Two digits, never below `value`, so that the printed tolerance does pass."""
    step = 10.0 ** (np.floor(np.log10(value)) - 1)
    return f"{(np.floor(value / step) + 1) * step:.2g}"
