"""A report as JSON, for CI."""

import json
import math
from typing import Any, Dict, Optional, Union

from tf1compat.locations import Location
from tf1compat.verify.report import CLAIMS, CustomGradient, Op, RunReport, ValueResult, Verdict, VerifyReport

_FORMAT = 1
#: Recognises an earlier report of any format by its start.
JSON_MARK = rb'\A\{\s*"format": \d+,\s*"verdict": "[^"]*",\s*"exit_status"'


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
