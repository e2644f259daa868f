"""The rule that decides whether two arrays hold the same numbers. This file needs nothing but NumPy.

Two arrays agree if they have the same shape and dtype, and every element agrees. Integers, booleans, text, NaN and
infinity must be equal. A floating element agrees if

    abs(actual - expected) <= rtol * max(abs(expected), typical) + noise

`typical` is the typical magnitude of the expected array, so that an element which happens to lie near zero need not
be more exact than its neighbours. `noise` is the error that the caller knows rounding alone to cause.
"""

from dataclasses import dataclass
from typing import Optional, Tuple, Union

import numpy as np

#: An absolute error: one for a whole array, or one for each element.
Noise = Union[float, np.ndarray]

# By dtype: the default rtol, the error that is left when numbers near 1 cancel, and the machine epsilon.
_PRECISIONS = {
    "bfloat16": (2e-2, 1e-2, 2.0**-7),
    "float16": (2e-3, 1e-3, 2.0**-10),
    "float32": (1e-4, 1e-6, 2.0**-23),
    "complex64": (1e-4, 1e-6, 2.0**-23),
    "float64": (1e-9, 1e-12, 2.0**-52),
    "complex128": (1e-9, 1e-12, 2.0**-52),
}
#: So many elements tell the typical magnitude of an array.
_ENOUGH = 2**14


@dataclass(frozen=True)
class Comparison:
    """The result of comparing two arrays."""

    agrees: bool
    #: The largest relative error beyond the noise, which is the smallest rtol that would pass.
    error: float = 0.0
    #: Why the arrays cannot be compared element by element, such as another shape.
    mismatch: Optional[str] = None
    #: How many elements disagree, and how many there are.
    failing: int = 0
    size: int = 0
    #: The index of the worst element, and its two values.
    index: Tuple[int, ...] = ()
    actual: object = None
    expected: object = None
    #: The largest absolute difference, and the smallest atol that would pass. Both are infinite if none would.
    max_difference: float = 0.0
    needed_atol: float = 0.0

    @classmethod
    def mismatched(cls, reason: str) -> "Comparison":
        """Return a failure that no tolerance can mend."""
        return cls(False, np.inf, reason, max_difference=np.inf, needed_atol=np.inf)

    def describe(self, wording: str = "it is {}, expected {}") -> str:
        """Say where the arrays differ. `wording` takes the actual and the expected value of the worst element."""
        if self.mismatch:
            return self.mismatch
        if self.agrees:
            return f"agrees (largest error {self.max_difference:.2g})"
        values = wording.format(str(self.actual), str(self.expected))
        if not self.index:
            return values
        return f"{self.failing} of {self.size} elements differ; at {list(self.index)} {values}"

    def __str__(self) -> str:
        if self.agrees or np.isinf(self.needed_atol):
            return self.describe()
        passing = f"atol={_rounded_up(self.needed_atol)}"
        if np.isfinite(self.error):
            passing = f"rtol={_rounded_up(self.error)} or {passing}"
        return f"{self.describe()}; off by up to {self.max_difference:.3g}, so {passing} would pass"


def compare(
    actual: object, expected: object, rtol: Optional[float] = None, atol: Optional[float] = None, noise: Noise = 0.0
) -> Comparison:
    """Compare two arrays by the rule above.

    `rtol` replaces the dtype's default. `atol` replaces both `typical` and `noise`, which gives NumPy's
    `atol + rtol * abs(expected)`. Integers are given a tolerance only by these two arguments.
    """
    actual, expected = np.asarray(actual), np.asarray(expected)
    if actual.shape != expected.shape:
        return Comparison.mismatched(f"shape is {list(actual.shape)}, expected {list(expected.shape)}")
    if actual.dtype.kind in "OSU" and expected.dtype.kind in "OSU":
        return _exact_comparison(actual, expected, actual.astype(object) != expected.astype(object))
    if actual.dtype != expected.dtype:
        return Comparison.mismatched(f"dtype is {actual.dtype}, expected {expected.dtype}")
    unequal = actual != expected
    if not np.any(unequal) or not (is_floating(expected) or rtol or atol):
        return _exact_comparison(actual, expected, unequal)

    if not is_floating(expected):
        atol = atol or 0.0
    ours, theirs = _computable(actual), _computable(expected)
    finite = np.isfinite(ours) & np.isfinite(theirs)
    unmatched = ~finite & unequal & ~(np.isnan(ours) & np.isnan(theirs))
    if unmatched.any():
        return _exact_comparison(actual, expected, unmatched)

    rtol = rtol_for(expected) if rtol is None else rtol
    magnitude = np.abs(np.where(finite, theirs, 0))
    scale = np.maximum(magnitude, typical_magnitude(expected)) if atol is None else magnitude
    with np.errstate(all="ignore"):
        difference = np.abs(np.where(finite, ours - theirs, 0))
        unexplained = difference - (noise if atol is None else atol)
        errors = np.where(unexplained > 0, unexplained / scale, 0.0)
    failing = int(np.count_nonzero(errors > rtol))
    index = _index_of_largest(np.where(errors > rtol, unexplained, 0))
    return Comparison(
        agrees=not failing,
        error=float(errors.max()),
        failing=failing,
        size=expected.size,
        index=index,
        actual=actual[index],
        expected=expected[index],
        max_difference=float(difference.max()),
        needed_atol=max(float((difference - rtol * magnitude).max()), 0.0),
    )


