"""Turning a recording into the file of expected values that the port's test reads."""

import collections
import hashlib
import json
from pathlib import Path
from typing import Counter, Dict, List, Mapping, Optional, Sequence

import numpy as np

from tf1compat.port.rewrite.program import PortedRun
from tf1compat.recording.stored_run import RecordedStep, Recording

#: How many steps with the same line and variables are compared in full.
_MOST_CHECKS = 6
_ROLES_IN_FULL = ("argument", "gradient", "initial", "before", "after")
#: Past this size the file is mostly trained weights, which take long to compress and hardly shrink.
_BYTES_TO_COMPRESS = 16 * 2**20


def write_expectations(
    path: Path,
    recording: Recording,
    races: Sequence[Sequence[list]],
    runs: Sequence[PortedRun],
    about: Mapping[str, object],
) -> None:
    """Write the file that `check.expected` describes."""
    arrays: Dict[str, np.ndarray] = {}
    checks: Counter[str] = collections.Counter()
    steps = []
    for step in recording.steps():
        signature = repr((step.line, step.variables, list(step.arrays["fetch"])))
        checks[signature] += step.in_full
        is_checked = step.in_full and checks[signature] <= _MOST_CHECKS
        roles = ("feed", "draw", "fetch", *(_ROLES_IN_FULL if is_checked else ()))
        steps.append(
            {
                "site": step.line,
                "callers": _callers(step, runs),
                "is_checked": is_checked and not step.error,
                "error": step.error,
                "variables": [name for name, _, _ in step.variables],
                "draws": step.draws,
                "seeds": step.seeds,
                "races": races[step.number - 1] if races else [[], []],
                "is_uncontrolled": bool(step.uncontrolled),
                "arrays": {
                    role: {name: _stored(value, arrays) for name, value in step.arrays[role].items()} for role in roles
                },
            }
        )
    described = {key: recording.about[key] for key in ("seed", "seeds", "complete")}
    is_large = sum(array.nbytes for array in arrays.values()) > _BYTES_TO_COMPRESS
    (np.savez if is_large else np.savez_compressed)(
        path, plan=json.dumps({**about, **described, "steps": steps}), **arrays
    )


def _callers(step: RecordedStep, runs: Sequence[PortedRun]) -> Dict[str, Optional[List[int]]]:
    """Return the functions that the port may call in place of `step`, each with the fetches that it still returns."""
    file, _, line = (step.line or ":0").rpartition(":")
    return {run.step: run.kept_fetches for run in runs if run.path.name == file and int(line) in run.lines}


def _stored(value: np.ndarray, arrays: Dict[str, np.ndarray]) -> str:
    """Add `value` to `arrays` unless they have it already, and return its key."""
    value = value.astype(bytes) if value.dtype == object else value
    key = hashlib.sha1(repr((value.dtype, value.shape)).encode() + value.tobytes()).hexdigest()
    arrays[key] = value
    return key
