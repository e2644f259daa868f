"""What `compare` found."""

from dataclasses import dataclass, field
from typing import Any, Dict, List, NamedTuple, Optional


class Difference(NamedTuple):
    """A value that differs in one step."""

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

    def add(self, step: int, error: float) -> None:
        self.steps += 1
        if error > self.largest_error:
            self.largest_error, self.at_step = error, step


@dataclass
class CompareReport:
    """The results for a whole program."""

    #: The recording's closing record, with its versions and arguments.
    recording: Dict[str, Any]
    #: The versions and arguments of this run.
    here: Dict[str, Any] = field(default_factory=dict)
    steps: int = 0
    #: By the label of each value that was compared.
    rows: Dict[str, ValueErrors] = field(default_factory=dict)
    #: All that differs in the first step that does.
    differences: List[Difference] = field(default_factory=list)
    #: Why the runs could not be compared.
    obstacle: Optional[str] = None
    #: The steps at which rounding errors had added up to more than the tolerance.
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
        return "could not compare" if self.obstacle else "same"

    @property
    def exit_status(self) -> int:
        return {"same": 0, "differ": 1, "could not compare": 2}[self.verdict]

    def obstruct(self, reason: str) -> None:
        """Record that the runs cannot be compared. The first reason stands."""
        self.obstacle = self.obstacle or reason

    def note(self, text: str, step: Optional[int] = None) -> None:
        """Add a remark, or one more step to a remark."""
        steps = self.notes.setdefault(text, [])
        if step is not None:
            steps.append(step)
