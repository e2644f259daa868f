"""What a verification found. Nothing here needs TensorFlow."""

import collections
import enum
from dataclasses import dataclass, field
from typing import Dict, Iterator, List, NamedTuple, Optional, Tuple

from tf1compat.locations import Location

FORWARD, GRADIENTS, UPDATES = CLAIMS = ("forward", "gradients", "updates")


class Verdict(enum.IntEnum):
    """Of the verdicts that one value gets in several runs, the greatest stands."""

    AGREE = 0
    #: Eager execution agrees with the graph as written, but TensorFlow's graph optimizer moves the session's value.
    ROUNDING = 1
    SKIPPED = 2
    RACE = 3
    DIFFER = 4


class Op(NamedTuple):
    name: str
    type: str
    #: The user's line that made it.
    location: Optional[Location]


class ValueResult(NamedTuple):
    claim: str
    #: The tensor, or the variable that is updated or that the gradient is for.
    subject: str
    verdict: Verdict
    #: The largest error, relative to the largest value.
    error: float = 0.0
    detail: str = ""
    #: The first op that differs, and whether in its "output" or its "gradient".
    culprit: Optional[Op] = None
    stage: str = ""


class RaceFound(NamedTuple):
    variable: str
    #: None where the script fetches the variable itself, or the writer is in another thread's run.
    reader: Optional[Op]
    writer: Optional[Op]


@dataclass
class RunReport:
    """One kind of run."""

    fetches: List[str]
    feeds: List[str]
    #: Where the script first made it.
    location: Optional[Location]
    #: For each fetched gradient, what it is the gradient for.
    gradients: Dict[str, str] = field(default_factory=dict)
    calls: int = 0
    checked: int = 0
    #: Why it holds nothing to check, if so.
    why_empty: Optional[str] = None
    findings: Dict[Tuple[str, str], ValueResult] = field(default_factory=dict)
    races: Dict[RaceFound, None] = field(default_factory=dict)
    #: What was left out, other than single values, and why.
    omissions: Dict[str, str] = field(default_factory=dict)

    def add(self, finding: ValueResult) -> None:
        key = finding.claim, finding.subject
        earlier = self.findings.setdefault(key, finding)
        # The first difference is the one that was located.
        if earlier.verdict != Verdict.DIFFER and (finding.verdict, finding.error) > (earlier.verdict, earlier.error):
            self.findings[key] = finding

    def having(self, *verdicts: Verdict, claim: Optional[str] = None) -> List[ValueResult]:
        return [it for it in self.findings.values() if it.verdict in verdicts and claim in (None, it.claim)]

    def skipped(self) -> Iterator[Tuple[str, str]]:
        """What was not checked and why, with the values that share a reason put together."""
        yield from self.omissions.items()
        subjects = collections.defaultdict(list)
        for finding in self.having(Verdict.SKIPPED):
            subjects[finding.claim, finding.detail].append(finding.subject)
        for (claim, reason), names in subjects.items():
            yield f"{claim}: {abridged(names)}", reason


@dataclass
class CustomGradient:
    """The ops that one line of the script gave one custom gradient."""

    kind: str
    name: str
    location: Optional[Location]
    defined_at: Optional[Location]
    #: Whether a checked gradient went through it.
    is_checked: bool = False
    #: Why its function could not be called eagerly, so that the ops it had built were replayed.
    replayed_because: Optional[str] = None
    #: How far a gradient would move without it, as a share of its norm, and the x of the one that moves most.
    shift: Optional[float] = None
    shifted: Optional[str] = None
    #: What else would happen without it, or why that is not known.
    if_lost: Optional[str] = None


@dataclass
class VerifyReport:
    runs: List[RunReport] = field(default_factory=list)
    custom_gradients: Dict[Tuple[str, Optional[Location], Optional[Location]], CustomGradient] = field(
        default_factory=dict
    )
    #: What was left out apart from any one kind of run, and why.
    omissions: Dict[str, str] = field(default_factory=dict)
    script_status: int = 0
    was_stopped: bool = False
    races_fail: bool = False

    def having(self, *verdicts: Verdict, claim: Optional[str] = None) -> List[ValueResult]:
        return [finding for run in self.runs for finding in run.having(*verdicts, claim=claim)]

    @property
    def verdict(self) -> str:
        if self.having(Verdict.DIFFER):
            return "differ"
        if self.races_fail and any(run.races for run in self.runs):
            return "race"
        if not self.having(Verdict.AGREE, Verdict.ROUNDING):
            return "nothing checked"
        return "script failed" if self.script_status and not self.was_stopped else "agree"

    @property
    def exit_status(self) -> int:
        return {"agree": 0, "differ": 1, "race": 1}.get(self.verdict, 2)


def abridged(names: List[str], shown: int = 3) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown} more" if len(names) > shown else "")
