"""A report as text, for the terminal."""

import collections
import math
import os
from typing import Dict, Iterable, Iterator, List, Optional, Sequence, Tuple

from tf1compat.locations import Location
from tf1compat.verify.report import CLAIMS, CustomGradient, Op, RunReport, ValueResult, Verdict, VerifyReport, abridged

_SHOWN = 10
_NOUNS = dict(zip(CLAIMS, ("forward values", "gradients", "variable updates")))


class Text:
    """Files below `folder` are named relative to it."""

    def __init__(self, report: VerifyReport, folder: str) -> None:
        self._report, self._folder = report, folder + os.sep
        self._runs = list(enumerate((run for run in report.runs if run.why_empty is None), 1))

    def __str__(self) -> str:
        sections = [
            ("tf1compat verify: each session run against an eager replay", self._table()),
            ("Differences", self._differences()),
            ("Races (nothing orders the read and the write, so a port has to choose)", self._races()),
            (
                "Rounding (eager agrees with the graph as written; TensorFlow's graph optimizer moves these)",
                self._rounding(),
            ),
            ("Custom gradients", self._custom_gradients()),
            ("Skipped", self._skipped()),
        ]
        lines = []
        for title, body in sections:
            indented = [f"  {line}" for line in body]
            lines += ["", title, *indented] if indented else []
        return "\n".join([*lines, "", self._conclusion(), ""])

    def _table(self) -> Iterator[str]:
        rows = [["run", "at", "fetches", "checked", *CLAIMS]]
        for number, run in self._runs:
            cells = [_cell(run, claim) for claim in CLAIMS]
            rows.append([str(number), self._at(run.location), _fetches(run), f"{run.checked} of {run.calls}", *cells])
        widths = [max(map(len, column)) for column in zip(*rows)]
        if not self._runs:
            yield "no run to check"
        for row in rows if self._runs else ():
            yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip()

    def _differences(self) -> Iterator[str]:
        for number, run in self._runs:
            groups: Dict[Tuple, List[ValueResult]] = collections.defaultdict(list)
            for finding in run.having(Verdict.DIFFER):
                groups[finding.culprit, finding.stage].append(finding)
            for (culprit, stage), findings in groups.items():
                first = f"the first to differ is the {stage} of {self._op(culprit)}" if culprit else "no one op differs"
                yield f"run {number}: {first}"
                yield from _some(f"  {it.claim}, {it.subject}: {_off_by(it.error)}{it.detail}" for it in findings)

    def _races(self) -> Iterator[str]:
        for number, run in self._runs:
            groups: Dict[str, List[str]] = collections.defaultdict(list)
            for variable, reader, writer in run.races:
                read = f"read by {reader.type} at {self._at(reader.location)}" if reader else "fetched"
                how = f"{read} while written by {writer.type} at {self._at(writer.location)}" if writer else None
                groups[how or "written by another thread's run meanwhile"].append(variable)
            yield from _some(
                f"run {number}: race on {abridged(list(dict.fromkeys(it)))}: {how}" for how, it in groups.items()
            )
            changed = [it.subject for it in run.having(Verdict.RACE)]
            if changed:
                yield f"run {number}: these depend on a race, and are not what reading first gives: {abridged(changed)}"

    def _rounding(self) -> Iterator[str]:
        for number, run in self._runs:
            for claim in CLAIMS:
                found = sorted(run.having(Verdict.ROUNDING, claim=claim), key=lambda it: -it.error)
                if found:
                    yield f"run {number}, {claim}: {abridged([it.subject for it in found])}: {found[0].detail}"

    def _custom_gradients(self) -> Iterator[str]:
        for entry in self._report.custom_gradients.values():
            defined = f", defined at {self._at(entry.defined_at)}" if entry.defined_at else ""
            yield f"{self._at(entry.location)}: {entry.name} ({entry.kind}{defined})"
            yield f"  {_if_lost(entry)}"
            if entry.replayed_because:
                yield f"  its ops were replayed, as the function could not be called again: {entry.replayed_because}"

    def _skipped(self) -> Iterator[str]:
        for number, run in self._runs:
            yield from (f"run {number}, {what}: {why}" for what, why in run.skipped())
            if not run.checked and not run.omissions:
                yield f"run {number}: no call of it ended without an error"
        yield from (f"{what}: {why}" for what, why in self._report.omissions.items())
        empty = collections.defaultdict(list)
        for run in self._report.runs:
            if run.why_empty is not None and run.fetches:
                empty[run.why_empty].append(run.fetches[0])
        yield from (f"{abridged(list(dict.fromkeys(names)))}: {why}" for why, names in empty.items())

    def _conclusion(self) -> str:
        report = self._report
        counts = ((len(report.having(Verdict.AGREE, Verdict.ROUNDING, claim=it)), _NOUNS[it]) for it in CLAIMS)
        agreed = ", ".join(f"{noun}: {count or 'none checked'}" for count, noun in counts)
        words = {
            "agree": f"AGREE: graph and eager give the same numbers ({agreed}).",
            "differ": f"DIFFER: graph and eager differ in {len(report.having(Verdict.DIFFER))} of the values checked.",
            "race": "RACE: no value differs, but --strict counts a race as a failure.",
            "script failed": f"INCOMPLETE: what ran agrees ({agreed}).",
            "nothing checked": "NOTHING CHECKED: "
            + ("no run could be compared." if report.runs else "the script made no Session.run call in this process."),
        }[report.verdict]
        if report.omissions or any(True for _, run in self._runs for _ in run.skipped()):
            words += " Some of it was skipped; see above."
        if report.was_stopped:
            return f"{words} The script was stopped early."
        return words + (f" The script failed, with exit status {report.script_status}." if report.script_status else "")

    def _at(self, location: Optional[Location]) -> str:
        text = str(location or "an unknown line")
        return text[len(self._folder) :] if text.startswith(self._folder) else text

    def _op(self, op: Op) -> str:
        return f"{op.name} ({op.type}), made at {self._at(op.location)}"


