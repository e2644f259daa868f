"""The report of `verify` as text for the terminal, and as JSON for CI."""

import collections
import json
import math
import os
from typing import Any, Dict, Iterator, List, Optional, Tuple, Union

from tf1compat.locations import Location
from tf1compat.verify.report import CLAIMS, CustomGradient, Op, RunReport, ValueResult, Verdict, VerifyReport
from tf1compat.wording import abridged, first_lines

_NOUNS = dict(zip(CLAIMS, ("forward values", "gradients", "variable updates")))

_FORMAT = 1
#: Recognises an earlier report of any format by its start.
JSON_MARK = rb'\A\{\s*"format": \d+,\s*"verdict": "[^"]*",\s*"exit_status"'


class TextReport:
    """A report that `str` turns into text. Files below `folder` are named relative to it."""

    def __init__(self, report: VerifyReport, folder: str) -> None:
        self._report, self._folder = report, folder + os.sep
        self._runs = list(enumerate((run for run in report.runs if run.why_empty is None), 1))

    def __str__(self) -> str:
        sections = {
            "tf1compat verify: each session run against an eager replay": self._table(),
            "Differences": self._differences(),
            "Races (nothing orders the read and the write, so a port has to choose)": self._races(),
            "Rounding (eager agrees with the graph as written; TensorFlow's graph optimizer moves these)": (
                self._rounding()
            ),
            "Custom gradients": self._custom_gradients(),
            "Skipped": self._skipped(),
        }
        lines = []
        for title, body in sections.items():
            indented = [f"  {line}" for line in body]
            if indented:
                lines += ["", title, *indented]
        return "\n".join([*lines, "", self._conclusion(), ""])

    def _table(self) -> List[str]:
        if not self._runs:
            return ["no run to check"]
        rows = [["run", "at", "fetches", "checked", *CLAIMS]]
        for number, run in self._runs:
            cells = [_counts(run, claim) for claim in CLAIMS]
            rows.append([str(number), self._at(run.location), _fetches(run), f"{run.checked} of {run.calls}", *cells])
        widths = [max(map(len, column)) for column in zip(*rows)]
        return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]

    def _differences(self) -> Iterator[str]:
        for number, run in self._runs:
            by_cause: Dict[Tuple, List[ValueResult]] = collections.defaultdict(list)
            for result in run.having(Verdict.DIFFER):
                by_cause[result.first_op, result.differs_in].append(result)
            for (op, differs_in), results in by_cause.items():
                if op is None:
                    yield f"run {number}: no one op differs"
                else:
                    op_text = f"{op.name} ({op.type}), made at {self._at(op.location)}"
                    yield f"run {number}: the first to differ is the {differs_in} of {op_text}"
                yield from (f"  {line}" for line in first_lines(map(_difference, results)))

    def _races(self) -> Iterator[str]:
        for number, run in self._runs:
            variables: Dict[str, List[str]] = collections.defaultdict(list)
            for variable, reader, writer in run.races:
                how = "written by another thread's run meanwhile"
                if writer:
                    read = f"read by {reader.type} at {self._at(reader.location)}" if reader else "fetched"
                    how = f"{read} while written by {writer.type} at {self._at(writer.location)}"
                variables[how].append(variable)
            yield from first_lines(
                f"run {number}: race on {abridged(names)}: {how}" for how, names in variables.items()
            )
            changed = abridged(result.subject for result in run.having(Verdict.RACE))
            if changed:
                yield f"run {number}: these depend on a race, and are not what reading first gives: {changed}"

    def _rounding(self) -> Iterator[str]:
        for number, run in self._runs:
            for claim in CLAIMS:
                moved = sorted(run.having(Verdict.ROUNDING, claim=claim), key=lambda result: -result.error)
                if moved:
                    yield f"run {number}, {claim}: {abridged(result.subject for result in moved)}: {moved[0].detail}"

    def _custom_gradients(self) -> Iterator[str]:
        for entry in self._report.custom_gradients.values():
            defined = f", defined at {self._at(entry.defined_at)}" if entry.defined_at else ""
            yield f"{self._at(entry.location)}: {entry.name} ({entry.idiom}{defined})"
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
        yield from (f"{abridged(names)}: {why}" for why, names in empty.items())

    def _conclusion(self) -> str:
        report = self._report
        counts = {claim: len(report.having(Verdict.AGREE, Verdict.ROUNDING, claim=claim)) for claim in CLAIMS}
        agreed = ", ".join(f"{_NOUNS[claim]}: {count or 'none checked'}" for claim, count in counts.items())
        why_nothing = "no run could be compared" if report.runs else "the script made no Session.run call"
        text = {
            "agree": f"AGREE: graph and eager give the same numbers ({agreed}).",
            "differ": f"DIFFER: graph and eager differ in {len(report.having(Verdict.DIFFER))} of the values checked.",
            "race": "RACE: no value differs, but --strict counts a race as a failure.",
            "incomplete": f"INCOMPLETE: what was checked agrees ({agreed}).",
            "script failed": f"INCOMPLETE: what ran agrees ({agreed}).",
            "nothing checked": f"NOTHING CHECKED: {why_nothing}.",
        }[report.verdict]
        never = [f"the custom gradient {it.name} ({self._at(it.location)})" for it in report.unchecked_gradients]
        never += (f"the train op at {self._at(train_op.location)}" for train_op in report.unchecked_train_ops)
        if never:
            text += f" Never checked: {abridged(never)}."
        if report.omissions or any(list(run.skipped()) for _, run in self._runs):
            text += " Some of it was skipped; see above."
        if report.was_stopped:
            text += " The script was stopped early."
        elif report.script_status:
            text += f" The script failed, with exit status {report.script_status}."
        return text

    def _at(self, location: Optional[Location]) -> str:
        text = str(location or "an unknown line")
        return text[len(self._folder) :] if text.startswith(self._folder) else text


