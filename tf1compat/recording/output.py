"""The report of `compare` as text and as JSON."""

import dataclasses
import json
import math
from typing import Any, Dict, List, Sequence

from tf1compat.aliases import Nested
from tf1compat.recording.report import CompareReport
from tf1compat.wording import first_lines

#: Recognises an earlier report by its start.
JSON_MARK = rb'\A\{\s*"version": \d+,\s*"verdict": "[^"]*",\s*"reason"'
_ROWS_SHOWN = 20


def as_text(report: CompareReport) -> str:
    lines = [f"Recorded on {_origin(report.recording)}; run here on {_origin(report.here)}.", *_table(report)]
    lines += [f"note: {_in_steps(steps)}{text}" for text, steps in report.notes.items()]
    if report.drift_steps:
        lines.append(
            f"drift: {_in_steps(report.drift_steps)}rounding errors of earlier steps had added up to more than the "
            "tolerance, which is no difference in the computation"
        )
    return "\n".join([*lines, _conclusion(report)])


def as_json(report: CompareReport) -> str:
    origin = ("tensorflow", "emulated", "arguments")
    document = {
        "version": 1,
        "verdict": report.verdict,
        "reason": None if report.differences else report.obstacle,
        "recorded": {name: report.recording[name] for name in (*origin, "steps")},
        "here": {**{name: report.here.get(name) for name in origin}, "steps": report.steps},
        "differences": [difference._asdict() for difference in report.differences],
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
    lines = []
    for label in labels:
        row = report.rows[label]
        numbers = f"{row.steps:5}  {row.largest_error:13.2g}  {row.at_step or '':>7}"
        lines.append(f"{label:{width}}  {numbers}  {'DIFFERS' if label in differing else ''}".rstrip())
    return ["", f"{'value':{width}}  steps  largest error  at step", *first_lines(lines, _ROWS_SHOWN), ""]


def _conclusion(report: CompareReport) -> str:
    if report.differences:
        first, others = report.differences[0], len(report.differences) - 1
        rest = f"\n  {others} more values differ in that step" if others else ""
        return f"DIFFER: first at step {first.step} ({first.line}), in {first.value}\n  {first.detail}{rest}"
    if report.obstacle:
        return f"COULD NOT COMPARE: {report.obstacle}"
    return f"SAME: {len(report.rows)} values agree over {report.steps} steps"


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
