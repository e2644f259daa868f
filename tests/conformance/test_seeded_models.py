import json
from pathlib import Path

import pytest

PROGRAM = Path(__file__).parent / "programs" / "seeded_models.py"


def test_loss_curves_match_real_1_15_without_a_recording(cli):
    expected = json.loads(PROGRAM.with_suffix(".json").read_text())
    actual = cli("run", "--strict", PROGRAM).answer
    assert list(actual) == ["mlp", "convnet", "lstm"]
    for model, found in actual.items():
        assert found["losses"] == pytest.approx(expected[model]["losses"], rel=1e-3), model
        assert found["late_draw"] == pytest.approx(expected[model]["late_draw"]), model
