"""The report of a check in `tf1compat.testing`."""

from dataclasses import dataclass, field
from typing import Dict, List

from tf1compat.errors import UsageError
from tf1compat.numerics.closeness import Comparison


class NothingCompared(UsageError, AssertionError):
    """A check had no number to look at, so it could not have failed."""


@dataclass
class Report:
    """What a check compared. It is true if everything agrees, and prints as the assertion's message."""

    subject: str
    #: Each value that was compared, by a name such as "output[0]" or "gradient of input 1".
    comparisons: Dict[str, Comparison] = field(default_factory=dict)
    #: What was left out or assumed.
    notes: List[str] = field(default_factory=list)

    @property
    def failures(self) -> Dict[str, Comparison]:
        return {name: comparison for name, comparison in self.comparisons.items() if not comparison.agrees}

    @property
    def agrees(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.agrees

    def __str__(self) -> str:
        total = len(self.comparisons)
        verdict = f"all {total} values agree" if self.agrees else f"{len(self.failures)} of {total} values differ"
        shown = self.failures or self.comparisons
        return "\n  ".join(
            [
                f"{self.subject}: {verdict}",
                *(f"{name}: {comparison}" for name, comparison in shown.items()),
                *(f"note: {note}" for note in self.notes),
            ]
        )


def assert_agrees(report: Report) -> Report:
    """Return the report if everything agrees, and raise it as an AssertionError if not."""
    __tracebackhide__ = True
    if not report.agrees:
        raise AssertionError(str(report))
    return report
