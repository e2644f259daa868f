"""A SavedModel keeps every kind of custom gradient, also for a process without tf1compat."""

import pytest

import tf1compat
from tests.gradients.modes import entered
from tests.support.processes import run_module
from tf1compat._tf import tf

pytestmark = pytest.mark.tf2_only

LOAD = """
    import json, pathlib, sys, tensorflow as tf
    results = {}
    for path in pathlib.Path().glob("*.model"):
        model, x = tf.saved_model.load(str(path)), tf.constant([-1.0, 3.0])
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = model.f(x)
        grads = tape.gradient(y, [x, model.w], unconnected_gradients="zero")
        results[path.stem] = [tf.convert_to_tensor(value).numpy().tolist() for value in (y, *grads)]
    assert "tf1compat.gradients" not in sys.modules
    print(json.dumps(results))
"""


def seven(x, w):
    backward = tf1compat.Defun(tf.float32, tf.float32)(lambda x, grad: 7.0 * grad)
    return tf1compat.Defun(tf.float32, grad_func=backward)(lambda x: 2.0 * x)(x)


def python_gradient_with_a_variable(x, w):
    def backward(op, grad):
        return grad * op.outputs[0], 10.0 * tf.reduce_sum(grad) * op.inputs[1]

    return tf1compat.Defun(tf.float32, python_grad_func=backward)(lambda x: w * x)(x)


def no_gradient_of_its_own(x, w):
    return tf1compat.Defun(tf.float32)(lambda x: x * x)(x)


def straight_through(x, w):
    with tf1compat.gradient_override_map({"Sign": "Identity"}):
        return 3.0 * tf.sign(x)


def guided_relus(x, w):
    with tf1compat.gradient_override_map({"Relu": lambda op, grad: grad * (op.inputs[0] + op.outputs[0])}):
        return tf.nn.relu(tf.nn.relu(x))


def two_inputs(x, w):
    with tf1compat.gradient_override_map({"Mul": lambda op, grad: (5.0 * grad, tf.reduce_sum(grad))}):
        return x * w


def several_outputs(x, w):
    with tf1compat.gradient_override_map({"Split": lambda op, a, b: (None, tf.concat([b, a], 0))}):
        first, second = tf.split(x, 2)
    return first + 4.0 * second


def in_a_nested_function(x, w):
    return w * tf.function(seven)(x, w)


# The value, and the gradients for x = [-1, 3] and w = 2.
EXPECTED = {
    seven: [[-2, 6], [7, 7], 0],
    python_gradient_with_a_variable: [[-2, 6], [-2, 6], 40],
    no_gradient_of_its_own: [[1, 9], [-2, 6], 0],
    straight_through: [[-3, 3], [3, 3], 0],
    guided_relus: [[0, 3], [0, 36], 0],
    two_inputs: [[-2, 6], [5, 5], 2],
    several_outputs: [[11], [4, 1], 0],
    in_a_nested_function: [[-4, 12], [14, 14], 4],
}


def save(function, folder):
    model = tf.Module()
    model.w = tf.Variable(2.0)
    model.f = tf.function(lambda x: function(x, model.w), input_signature=[tf.TensorSpec([2])])
    tf.saved_model.save(model, str(folder / f"{function.__name__}.model"), model.f.get_concrete_function())


def test_stock_tensorflow_loads_each_kind_of_gradient(write, tmp_path):
    with entered("eager"):
        for function in EXPECTED:
            save(function, tmp_path)
    write("load.py", LOAD)
    results = run_module("load", cwd=tmp_path).answer
    for function, expected in EXPECTED.items():
        for actual, wanted in zip(results[function.__name__], expected):
            assert actual == pytest.approx(wanted), function.__name__
