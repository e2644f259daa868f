"""Small programs, each written in one of the styles that old repositories have, with and without their flag."""

from pathlib import Path

from tests.oracles.suites import Script

HERE = Path(__file__).parent
PROGRAMS = [path for path in sorted(HERE.glob("programs/*.py")) if path.stem != "common"]
ORACLES = {"python2_dialect": "1.15-py2", "oldest_api": "0.12"}

SUITES = [
    Script(HERE, path, ORACLES.get(path.stem, "1.15"), arguments, name=path.stem + "".join(arguments))
    for path in PROGRAMS
    for arguments in ([], ["--other"])
]