def is_floating(array: np.ndarray) -> bool:
    """Return whether the array holds real or complex floating-point numbers."""
    return array.dtype.name in _PRECISIONS


def rtol_for(array: np.ndarray, rtol: Optional[float] = None) -> float:
    """Return `rtol`, or else the dtype's default, for a floating array, and 0 for any other."""
    if not is_floating(array):
        return 0.0
    return _PRECISIONS[array.dtype.name][0] if rtol is None else rtol


def typical_magnitude(array: np.ndarray) -> float:
    """Return the root mean square of the finite elements other than zero, but at most three times their median.

    Rounding errors follow the root mean square. The limit keeps a few large elements from hiding wrong small ones.
    """
    magnitudes = _magnitudes(array)
    if not magnitudes.size:
        return 0.0
    magnitudes = magnitudes[:: magnitudes.size // _ENOUGH | 1].astype(np.float64)
    middle = (magnitudes.size - 1) // 2
    median = np.partition(magnitudes, middle)[middle]
    with np.errstate(over="ignore"):
        return float(median * min(np.sqrt(np.mean((magnitudes / median) ** 2)), 3))


def largest_magnitude(array: np.ndarray) -> float:
    """Return the largest finite magnitude in a floating array, and 0 for any other."""
    largest = float(np.abs(_computable(array)).max(initial=0)) if is_floating(array) else 0.0
    return largest if np.isfinite(largest) else float(_magnitudes(array).max(initial=0))


def cancellation_noise(array: np.ndarray, magnitude: float) -> float:
    """Return the error to expect in `array` where numbers of that `magnitude` have cancelled."""
    return _PRECISIONS[array.dtype.name][1] * magnitude if is_floating(array) else 0.0


def storage_noise(variable: np.ndarray) -> Noise:
    """Return the error to expect in an update from rounding the variable's new value: its last two or three bits."""
    if not is_floating(variable):
        return 0.0
    magnitudes = np.abs(_computable(variable))
    return 4 * _PRECISIONS[variable.dtype.name][2] * np.where(np.isfinite(magnitudes), magnitudes, 0)


def update_between(before: Optional[np.ndarray], after: np.ndarray) -> np.ndarray:
    """Return what a step added to a floating variable, or else the variable's new value.

    Updates are compared in this form, since a wrong one would be lost beside the much larger variable.
    """
    if not is_floating(after) or before is None or before.shape != after.shape:
        return after
    with np.errstate(over="ignore"):
        return np.asarray(after - np.where(np.isfinite(before), before, 0), after.dtype)


def widened(array: np.ndarray) -> np.ndarray:
    """Return the array in double precision."""
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def _computable(array: np.ndarray) -> np.ndarray:
    """Return the array in double precision, unless it is a large one of float32, which would take long.

    Little is lost, since the difference of two close float32 numbers is exact.
    """
    return array if array.dtype == np.float32 and array.size > _ENOUGH else widened(array)


def _magnitudes(array: np.ndarray) -> np.ndarray:
    """Return the magnitudes of the finite floating elements other than zero, as a vector."""
    magnitudes = np.abs(_computable(array).ravel()) if is_floating(array) else np.zeros(0)
    return magnitudes[np.isfinite(magnitudes) & (magnitudes > 0)]


def _exact_comparison(actual: np.ndarray, expected: np.ndarray, unequal: np.ndarray) -> Comparison:
    failing = int(np.count_nonzero(unequal))
    if not failing:
        return Comparison(True, size=expected.size)
    index = _index_of_largest(unequal)
    return Comparison(
        False, np.inf, None, failing, expected.size, index, actual[index], expected[index], np.inf, np.inf
    )


def _index_of_largest(array: np.ndarray) -> Tuple[int, ...]:
    return tuple(map(int, np.unravel_index(np.argmax(array), np.shape(array)))) if np.ndim(array) else ()


def _rounded_up(value: float) -> str:
    """Format `value` with two digits, rounding up, so that the printed tolerance does pass."""
    step = 10.0 ** (np.floor(np.log10(value)) - 1)
    return f"{(np.floor(value / step) + 1) * step:.2g}"
