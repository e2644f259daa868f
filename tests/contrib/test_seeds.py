"""Under a graph-level seed, the contrib blocks draw what they drew on real TensorFlow 1.15."""

import pytest

import tf1compat.v1 as tf
from tests.contrib import op_counts, oracle
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.versions import emulating

pytestmark = [
    pytest.mark.tf2_only,  # On 1.15 these blocks are TensorFlow's own.
    pytest.mark.filterwarnings("error::tf1compat.errors.KnownDifferenceWarning"),
]
CALLS = op_counts.calls()


@pytest.mark.slow
@pytest.mark.parametrize("name", CALLS)
def test_call_with_unknown_sizes_gives_the_old_seeds(graph, name):
    assert op_counts.observe(tf, CALLS[name]) == oracle.answers("op_counts")[name]


def test_whole_models_have_the_old_losses_with_no_flag(cli):
    expected, ran = oracle.answers("seeded_models"), cli("run", oracle.HERE / "seeded_models.py")
    assert "KnownDifferenceWarning" not in ran.stderr
    assert list(ran.answer) == ["char_rnn", "tagger", "translator", "autoencoder"]
    for model, found in ran.answer.items():
        assert found["losses"] == pytest.approx(expected[model]["losses"], rel=1e-4), model
        assert found["late_draw"] == pytest.approx(expected[model]["late_draw"]), model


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
