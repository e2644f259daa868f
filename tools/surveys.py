"""Reading the files that survey_release.py writes."""

import json
from pathlib import Path
from typing import Any, Dict

from tf1compat.versions import RELEASES

#: Module path -> name -> record.
Survey = Dict[str, Dict[str, Dict[str, Any]]]

OLD_VERSIONS = [release.rpartition(".")[0] for release in RELEASES]
PACKAGE = Path(__file__).parent.parent / "tf1compat"


def read_old(folder: Path) -> Dict[str, Survey]:
    """Return the survey of every release that can be emulated, oldest first."""
    return {version: json.loads((folder / f"{version}.json").read_text()) for version in OLD_VERSIONS}


def read_current(folder: Path) -> Dict[str, Survey]:
    return {file.stem: json.loads(file.read_text()) for file in sorted(folder.glob("2.*.json"))}
