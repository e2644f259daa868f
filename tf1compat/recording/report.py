"""What `compare` is asked for, and what it found."""

import fnmatch
from dataclasses import dataclass, field
from typing import Any, Dict, List, NamedTuple, Optional, Sequence, Set

import numpy as np

from tf1compat import locations
from tf1compat.numerics.closeness import is_floating, largest_magnitude

#: How many of the steps in which an input differs are remembered, for a second run to be compared with.
_STEPS_REMEMBERED = 8
# Two samples of the same data do not differ in scale by this factor, once they have this many elements.
_OTHER_SCALE, _ENOUGH_ELEMENTS = 10, 100


class CompareOptions(NamedTuple):
    #: None means the default for each dtype.
    rtol: Optional[float] = None
    #: Adds to the noise.
    atol: float = 0.0
    #: Patterns for the names of the values to leave out.
    ignored: Sequence[str] = ()
    #: Whether data that does not repeat by itself may be taken from the recording unchecked.
    accepts_data: bool = False

    def ignores(self, label: str) -> bool:
        name = label.rpartition(" ")[2]
        spellings = (label, name, name.partition(":")[0])
        return any(pattern == it or fnmatch.fnmatchcase(it, pattern) for pattern in self.ignored for it in spellings)


class Difference(NamedTuple):
    """The first step in which a value differs."""

    step: int
    line: Optional[str]
    value: str
    error: float
    detail: str


@dataclass
class ValueErrors:
    """The errors of one value, over all the steps that have it."""

    steps: int = 0
    largest_error: float = 0.0
    at_step: int = 0
    differing_steps: int = 0

    def add(self, step: int, error: float, differs: bool) -> None:
        self.steps += 1
        self.differing_steps += differs
        if error > self.largest_error:
            self.largest_error, self.at_step = error, step


@dataclass
class OtherData:
    """An input that is not the recorded one. That is a difference only if a second run gives it again."""

    first: Difference
    #: What this run had, by step.
    digests: Dict[int, object] = field(default_factory=dict)
    #: Why a second run could not tell, if so.
    beyond_control: Optional[str] = None
    # For this run and the recorded one: the number of elements, the sum of their magnitudes, and the largest.
    _sizes: np.ndarray = field(default_factory=lambda: np.zeros((2, 3)))

    def add(self, step: int, digest: object, ours: Sequence[np.ndarray], theirs: Sequence[np.ndarray]) -> None:
        if len(self.digests) < _STEPS_REMEMBERED:
            self.digests.setdefault(step, digest)
        for sizes, arrays in zip(self._sizes, (ours, theirs)):
            for array in filter(is_floating, arrays):
                sizes += array.size, np.abs(array[np.isfinite(array)]).sum(dtype=float), 0
                sizes[2] = max(sizes[2], largest_magnitude(array))

    @property
    def other_scale(self) -> Optional[float]:
        """How many times as large as the recorded data it is, if chance cannot explain that."""
        (count, total, largest), (their_count, their_total, their_largest) = self._sizes
        if min(count, their_count) < _ENOUGH_ELEMENTS or not (total and their_total):
            return None
        ratios = total / count / (their_total / their_count), largest / their_largest
        return float(ratios[0]) if min(ratios) > _OTHER_SCALE or max(ratios) < 1 / _OTHER_SCALE else None


@dataclass
class CompareReport:
    """The results for a process, or for a whole program."""

    #: The recording's closing record, with its versions and arguments.
    recording: Dict[str, Any]
    accepts_data: bool = False
    #: The versions and arguments of this run.
    here: Dict[str, Any] = field(default_factory=dict)
    steps: int = 0
    #: By the label of each value that was computed and compared.
    rows: Dict[str, ValueErrors] = field(default_factory=dict)
    #: The labels of the feeds, pipelines and initial values that were compared.
    inputs: Set[str] = field(default_factory=set)
    #: Each value that differs, in the order in which they were found.
    differences: List[Difference] = field(default_factory=list)
    #: The values that are off in a step that could not be repeated to measure its noise, each with the reason.
    doubts: Dict[Difference, str] = field(default_factory=dict)
    other_data: Dict[str, OtherData] = field(default_factory=dict)
    #: The inputs that were taken from the recording although they could not be checked, each with the reason.
    unchecked: Dict[str, str] = field(default_factory=dict)
    #: The values that a race has moved, and those that the user left out.
    raced: Set[str] = field(default_factory=set)
    ignored: Set[str] = field(default_factory=set)
    #: What else the verdict does not cover.
    limits: Set[str] = field(default_factory=set)
    #: The ways in which the program computed that could not be followed.
    unseen: Set[str] = field(default_factory=set)
    #: Why the runs could not be compared.
    obstacle: Optional[str] = None
    #: The steps whose variables are not stored, and in which rounding errors had added up to more than the tolerance.
    drift_steps: List[int] = field(default_factory=list)
    #: By step: the largest error, and how far the variables had moved from the recorded ones.
    errors: Dict[int, float] = field(default_factory=dict)
    drift: Dict[int, float] = field(default_factory=dict)
    #: For each scalar fetch: step, recorded value and value here.
    curves: Dict[str, List[List[float]]] = field(default_factory=dict)
    #: Each remark, and the steps that it concerns.
    notes: Dict[str, List[int]] = field(default_factory=dict)

    @property
    def verdict(self) -> str:
        if self.differences:
            return "differ"
        if self.obstacle:
            return "could not compare"
        return "not repeatable" if self.unchecked and not self.accepts_data else "same"

    @property
    def exit_status(self) -> int:
        return {"same": 0, "differ": 1, "could not compare": 2, "not repeatable": 3}[self.verdict]

    def add_difference(self, difference: Difference) -> None:
        if all(known.value != difference.value for known in self.differences):
            self.differences.append(difference)

    def obstruct(self, reason: str) -> None:
        """Record that the runs cannot be compared. The first reason stands."""
        self.obstacle = self.obstacle or reason

    def withhold_verdict(self, reason: str) -> None:
        """Record that neither agreement nor a difference means anything."""
        self.differences, self.other_data, self.doubts, self.obstacle = [], {}, {}, reason

    def note(self, text: str, step: Optional[int] = None) -> None:
        """Add a remark, or one more step to a remark."""
        steps = self.notes.setdefault(text, [])
        if step is not None:
            steps.append(step)

    def add_child(self, name: str, child: "CompareReport") -> None:
        """Take in the results for a child process."""

        def named(label: str) -> str:
            return f"{name}: {label}"

        def renamed(difference: Difference) -> Difference:
            return difference._replace(value=named(difference.value))

        self.steps += child.steps
        self.differences += map(renamed, child.differences)
        self.doubts.update((renamed(difference), reason) for difference, reason in child.doubts.items())
        self.drift_steps += child.drift_steps
        for data in child.other_data.values():
            data.first = renamed(data.first)
        for part in ("rows", "other_data", "unchecked", "curves", "notes"):
            getattr(self, part).update((named(label), value) for label, value in getattr(child, part).items())
        for part in ("inputs", "raced", "ignored"):
            getattr(self, part).update(map(named, getattr(child, part)))
        self.limits |= child.limits
        self.unseen |= child.unseen
        if child.obstacle:
            self.obstruct(named(child.obstacle))


def current_line() -> Optional[str]:
    """Return the script's file and line that made the current call."""
    location = locations.caller()
    return None if location is None else str(location)
