"""Checkpoints, graphs and SavedModels of old releases. Their weights are random, so each regeneration changes them."""

from pathlib import Path

from tests.oracles.suites import Files

HERE = Path(__file__).parent
PROGRAM = "programs/saved_files.py"

MODELS = {
    release: Files(HERE, PROGRAM, release, ["checkpoints", "graphs"]) for release in ("0.12", "1.0", "1.4", "1.15")
}
CONTRIB_OPS = Files(HERE, PROGRAM, "1.8", ["contrib_ops"], name="contrib_ops")
SUITES = [*MODELS.values(), CONTRIB_OPS]
