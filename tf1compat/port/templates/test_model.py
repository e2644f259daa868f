"""Checks the model against values that the old graph computed, which are in expected/. Run it with `pytest`.

It knows the model only by the names of its methods, their arguments and its variables.
"""

import json
import os
from pathlib import Path

# oneDNN rounds differently from the kernels that computed the expected values.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

import numpy as np
import pytest
import tensorflow as tf
from checkpoints import load_legacy_checkpoint, load_weights
from closeness import compare, is_floating, rtol_for, storage_noise
from model import Model

EXPECTED = Path(__file__).with_name("expected")
CASES = json.loads((EXPECTED / "cases.json").read_text("utf-8"))
ARRAYS = np.load(EXPECTED / "arrays.npz")
SEED = (1, 2)

# A GPU would otherwise multiply with fewer digits.
tf.config.experimental.enable_tensor_float_32_execution(False)

in_both_modes = pytest.mark.parametrize("run", [lambda function: function, tf.function], ids=["eager", "tf.function"])


def for_each(kind):
    return pytest.mark.parametrize("case", CASES[kind], ids=lambda case: case["method"])


@pytest.fixture
def model(monkeypatch):
    """The model with its weights. Its random numbers depend on their shape alone, as did the expected ones."""
    model = load_weights(Model())
    random, patch = tf.random, monkeypatch.setattr

    def seeded(draw):
        return lambda first, *arguments, seed=None, **options: draw(first, SEED, *arguments, **options)

    def dropout(x, rate, noise_shape=None, seed=None):
        noise = random.uniform(tf.shape(x) if noise_shape is None else noise_shape, dtype=x.dtype)
        return x * (1 / (1 - rate)) * tf.cast(noise >= rate, x.dtype)

    def categorical(logits, count, **options):
        return random.stateless_categorical(logits, count, SEED, **options)

    def candidates(labels, num_sampled, **_):
        return tf.range(num_sampled, dtype=tf.int64), tf.ones_like(labels, tf.float32), tf.ones([num_sampled])

    def sampled(loss):
        return lambda **given: loss(**{"sampled_values": candidates(**given), **given})

    for name in ("nce_loss", "sampled_softmax_loss"):
        patch(tf.nn, name, sampled(getattr(tf.nn, name)))
    for name in ("uniform", "log_uniform"):
        patch(random, f"{name}_candidate_sampler", candidates)
    for name in ("uniform", "normal", "truncated_normal"):
        patch(random, name, seeded(getattr(random, f"stateless_{name}")))
    patch(random, "categorical", categorical)
    patch(random, "shuffle", tf.identity)
    patch(tf.nn, "dropout", dropout)
    return model


def inputs_of(case):
    def load(key):
        return tuple(map(load, key)) if isinstance(key, list) else tf.constant(ARRAYS[key])

    return {name: load(key) for name, key in case["inputs"].items()}


def variables_of(model):
    return {variable.name[:-2]: variable for variable in model.variables}


def assert_close(label, actual, expected, rtol, noise):
    """closeness.py states the rule. `rtol` is for floating values, unless their dtype needs a larger one."""
    actual = np.asarray(tf.convert_to_tensor(actual))
    if is_floating(expected):
        comparison = compare(actual, expected, max(rtol, rtol_for(expected)), noise=noise)
    else:
        comparison = compare(actual.astype(expected.dtype), expected)
    assert comparison.agrees, f"{label}: {comparison.describe()}"


def assert_outputs(case, result):
    outputs = [] if result is None else tf.nest.flatten(result)
    assert len(outputs) == len(case["outputs"]), f"{case['method']} returns another number of values"
    for index, (actual, (key, noise)) in enumerate(zip(outputs, case["outputs"])):
        assert_close(f"result {index} of {case['method']}", actual, ARRAYS[key], 1e-4, noise)


def test_weights_are_the_old_ones(model):
    old = Model()
    assert load_legacy_checkpoint(old, EXPECTED / "legacy_weights") == []
    for name, variable in variables_of(old).items():
        np.testing.assert_array_equal(variables_of(model)[name].numpy(), variable.numpy(), name)


@in_both_modes
@for_each("outputs")
def test_outputs(model, case, run):
    assert_outputs(case, run(getattr(model, case["method"]))(**inputs_of(case)))


@in_both_modes
@for_each("gradients")
def test_gradients(model, case, run):
    """Of a fixed weighted sum of the method's results, with respect to the variables and the inputs."""

    def gradients(inputs):
        sources = {"variables": variables_of(model), "inputs": inputs}
        sources = {kind: {name: sources[kind][name] for name in case["of"][kind]} for kind in sources}
        with tf.GradientTape() as tape:
            tape.watch(sources)
            outputs = [it for it in tf.nest.flatten(getattr(model, case["method"])(**inputs)) if it.dtype.is_floating]
            weights = [1 - tf.cast(tf.range(tf.size(it)) % 7, it.dtype) / 4 for it in outputs]
            totals = [tf.reduce_sum(tf.reshape(it, [-1]) * weight) for it, weight in zip(outputs, weights)]
        return tape.gradient(totals, sources, unconnected_gradients="zero")

    for kind, actual in run(gradients)(inputs_of(case)).items():
        for name, (key, noise) in case["of"][kind].items():
            assert_close(f"the gradient for {name}", actual[name], ARRAYS[key], 1e-3, noise)


@in_both_modes
@for_each("training")
def test_training(model, case, run):
    """The noise in it is measured: it is what rounding the weights otherwise did to the old graph's results."""
    before = {name: variable.numpy() for name, variable in variables_of(model).items()}
    methods = {call["method"]: run(getattr(model, call["method"])) for call in case["calls"]}
    for call in case["calls"]:
        assert_outputs(call, methods[call["method"]](**inputs_of(call)))
    for name, (key, noise) in case["changes"].items():
        after = variables_of(model)[name].numpy()
        assert_close(f"the change in {name}", after - before[name], ARRAYS[key], 1e-3, noise + storage_noise(after))
