"""What a verification is asked for, and what it found. Nothing here needs TensorFlow."""

import collections
import enum
from dataclasses import dataclass, field
from typing import Dict, Iterable, Iterator, List, NamedTuple, Optional, Tuple

from tf1compat.locations import Location
from tf1compat.wording import abridged

FORWARD, GRADIENTS, UPDATES = CLAIMS = ("forward", "gradients", "updates")


class VerifyOptions(NamedTuple):
    #: How many calls to check of each signature, which is one set of fetches and feed keys in one session.
    runs: int = 3
    #: How many signatures to check. A script that adds ops on each step has no end of them.
    signatures: int = 100
    #: Replaces the default for each floating dtype.
    rtol: Optional[float] = None
    #: Whether to end the script once it only repeats what has been checked.
    stop: bool = False


class Verdict(enum.IntEnum):
    """The verdict on one value. Of those that it gets in several calls, the greatest stands."""

    AGREE = 0
    #: Eager execution agrees with the graph as written, but TensorFlow's graph optimizer moves the session's value.
    ROUNDING = 1
    SKIPPED = 2
    RACE = 3
    DIFFER = 4


class Op(NamedTuple):
    """An op, as the report names it."""

    name: str
    type: str
    #: The user's line that made it.
    location: Optional[Location]


class ValueResult(NamedTuple):
    """The result of checking one forward value, gradient or update."""

    #: One of CLAIMS.
    claim: str
    #: The tensor, or the variable that is updated or that the gradient is for.
    subject: str
    verdict: Verdict
    #: The largest relative error.
    error: float = 0.0
    detail: str = ""
    #: The first op that differs, and whether in its "output" or its "gradient".
    first_op: Optional[Op] = None
    differs_in: str = ""


class RaceFound(NamedTuple):
    """A read and a write of one variable that nothing puts in order."""

    variable: str
    #: None where the script fetches the variable itself, or the writer is in another thread's run.
    reader: Optional[Op]
    writer: Optional[Op]


@dataclass
class RunReport:
    """The results for the calls of `Session.run` that have one signature."""

    fetches: List[str]
    feeds: List[str]
    #: Where the script first made such a call.
    location: Optional[Location]
    #: For each fetched gradient, what it is the gradient for.
    gradients: Dict[str, str] = field(default_factory=dict)
    calls: int = 0
    checked: int = 0
    #: Why it holds nothing to check, if so.
    why_empty: Optional[str] = None
    results: Dict[Tuple[str, str], ValueResult] = field(default_factory=dict)
    races: Dict[RaceFound, None] = field(default_factory=dict)
    #: What was left out, other than single values, and why.
    omissions: Dict[str, str] = field(default_factory=dict)
    #: Whether an omission leaves values uncompared, and does not only say how they were compared.
    is_incomplete: bool = False

    def skip(self, what: str, reason: str) -> None:
        self.omissions[what] = reason
        self.is_incomplete = True

    def add(self, results: Iterable[ValueResult]) -> None:
        """Enter each result, unless an earlier call gave a worse one for the same value."""
        for result in results:
            key = result.claim, result.subject
            earlier = self.results.setdefault(key, result)
            # The first difference is the one that was located.
            if earlier.verdict != Verdict.DIFFER and (result.verdict, result.error) > (earlier.verdict, earlier.error):
                self.results[key] = result

    def having(self, *verdicts: Verdict, claim: Optional[str] = None) -> List[ValueResult]:
        return [
            result for result in self.results.values() if result.verdict in verdicts and claim in (None, result.claim)
        ]

    def skipped(self) -> Iterator[Tuple[str, str]]:
        """Yield what was not checked and why, with the values that share a reason put together."""
        yield from self.omissions.items()
        subjects = collections.defaultdict(list)
        for result in self.having(Verdict.SKIPPED):
            subjects[result.claim, result.detail].append(result.subject)
        for (claim, reason), names in subjects.items():
            yield f"{claim}: {abridged(names)}", reason


@dataclass(eq=False)
class CustomGradient:
    """The ops that one line of the script gave one custom gradient."""

    #: How it was defined, such as "override" or "py_func".
    idiom: str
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


class TrainOp(NamedTuple):
    """The update of one variable by one line of the script. A program that builds its graph anew makes it again."""

    location: Optional[Location]
    variable: str


@dataclass
class VerifyReport:
    """The results for a whole program."""

    runs: List[RunReport] = field(default_factory=list)
    custom_gradients: Dict[tuple, CustomGradient] = field(default_factory=dict)
    #: Whether a checked run has used each.
    train_ops: Dict[TrainOp, bool] = field(default_factory=dict)
    #: What was left out apart from any one signature, and why.
    omissions: Dict[str, str] = field(default_factory=dict)
    script_status: int = 0
    was_stopped: bool = False
    races_fail: bool = False

    def having(self, *verdicts: Verdict, claim: Optional[str] = None) -> List[ValueResult]:
        return [result for run in self.runs for result in run.having(*verdicts, claim=claim)]

    def add_child(self, child: "VerifyReport") -> None:
        """Take in the results for a child process."""
        self.runs += child.runs
        self.omissions.update(child.omissions)
        for key, entry in child.custom_gradients.items():
            if not self.custom_gradients.setdefault(key, entry).is_checked:
                self.custom_gradients[key] = entry
        for train_op, is_checked in child.train_ops.items():
            self.train_ops[train_op] = is_checked or self.train_ops.get(train_op, False)

    @property
    def unchecked_gradients(self) -> List[CustomGradient]:
        return [entry for entry in self.custom_gradients.values() if not entry.is_checked]

    @property
    def unchecked_train_ops(self) -> List[TrainOp]:
        return [train_op for train_op, is_checked in self.train_ops.items() if not is_checked]

    @property
    def has_skipped(self) -> bool:
        """Whether the script computed something that was not compared."""
        return bool(self.omissions or self.having(Verdict.SKIPPED) or any(run.is_incomplete for run in self.runs))

    @property
    def verdict(self) -> str:
        if self.having(Verdict.DIFFER):
            return "differ"
        if self.races_fail and any(run.races for run in self.runs):
            return "race"
        if not self.having(Verdict.AGREE, Verdict.ROUNDING):
            return "nothing checked"
        if self.script_status and not self.was_stopped:
            return "script failed"
        return "incomplete" if self.unchecked_gradients or self.unchecked_train_ops or self.has_skipped else "agree"

    @property
    def exit_status(self) -> int:
        return {"agree": 0, "differ": 1, "race": 1}.get(self.verdict, 2)
