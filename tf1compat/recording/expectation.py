"""One recorded value, and how far another is from it."""

from typing import Any, NamedTuple, Optional

import numpy as np

from tf1compat.numerics.closeness import Tolerance, compare
from tf1compat.numerics.measures import typical_size, wide

# One sample of rounding noise may well be this much smaller than the next.
_MARGIN = 4


class Limits(NamedTuple):
    """The user's tolerances. No rtol means the default for each dtype."""

    rtol: Optional[float] = None
    atol: float = 0.0

    def rtol_for(self, dtype: Any) -> float:
        return Tolerance.of(dtype, self.rtol).rtol if np.dtype(dtype).kind in "fc" else 0.0


class Expectation:
    """An element's error is relative to itself, or to the array's usual size if that is larger."""

    def __init__(self, value: np.ndarray, limits: Limits, *, by_median: bool, dtype: Any = None) -> None:
        self.value = value
        self.rtol = limits.rtol_for(dtype or value.dtype)
        self.is_floating = value.dtype.kind in "fc"
        #: What is taken off each element's difference, as explained by rounding.
        self.slack: Any = limits.atol
        if self.is_floating:
            sizes = np.abs(wide(np.where(np.isfinite(value), value, 0)))
            # The sums in a gradient round in proportion to its large elements. Fetches may mix scales.
            usual = typical_size(value) if by_median else np.sqrt(np.sum(sizes**2) / max(sizes.size, 1))
            self._scale = np.maximum(sizes, usual)

    def error(self, actual: np.ndarray) -> float:
        """The largest relative error; for what is not floating, the share of unequal elements."""
        if actual.shape != self.value.shape or actual.dtype != self.value.dtype:
            return np.inf
        if not self.is_floating:
            return float(np.count_nonzero(actual != self.value) / max(actual.size, 1))
        return float(self._errors(actual).max(initial=0.0))

    def allow(self, first: np.ndarray, second: np.ndarray) -> None:
        """Accept differences like those between two results that differ by rounding alone."""
        if self.is_floating and first.shape == second.shape == self.value.shape:
            with np.errstate(invalid="ignore"):
                moved = np.abs(wide(first) - second)
            self.slack = np.maximum(self.slack, _MARGIN * np.where(np.isfinite(moved), moved, 0))

    def allow_share(self, first: np.ndarray, second: np.ndarray) -> None:
        """Accept in each element as large a relative error as there is between `first` and `second`."""
        if self.is_floating and first.shape == second.shape == self.value.shape:
            with np.errstate(invalid="ignore", divide="ignore"):
                share = np.nan_to_num(np.abs(wide(first) - second) / np.maximum(np.abs(first), np.abs(second)))
            self.slack = np.maximum(self.slack, _MARGIN * share * self._scale)

    def describe(self, actual: np.ndarray) -> str:
        if not (self.is_floating and np.isfinite(self.error(actual))):
            return str(compare(actual, self.value))
        errors = self._errors(actual)
        index = np.unravel_index(np.argmax(errors), errors.shape) if errors.ndim else ()
        values = f"it is {actual[index]:.7g}, recorded {self.value[index]:.7g}"
        if not index:
            return values
        return f"{np.count_nonzero(errors > self.rtol)} of {errors.size} elements; at {list(map(int, index))} {values}"

    def _errors(self, actual: np.ndarray) -> np.ndarray:
        same = (actual == self.value) | (np.isnan(actual) & np.isnan(self.value))
        with np.errstate(invalid="ignore", divide="ignore"):
            gap = np.maximum(np.abs(wide(actual) - self.value) - self.slack, 0)
            errors = gap / np.where(self._scale > 0, self._scale, np.abs(actual))
        return np.where(same, 0.0, np.where(np.isnan(errors), np.inf, errors))
