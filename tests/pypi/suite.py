"""Programs that use the TF1 libraries in requirements.txt."""

from pathlib import Path

from tests.oracles.suites import Script

HERE = Path(__file__).parent
SUITES = [Script(HERE, path, "1.15-pypi") for path in sorted(HERE.glob("programs/*.py"))]
