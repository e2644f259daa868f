"""The report of `compare` as text, as JSON and as a plot."""

import dataclasses
import json
import math
from pathlib import Path
from typing import Any, Dict, List, Sequence

from tf1compat.aliases import Nested
from tf1compat.errors import InstallationError, UsageError
from tf1compat.recording.report import CompareReport
from tf1compat.wording import abridged, counted, first_lines

#: Recognises an earlier report by its start.
JSON_MARK = rb'\A\{\s*"version": \d+,\s*"verdict": "[^"]*",\s*"reason"'
_ROWS_SHOWN = 20

#: The title by which an earlier plot is recognised, and the types of file that can have a title.
PLOT_MARK = b"Drawn by tf1compat compare"
_TITLED_TYPES = (".png", ".svg", ".pdf")
_CURVES_SHOWN = 4


def as_text(report: CompareReport) -> str:
    lines = [f"Recorded on {_origin(report.recording)}; run here on {_origin(report.here)}.", *_table(report)]
    lines += [f"note: {_in_steps(steps)}{text}" for text, steps in report.notes.items()]
    lines += first_lines(f"not checked: the {label}, as {reason}" for label, reason in report.unchecked.items())
    if report.inputs:
        lines.append(f"Feeds, pipelines and initial values that were compared besides: {len(report.inputs)}")
    return "\n".join([*lines, _conclusion(report)])


def as_json(report: CompareReport) -> str:
    origin = ("tensorflow", "emulated", "arguments")
    document = {
        "version": 2,
        "verdict": report.verdict,
        "reason": None if report.differences else report.obstacle,
        "recorded": {name: report.recording[name] for name in (*origin, "steps")},
        "here": {**{name: report.here.get(name) for name in origin}, "steps": report.steps},
        "differences": [difference._asdict() for difference in report.differences],
        "unchecked": [{"value": label, "reason": reason} for label, reason in report.unchecked.items()],
        "limits": _limits(report),
        "drift_steps": report.drift_steps,
        "values": [{"value": label, **dataclasses.asdict(row)} for label, row in report.rows.items()],
        "steps": [
            {"step": step, "error": error, "drift": report.drift.get(step)} for step, error in report.errors.items()
        ],
        "curves": report.curves,
        "notes": [{"note": text, "steps": steps} for text, steps in report.notes.items()],
    }
    return json.dumps(_finite(document), indent=1) + "\n"


def _origin(about: Dict[str, Any]) -> str:
    if "tensorflow" not in about:
        return "no TensorFlow"
    return f"TensorFlow {about['tensorflow']}" + (f" emulating {about['emulated']}" if about["emulated"] else "")


def _table(report: CompareReport) -> List[str]:
    if not report.rows:
        return []
    differing = {difference.value for difference in report.differences}
    labels = sorted(
        report.rows,
        key=lambda label: (label not in differing, not label.startswith("fetch"), -report.rows[label].largest_error),
    )
    width = max(map(len, labels[:_ROWS_SHOWN]))
    marks = dict.fromkeys(report.raced, "race")
    marks.update(
        (label, f"DIFFERS in {report.rows[label].differing_steps}") for label in differing & report.rows.keys()
    )
    lines = []
    for label in labels:
        row = report.rows[label]
        numbers = f"{row.steps:5}  {row.largest_error:13.2g}  {row.at_step or '':>7}"
        lines.append(f"{label:{width}}  {numbers}  {marks.get(label, '')}".rstrip())
    return ["", f"{'value':{width}}  steps  largest error  at step", *first_lines(lines, _ROWS_SHOWN), ""]


def _conclusion(report: CompareReport) -> str:
    if report.differences:
        first, others = report.differences[0], report.differences[1:]
        lines = [f"DIFFER: first at step {first.step} ({first.line}), in {first.value}", first.detail]
        lines += first_lines(f"also {other.value}, from step {other.step} ({other.line})" for other in others)
        return "\n  ".join([*lines, *([f"the comparison ended early: {report.obstacle}"] if report.obstacle else [])])
    if report.obstacle:
        return f"COULD NOT COMPARE: {report.obstacle}"
    agreement = f"{counted(len(report.rows), 'value')} agree over {counted(report.steps, 'step')}"
    if report.verdict == "not repeatable":
        return (
            f"NOT REPEATABLE: {agreement} on the recorded data, but the script's own could not be checked: "
            f"{abridged(report.unchecked)}. Make it repeatable, or give --accept-data."
        )
    return "; ".join([f"SAME: {agreement}", *_limits(report)])


def _limits(report: CompareReport) -> List[str]:
    """Return what a verdict of agreement does not cover."""
    named = {"a race moved": report.raced, "left out:": report.ignored, "taken unchecked:": report.unchecked}
    limits = [f"{what} {abridged(sorted(labels))}" for what, labels in named.items() if labels]
    if report.drift_steps:
        steps = counted(len(report.drift_steps), "step")
        limits.append(f"in {steps} whose variables are not stored, only as far as drift allows")
    return limits + sorted(report.limits)


def _in_steps(steps: Sequence[int]) -> str:
    """Return the start of a sentence about these steps, such as "in steps 3, 26, "."""
    distinct = sorted(set(steps))
    if len(distinct) > 3:
        return f"in {len(distinct)} steps from step {distinct[0]}, "
    noun = "step" if len(distinct) == 1 else "steps"
    return f"in {noun} {', '.join(map(str, distinct))}, " if distinct else ""


def _finite(value: Nested) -> Nested:
    """Replace each NaN and infinity by None, since JSON has neither."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


class Plot:
    """A figure. It is made before the script runs, so that a missing library or a bad file type shows at once."""

    def __init__(self, name: str) -> None:
        try:
            from matplotlib.figure import Figure
        except ImportError:
            raise InstallationError("--plot needs matplotlib: pip install 'tf1compat[plot]'") from None
        self._figure = Figure(figsize=(8, 7), constrained_layout=True)
        known = self._figure.canvas.get_supported_filetypes()
        if Path(name).suffix[1:].lower() not in known:
            raise UsageError(f"cannot plot to {name}: end the name in one of .{', .'.join(known)}")

    def save(self, report: CompareReport, path: Path) -> None:
        """Draw the scalar fetches of both runs above the errors of each step, and write the file."""
        curves, errors = self._figure.subplots(2, 1, sharex=True)
        longest = sorted(report.curves.items(), key=lambda item: -len(item[1]))[:_CURVES_SHOWN]
        for index, (label, points) in enumerate(longest):
            steps, recorded, here = zip(*points)
            curves.plot(steps, recorded, f"C{index}", linewidth=4, alpha=0.3, label=f"{label}, recorded")
            curves.plot(steps, here, f"C{index}.-", linewidth=1, markersize=2, label=f"{label}, here")
        curves.set(title=f"tf1compat compare: {report.verdict}", ylabel="scalar fetches")
        for series, label in ((report.errors, "largest error in the step"), (report.drift, "drift of the variables")):
            errors.plot(list(series), list(series.values()), ".-", linewidth=1, markersize=3, label=label)
        if report.differences:
            errors.axvline(report.differences[0].step, color="red", linestyle="--", label="first difference")
        errors.set_yscale("symlog", linthresh=1e-9)
        errors.set(xlabel="step", ylabel="relative error", ylim=(0, None))
        for axes in (curves, errors) if longest else (errors,):
            axes.legend(fontsize="small")
        metadata = {"Title": PLOT_MARK.decode()} if path.suffix.lower() in _TITLED_TYPES else None
        self._figure.savefig(path, metadata=metadata)
