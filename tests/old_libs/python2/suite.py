"""Snippets of Python 2. probes/answer.py describes the form of the files."""

from pathlib import Path

from tests.oracles.suites import Script

HERE = Path(__file__).resolve().parent
SUITES = [
    Script(HERE, "probes/answer.py", "1.15-py2", [path], name=path.stem) for path in sorted(HERE.glob("probes/*.txt"))
]
