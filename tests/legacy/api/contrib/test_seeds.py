"""Under a graph-level seed, the modules of contrib draw what they drew on real TensorFlow 1.15."""

import pytest

import tf1compat.v1 as tf
from tests.legacy.api.contrib.suite import OP_COUNTS, SEEDED_MODELS
from tests.oracles.comparison import assert_agrees, within
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.versions import emulating

pytestmark = [
    pytest.mark.tf2_only,  # On 1.15 these modules are TensorFlow's own.
    pytest.mark.filterwarnings("error::tf1compat.errors.KnownDifferenceWarning"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("suite", "name"), [(suite, name) for suite in OP_COUNTS for name in suite.functions], ids=str)
def test_call_with_unknown_sizes_gives_the_old_seeds(graph, suite, name):
    assert_agrees(suite.functions[name](tf), suite.answers[name])


def test_whole_models_have_the_old_losses_with_no_flag(cli):
    ran, expected = cli("run", SEEDED_MODELS.path), SEEDED_MODELS.answers
    assert "KnownDifferenceWarning" not in ran.stderr
    assert_agrees(ran.answer, expected, within(1e-4))
    for model in ("char_rnn", "tagger", "translator", "autoencoder"):
        assert_agrees(ran.answer[model]["late_draw"], expected[model]["late_draw"], within(1e-6))


def test_a_piece_with_another_op_count_warns_at_the_next_draw_that_depends_on_it(graph):
    tf.set_random_seed(1)
    tf.contrib.sparsemax.sparsemax([[1.0, 2.0]])
    tf.random_normal([2], seed=3)
    with pytest.warns(KnownDifferenceWarning, match="tf.contrib's sparsemax"):
        tf.random_normal([2])


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("NASCell", lambda: tf.contrib.rnn.NASCell(2)),
        ("sequence_loss", lambda: tf.contrib.seq2seq.sequence_loss([[[0.0]]], [[0]], [[1.0]])),
        ("Poisson", lambda: tf.contrib.distributions.Poisson(1.0)),
    ],
)
def test_under_an_older_release_the_next_draw_warns(graph, name, build):
    tf.set_random_seed(1)
    with emulating("1.14"):
        build()
        with pytest.warns(KnownDifferenceWarning, match=f"tf.contrib's {name}"):
            tf.random_normal([2])


def test_a_distribution_that_validates_its_arguments_warns(graph):
    tf.set_random_seed(1)
    with pytest.warns(KnownDifferenceWarning, match="Logistic with validate_args"):
        tf.contrib.distributions.Logistic(0.0, 1.0, validate_args=True).sample()
