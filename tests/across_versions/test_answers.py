"""Every supported TensorFlow gives real 1.15's numbers, and its gradients in sessions and under tapes alike."""

import pytest

import tf1compat.v1 as tf
from tests.across_versions.suite import DIFFERENTIATED, DRAWS, GRADIENTS, TRAINING, X, described
from tests.oracles.comparison import assert_agrees, within


@pytest.mark.parametrize("name", DIFFERENTIATED)
def test_gradients(name, tf1compat_mode):
    output, gradients = tf1compat_mode.run(lambda x: DIFFERENTIATED[name](tf, x), [X])
    assert_agrees(described([output, *gradients]), GRADIENTS.answers[name], within(1e-4, 1e-7))


@pytest.mark.parametrize("optimizer", TRAINING.functions)
def test_training(graph, optimizer):
    assert_agrees(TRAINING.functions[optimizer](tf), TRAINING.answers[optimizer], within(1e-3))


def test_seeded_draws(graph):
    assert_agrees(DRAWS.functions["seeded"](tf), DRAWS.answers["seeded"], within(1e-4))
