"""One recorded value, and the rounding noise that is known to be in it."""

from typing import NamedTuple, Optional

import numpy as np

from tf1compat.numerics import closeness
from tf1compat.numerics.closeness import Comparison, Noise, is_floating, widened

# One sample of rounding noise may well be this much smaller than the next.
_MARGIN = 4


class Tolerance(NamedTuple):
    """The user's `--rtol`, where None means the default for each dtype, and `--atol`, which adds to the noise."""

    rtol: Optional[float] = None
    atol: float = 0.0


class Expectation:
    """A recorded value. Its noise starts as an estimate, and grows with what repeats of the step show."""

    def __init__(self, value: np.ndarray, tolerance: Tolerance, noise: Noise) -> None:
        self.value = value
        self.rtol = closeness.rtol_for(value, tolerance.rtol)
        self._noise = noise + tolerance.atol

    def compare(self, actual: np.ndarray) -> Comparison:
        return closeness.compare(actual, self.value, self.rtol, noise=self._noise)

    def error(self, actual: np.ndarray) -> float:
        """Return the largest relative error or, if the value is not floating, the share of unequal elements."""
        comparison = self.compare(actual)
        if is_floating(self.value) or comparison.mismatch:
            return comparison.error
        return comparison.failing / max(comparison.size, 1)

    def allow_difference(self, first: np.ndarray, second: np.ndarray) -> None:
        """Count as noise the difference between two results that differ by rounding alone."""
        if is_floating(self.value) and first.shape == second.shape == self.value.shape:
            with np.errstate(invalid="ignore"):
                self._allow(np.abs(widened(first) - second))

    def allow_relative_difference(self, first: np.ndarray, second: np.ndarray) -> None:
        """Count as noise in each element the relative difference that it has between two other arrays."""
        if is_floating(self.value) and first.shape == second.shape == self.value.shape:
            scale = np.maximum(np.abs(widened(self.value)), closeness.typical_magnitude(self.value))
            with np.errstate(invalid="ignore", divide="ignore"):
                self._allow(scale * np.abs(widened(first) - second) / np.maximum(np.abs(first), np.abs(second)))

    def _allow(self, sample: np.ndarray) -> None:
        self._noise = np.maximum(self._noise, _MARGIN * np.where(np.isfinite(sample), sample, 0))