def _fetches(run: RunReport) -> str:
    labels = (f"grad({run.gradients[name]})" if name in run.gradients else name for name in run.fetches)
    names = [label if len(label) <= 26 else f"{label[:8]}...{label[-15:]}" for label in labels]
    flags = [feed for feed in run.feeds if "=" in feed]
    return (
        ", ".join(names[:2])
        + (f" +{len(names) - 2}" if len(names) > 2 else "")
        + "".join(f" [{it}]" for it in flags[:1])
    )


def _cell(run: RunReport, claim: str) -> str:
    agreed = run.having(Verdict.AGREE, Verdict.ROUNDING, claim=claim)
    error = max((it.error for it in run.having(Verdict.AGREE, claim=claim)), default=0.0)
    counts: Sequence[Tuple[int, str]] = (
        (len(run.having(Verdict.DIFFER, claim=claim)), "DIFFER"),
        (len(run.having(Verdict.RACE, claim=claim)), "race"),
        (len(agreed), f"agree ({error:.0e})" if error else "agree"),
        (len(run.having(Verdict.SKIPPED, claim=claim)), "skipped"),
    )
    return ", ".join(f"{count} {word}" for count, word in counts if count) or "-"


def _if_lost(entry: CustomGradient) -> str:
    if not entry.is_checked:
        return "not checked: no gradient that was checked goes through it"
    if entry.if_lost:
        return f"if a port lost it: {entry.if_lost}"
    if not entry.shift:
        return "if a port lost it: no gradient in these runs would change"
    if math.isinf(entry.shift):
        return f"if a port lost it: the gradient for {entry.shifted} would change from zero, or to or from NaN"
    return f"if a port lost it: the gradient for {entry.shifted} would move by {_percent(entry.shift)}"


def _off_by(error: float) -> str:
    return f"off by {_percent(error)}; " if math.isfinite(error) else ""


def _percent(share: float) -> str:
    return f"{share:.0%}" if 1 <= share < 1000 else f"{100 * share:.2g}%" if share < 0.995 else f"{100 * share:.3g}%"


def _some(lines: Iterable[str]) -> Iterator[str]:
    everything = list(lines)
    yield from everything[:_SHOWN]
    if len(everything) > _SHOWN:
        yield f"  and {len(everything) - _SHOWN} more, which --json lists"
