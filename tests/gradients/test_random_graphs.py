"""Random small graphs under random, nested overrides give the same gradients eagerly as in a session."""

import contextlib
import random

import numpy as np
import pytest

import tf1compat.v1 as tf
from tests.gradients.modes import MODES, assert_close, derivatives, entered
from tf1compat import standard_gradient

OPS = {
    "Tanh": lambda a, b: tf.tanh(a),
    "Relu": lambda a, b: tf.nn.relu(a),
    "Sin": lambda a, b: tf.sin(a),
    "Identity": lambda a, b: tf.identity(a),
    "Softmax": lambda a, b: tf.nn.softmax(a),
    "Add": tf.add,
    "Mul": tf.multiply,
    "Sub": tf.subtract,
    "MatMul": lambda a, b: tf.matmul(a, b, transpose_b=True),
}
GRADIENTS = {
    "RandomThrough": lambda op, dy: [dy for _ in op.inputs],
    "RandomByInputs": lambda op, dy: [dy * tf.cos(it) * (index + 2) for index, it in enumerate(op.inputs)],
    "RandomByOutput": lambda op, dy: [dy * tf.sin(op.outputs[0]) for _ in op.inputs],
    "RandomFirstOnly": lambda op, dy: [3.0 * dy, None][: len(op.inputs)],
    "RandomReversed": lambda op, dy: standard_gradient(op, -dy),
}
for name, function in GRADIENTS.items():
    tf.RegisterGradient(name)(function)


def random_function(seed, with_overrides=True):
    def function(*inputs):
        draw, values = random.Random(seed), list(inputs)

        def block(depth):
            steps = draw.choices(sorted(OPS), k=3)
            chosen = {op_type: draw.choice(sorted(GRADIENTS)) for op_type in (steps[0], draw.choice(sorted(OPS)))}
            with tf.get_default_graph().gradient_override_map(chosen) if with_overrides else contextlib.nullcontext():
                for op_type in steps:
                    values.append(OPS[op_type](values[-1], draw.choice(values)))
                    if depth < 2 and draw.random() < 0.3:
                        block(depth + 1)
            values.append(tf.tanh(values[-1] + draw.choice(values)))

        block(0)
        return sum(values[1:], values[0])

    return function


@pytest.mark.parametrize("seed", range(20))
def test_all_modes_agree(seed):
    inputs = np.random.RandomState(seed).uniform(-1, 1, (2, 2, 2))

    def results(mode, with_overrides=True):
        with entered(mode):
            return derivatives(mode, random_function(seed, with_overrides), *inputs)

    expected = results("session")
    for mode in MODES[1:]:
        assert_close(results(mode), expected)
    assert not np.allclose(results("eager", with_overrides=False), expected)
