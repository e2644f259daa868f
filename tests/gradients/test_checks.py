"""A gradient function that returns the wrong thing gets one clear error, whatever the idiom and the mode."""

import numpy as np
import pytest

import tf1compat
import tf1compat.v1 as tf
from tests.gradients.modes import assert_close, gradient
from tf1compat import GradientError, Tf1compatWarning
from tf1compat._tf import IS_TF1

X = np.array([1.0, -2.0], np.float32)


def by_override(backward, op_type="Square", forward=tf.square):
    def function(x):
        with tf1compat.gradient_override_map({op_type: backward}):
            return forward(x)

    return function


def by_defun(backward):
    return tf1compat.Defun(python_grad_func=backward)(lambda x: x * x)


def by_chain(backward):
    return tf1compat.with_gradient(backward)(tf.square)


def by_custom_gradient(backward):
    return tf.custom_gradient(lambda x: (x * x, lambda upstream: backward(None, upstream)))


@pytest.mark.parametrize("idiom", [by_override, by_defun, by_chain, by_custom_gradient])
@pytest.mark.parametrize(
    ("backward", "words"),
    [
        (lambda op, upstream: (upstream, upstream), "returned 2 values, but .* has 1 inputs"),
        (lambda op, upstream: X, "returned a ndarray for input 0"),
        (lambda op, upstream: tf.zeros([3]), r"returned shape \(3,\) for input 0"),
    ],
    ids=["number", "type", "shape"],
)
def test_a_wrong_result(mode, idiom, backward, words):
    if idiom is by_custom_gradient and mode == "eager" and IS_TF1:
        pytest.skip("an eager program of 1.15 keeps 1.15's leniency")
    with pytest.raises(GradientError, match=rf"test_checks\.py:\d+\) {words}"):
        gradient(mode, idiom(backward), X)


@pytest.mark.parametrize("idiom", [by_override, by_defun, by_chain])
def test_a_function_that_does_not_take_the_op(mode, idiom):
    with pytest.raises(GradientError, match="must take the op and one gradient for each of the 1 outputs"):
        gradient(mode, idiom(lambda upstream: upstream), X)


def test_an_error_inside_the_function_is_left_alone(mode):
    with pytest.raises(TypeError, match="has no len"):
        gradient(mode, by_override(lambda op, upstream: len(3)), X)


def test_what_1_x_let_pass_for_later_inputs(mode):
    tiled = by_override(lambda op, upstream: (upstream, upstream), "Tile", lambda x: tf.tile(x, [1]))
    if mode in ("eager", "tape_inside_function"):  # A graph checks the shape of every gradient itself.
        assert_close(gradient(mode, tiled, X), [1, 1])
    scaled = by_override(lambda op, upstream: (upstream, tf.zeros([], tf.float64)), "Mul", lambda x: x * 2.0)
    with pytest.warns(Tf1compatWarning, match="float64 for input 1"):
        assert_close(gradient(mode, scaled, X), [1, 1])


def test_the_command_shows_the_message_and_the_users_line(cli, write):
    source = """
        import tensorflow as tf
        tf.RegisterGradient("Pair")(lambda op, grad: grad)
        x = tf.constant(1.0)
        with tf.get_default_graph().gradient_override_map({"Mul": "Pair"}):
            y = x * x
        tf.gradients(y, x)
        """
    finished = cli("run", write("pair.py", source))
    assert finished.status == 1
    assert finished.stderr.count("  File ") == 1
    assert "pair.py:2) returned 1 values, but Mul has 2 inputs" in finished.stderr


def test_a_gradient_of_another_dtype_is_passed_on_as_in_1_15(sess):
    tf.RegisterGradient("ThreeTimesAsInteger")(lambda op, upstream: tf.cast(3 * upstream, tf.int32))
    x = tf.constant([1.5])
    with sess.graph.gradient_override_map({"Identity": "ThreeTimesAsInteger"}):
        y = tf.identity(x)
    with pytest.warns(Tf1compatWarning, match="returned int32"):
        assert sess.run(tf.gradients(y, x))[0].tolist() == [3]


def test_a_declared_function_is_found_by_its_name(sess):
    function = tf.python.framework.function
    declared = function.Declare("Tripled", [("x", tf.float32)], [("y", tf.float32)])
    function.Defun(tf.float32, func_name="Tripled")(lambda x: 3 * x)
    assert sess.run(declared(2.0)) == 6
