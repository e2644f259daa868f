"""A report as text and as JSON."""

import json
from typing import Any, Dict, List

from tf1compat.check.report import Report
from tf1compat.source.findings import Finding, printable

_COMMANDS_SHOWN = 10


def as_text(report: Report) -> str:
    commands = report.commands[:_COMMANDS_SHOWN]
    if len(report.commands) > len(commands):
        commands.append(f"and {len(report.commands) - len(commands)} more, which --json lists")
    written_for = f"Written for TensorFlow {report.version}{' and Python 2' if report.python2 else ''}"
    sections = {
        "Blockers": _lines(report.blockers),
        "Missing, but behind a try or a version test": _lines(report.guarded),
        "Custom gradients": _lines(report.custom_gradients),
        written_for: _lines(report.evidence) or ["nothing points to an older version"],
        "In doubt": _lines(report.doubts),
        "To run it": commands,
    }
    shown = ["\n  ".join([f"{title}:", *map(printable, lines)]) for title, lines in sections.items() if lines]
    return "\n\n".join([*shown, f"{_count(len(report.blockers), 'blocker')} in {_count(report.files, 'file')}."])


def as_json(report: Report) -> str:
    fields: Dict[str, Any] = dict(vars(report))
    for name in ("evidence", "doubts", "blockers", "guarded", "custom_gradients"):
        fields[name] = [
            {**it.place._asdict(), "kind": it.kind, "subject": it.subject, "message": it.message} for it in fields[name]
        ]
    return json.dumps(fields, indent=2)


def _lines(findings: List[Finding]) -> List[str]:
    return list(map(str, findings))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
