"""What `check` reports, and its forms as text and as JSON."""

import json
from dataclasses import dataclass, field
from typing import Any, Dict, List, Sequence

from tf1compat.source.findings import Finding, printable
from tf1compat.wording import counted, first_lines


@dataclass
class CheckReport:
    files: int
    #: The version that the code was written for.
    version: str
    evidence: List[Finding]
    python2: bool
    #: Calls that another version, which fits the evidence as well, read differently.
    doubts: List[Finding]
    commands: List[str] = field(default_factory=list)
    training_scripts: List[str] = field(default_factory=list)
    blockers: List[Finding] = field(default_factory=list)
    #: Would be blockers, but for a `try` or a test of the version around them, or as nothing calls their function.
    guarded: List[Finding] = field(default_factory=list)
    custom_gradients: List[Finding] = field(default_factory=list)


def as_text(report: CheckReport) -> str:
    written_for = f"Written for TensorFlow {report.version}{' and Python 2' if report.python2 else ''}"
    sections: Dict[str, Sequence[object]] = {
        "Blockers": report.blockers,
        "Missing, but behind a try or a version test, or in a function that nothing calls": report.guarded,
        "Custom gradients": report.custom_gradients,
        written_for: report.evidence or ["nothing points to an older version"],
        "In doubt": report.doubts,
        "To run it": [printable(command) for command in first_lines(report.commands)],
    }
    shown = ["\n  ".join([f"{title}:", *map(str, lines)]) for title, lines in sections.items() if lines]
    return "\n\n".join([*shown, f"{counted(len(report.blockers), 'blocker')} in {counted(report.files, 'file')}."])


def as_json(report: CheckReport) -> str:
    fields: Dict[str, Any] = dict(vars(report))
    for name in ("evidence", "doubts", "blockers", "guarded", "custom_gradients"):
        fields[name] = [
            {**place._asdict(), "kind": category, "subject": subject, "message": message}
            for place, category, subject, message in fields[name]
        ]
    return json.dumps(fields, indent=2)
