"""Recordings that `tf1compat record` made on real old TensorFlow. They have no seed, so each regeneration changes them.

The recorder only watches the old TensorFlow: it restores no old name or op.
"""

import sys
from pathlib import Path

from tests.oracles.suites import ROOT, Suite, run

HERE = Path(__file__).parent


class RecordedModel(Suite):
    def __init__(self, model, oracle):
        super().__init__(HERE, model, oracle)
        self.stored_at = self.folder / "recorded" / f"{self}.rec"

    def regenerate(self, python):
        program = [self.folder / "programs" / "models.py", self.name, 20]
        run([sys.executable, "-m", "tf1compat", "record", "--python", python, "-o", self.stored_at, *program], cwd=ROOT)


SUITES = [
    *(RecordedModel(model, "1.15") for model in ("mlp", "convnet", "lstm")),
    *(RecordedModel("mlp", it) for it in ("0.12", "1.15-py2")),
]