def _fetches(run: RunReport) -> str:
    """Return the table's cell that names a run's first fetches, and the first flag that it was fed."""
    labels = [f"grad({run.gradients[name]})" if name in run.gradients else name for name in run.fetches]
    text = ", ".join(label if len(label) <= 26 else f"{label[:8]}...{label[-15:]}" for label in labels[:2])
    if len(labels) > 2:
        text += f" +{len(labels) - 2}"
    flags = [feed for feed in run.feeds if "=" in feed]
    return f"{text} [{flags[0]}]" if flags else text


def _counts(run: RunReport, claim: str) -> str:
    """Return the table's cell that counts the verdicts under one claim."""
    error = max((result.error for result in run.having(Verdict.AGREE, claim=claim)), default=0.0)
    results = {
        "DIFFER": run.having(Verdict.DIFFER, claim=claim),
        "race": run.having(Verdict.RACE, claim=claim),
        f"agree ({error:.0e})" if error else "agree": run.having(Verdict.AGREE, Verdict.ROUNDING, claim=claim),
        "skipped": run.having(Verdict.SKIPPED, claim=claim),
    }
    return ", ".join(f"{len(found)} {word}" for word, found in results.items() if found) or "-"


def _difference(result: ValueResult) -> str:
    off_by = f"off by {_percent(result.error)}; " if math.isfinite(result.error) else ""
    return f"{result.claim}, {result.subject}: {off_by}{result.detail}"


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


def _percent(share: float) -> str:
    return f"{share:.0%}" if 0.995 <= share < 1000 else f"{100 * share:.2g}%"


def as_json(report: VerifyReport) -> str:
    runs = list(enumerate(report.runs))
    document = {
        "format": _FORMAT,
        "verdict": report.verdict,
        "exit_status": report.exit_status,
        "script": {"exit_status": report.script_status, "stopped": report.was_stopped},
        "claims": _claims(report),
        "runs": [_run(run) for run in report.runs],
        "differences": [
            {"run": index, **_result(result)} for index, run in runs for result in run.having(Verdict.DIFFER)
        ],
        "races": [
            {"run": index, "variable": race.variable, "reader": _op(race.reader), "writer": _op(race.writer)}
            for index, run in runs
            for race in run.races
        ],
        "custom_gradients": list(map(_custom_gradient, report.custom_gradients.values())),
        "unchecked_train_ops": [{"variable": it.variable, **_place(it.location)} for it in report.unchecked_train_ops],
        "skipped": [
            *({"run": index, "what": what, "reason": why} for index, run in runs for what, why in run.skipped()),
            *({"run": None, "what": what, "reason": why} for what, why in report.omissions.items()),
        ],
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _claims(report: VerifyReport) -> Dict[str, Dict[str, int]]:
    return {
        claim: {verdict.name.lower(): len(report.having(verdict, claim=claim)) for verdict in Verdict}
        for claim in CLAIMS
    }


def _run(run: RunReport) -> Dict[str, Any]:
    return {
        "fetches": run.fetches,
        "feeds": run.feeds,
        **_place(run.location),
        "calls": run.calls,
        "checked": run.checked,
        "nothing_to_check": run.why_empty,
        "values": list(map(_result, run.results.values())),
    }


def _result(result: ValueResult) -> Dict[str, Any]:
    return {
        "claim": result.claim,
        "subject": result.subject,
        "verdict": result.verdict.name.lower(),
        "error": _number(result.error),
        "detail": result.detail or None,
        "first_op": result.first_op and {**(_op(result.first_op) or {}), "differs_in": result.differs_in},
    }


def _custom_gradient(entry: CustomGradient) -> Dict[str, Any]:
    return {
        "kind": entry.idiom,
        "name": entry.name,
        **_place(entry.location),
        "function": entry.defined_at and _place(entry.defined_at),
        "checked": entry.is_checked,
        "replayed_because": entry.replayed_because,
        "if_lost": {"shift": _number(entry.shift), "gradient_for": entry.shifted, "note": entry.if_lost},
    }


def _op(op: Optional[Op]) -> Optional[Dict[str, Any]]:
    return None if op is None else {"name": op.name, "type": op.type, **_place(op.location)}


def _place(location: Optional[Location]) -> Dict[str, Any]:
    return location._asdict() if location else {"file": None, "line": None}


def _number(value: Optional[float]) -> Union[float, str, None]:
    """Return the number, or "inf", since JSON has no infinity."""
    return value if value is None or math.isfinite(value) else "inf"
