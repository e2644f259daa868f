"""A report as JSON, for CI."""

import json
import math
from typing import Any, Dict, Optional

from tf1compat.locations import Location
from tf1compat.verify.report import CLAIMS, CustomGradient, Op, RunReport, ValueResult, Verdict, VerifyReport

FORMAT = 1
#: Finds a report of any format by its start.
MARK = rb'\A\{\s*"format": \d+,\s*"verdict": "[^"]*",\s*"exit_status"'


def as_json(report: VerifyReport) -> str:
    runs = list(enumerate(report.runs))
    document = {
        "format": FORMAT,
        "verdict": report.verdict,
        "exit_status": report.exit_status,
        "script": {"exit_status": report.script_status, "stopped": report.was_stopped},
        "claims": _claims(report),
        "runs": [_run(run) for run in report.runs],
        "differences": [{"run": index, **_finding(it)} for index, run in runs for it in run.having(Verdict.DIFFER)],
        "races": [
            {"run": index, "variable": race.variable, "reader": _op(race.reader), "writer": _op(race.writer)}
            for index, run in runs
            for race in run.races
        ],
        "custom_gradients": [_custom_gradient(it) for it in report.custom_gradients.values()],
        "skipped": [
            *({"run": index, "what": what, "reason": why} for index, run in runs for what, why in run.skipped()),
            *({"run": None, "what": what, "reason": why} for what, why in report.omissions.items()),
        ],
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _claims(report: VerifyReport) -> Dict[str, Dict[str, int]]:
    return {claim: {it.name.lower(): len(report.having(it, claim=claim)) for it in Verdict} for claim in CLAIMS}


def _run(run: RunReport) -> Dict[str, Any]:
    return {
        "fetches": run.fetches,
        "feeds": run.feeds,
        **_place(run.location),
        "calls": run.calls,
        "checked": run.checked,
        "nothing_to_check": run.why_empty,
        "values": [_finding(it) for it in run.findings.values()],
    }


def _finding(finding: ValueResult) -> Dict[str, Any]:
    return {
        "claim": finding.claim,
        "subject": finding.subject,
        "verdict": finding.verdict.name.lower(),
        "error": _number(finding.error),
        "detail": finding.detail or None,
        "first_op": finding.culprit and {**(_op(finding.culprit) or {}), "differs_in": finding.stage},
    }


def _custom_gradient(entry: CustomGradient) -> Dict[str, Any]:
    return {
        "kind": entry.kind,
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


def _number(value: Optional[float]) -> Any:
    """JSON has no infinity."""
    return value if value is None or math.isfinite(value) else "inf"
