"""A recording, opened for comparison: its steps, and the rounding noise that is known to be in each value."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Dict, Generator, List, NamedTuple, Optional

import numpy as np

from tf1compat.numerics import closeness
from tf1compat.numerics.closeness import Comparison, Noise, is_floating, widened
from tf1compat.recording.recorder import archive
from tf1compat.recording.recorder.ops import VariableDescription

# One sample of rounding noise may well be this much smaller than the next.
_MARGIN = 4


@dataclass
class RecordedStep:
    number: int
    line: Optional[str]
    #: Whether its variables and gradients are stored.
    in_full: bool
    #: The class of the error that it raised.
    error: Optional[str]
    #: The variables that it used.
    variables: List[VariableDescription]
    #: The op type behind each injected random value.
    draws: Dict[str, str]
    seeds: List[List[int]]
    uncontrolled: List[str]
    #: The stored arrays, by role and then by name.
    arrays: Dict[str, Dict[str, np.ndarray]]


_STEP_FIELDS = ("line", "in_full", "error", "variables", "draws", "seeds", "uncontrolled")
_END_FIELDS = ("steps", "complete", "unseen", "seed", "seeds", "python", "tensorflow", "emulated", "arguments")


class Recording:
    """A recording file. Opening it reads all of it once, so that damage shows before the script starts."""

    def __init__(self, path: str) -> None:
        self.path = path
        count, last = 0, {}
        for fields, _ in archive.read(path):
            expected = _END_FIELDS if fields.get("record") == "end" else _STEP_FIELDS
            if not all(name in fields for name in expected):
                raise archive.damaged(path, "a record is incomplete")
            count, last = count + 1, fields
        if last.get("record") != "end" or last["steps"] != count - 1:
            raise archive.damaged(path, "steps are missing")
        #: The closing record.
        self.about: Dict[str, Any] = last

    def steps(self) -> Generator[RecordedStep, None, None]:
        for number, (fields, entries) in enumerate(archive.read(self.path), 1):
            if fields["record"] == "step":
                arrays: Dict[str, Dict[str, np.ndarray]] = defaultdict(dict)
                for role, name, value in entries:
                    arrays[role][name] = value
                yield RecordedStep(number, arrays=arrays, **{name: fields[name] for name in _STEP_FIELDS})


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
