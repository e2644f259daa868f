"""The bytecode of Python 2.7, 3.6 and 3.7."""

from pathlib import Path

from tests.oracles.suites import Script

SUITES = [Script(Path(__file__).parent, "programs/functions.py", oracle) for oracle in ("1.15-py2", "1.4", "1.15")]
