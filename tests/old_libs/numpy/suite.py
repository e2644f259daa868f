"""Files that NumPy wrote on Python 2."""

from pathlib import Path

from tests.oracles.suites import Files

WEIGHT_FILES = Files(Path(__file__).parent, "programs/weight_files.py", "1.15-py2")
SUITES = [WEIGHT_FILES]
