"""Running the ported command lines in turn in one copy of the port, so that each finds what the earlier ones wrote."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Dict, List

_FOLDER = Path(__file__).parent
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", "TF_CPP_MIN_LOG_LEVEL": "3"}


def run_all() -> List[Dict[str, Any]]:
    """Return the findings for each command line."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "port").resolve()
        shutil.copytree(_FOLDER.parent, root, symlinks=True, ignore=shutil.ignore_patterns(_FOLDER.name, ".git"))
        return [_run(expected, root) for expected in sorted(_FOLDER.glob("expected_*.npz"))]


def _run(expected: Path, root: Path) -> Dict[str, Any]:
    result = root.with_name(f"{expected.stem}.json")
    finished = subprocess.run(
        [sys.executable, "-B", "-m", f"{_FOLDER.name}.command_line", str(expected), str(root), str(result)],
        cwd=_FOLDER.parent,
        env={**os.environ, **_ENVIRONMENT},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    errors = finished.stderr.decode(errors="replace")
    if result.exists():
        return {**json.loads(result.read_bytes()), "errors": errors[-8000:]}
    fault = "", 0, f"the test ended with status {finished.returncode}: {errors.strip().rpartition(os.linesep)[2]}"
    return {"faults": [fault], "notes": [], "compared": {}, "lines": {}, "other_feeds": "", "errors": errors[-8000:]}
