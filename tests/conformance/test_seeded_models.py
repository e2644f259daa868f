from tests.conformance.suite import SEEDED_MODELS
from tests.oracles.comparison import assert_agrees, within


def test_loss_curves_match_real_1_15_without_a_recording(cli):
    actual, expected = cli("run", "--strict", SEEDED_MODELS.path).answer, SEEDED_MODELS.answers
    assert_agrees(actual, expected, within(1e-3))
    for model in ("mlp", "convnet", "lstm"):
        assert_agrees(actual[model]["late_draw"], expected[model]["late_draw"], within(1e-6))
