import numpy as np
import pytest
from tf1compat.v1.python.framework import function
from tf1compat.v1.python.ops import functional_ops

import tf1compat.v1 as tf
from tests.gradients.modes import assert_close, derivatives, entered, gradient
from tf1compat import Defun, GradientError, IneffectiveOverrideWarning, KnownDifferenceWarning, gradient_override_map

X = np.array([1.0, -2.0], np.float32)
F32 = tf.float32


def test_its_three_names(eagerly):
    assert tf.function.Defun is function.Defun is Defun
    assert_close(tf.function(lambda x: x + 1)(X), X + 1)
    assert_close(tf.function(autograph=False)(lambda x: x + 1)(X), X + 1)


def test_keyword_types_go_by_name(sess):
    repeat = Defun(times=tf.int32, x=F32)(lambda x, times: tf.tile(x, [times]))
    assert_close(repeat(X, 2).eval(), [*X, *X])


def test_inferred_types_and_any_number_of_arguments(sess):
    total = Defun(func_name="Total")(lambda *terms: tf.add_n(terms))
    assert sess.run([total(1, 2, 3), total(0.5, 0.25)]) == [6, 0.75]


def test_no_arguments(mode):
    with entered(mode):
        assert_close(derivatives(mode, lambda x: x * Defun()(lambda: tf.constant(3.0))(), X)[1], [3, 3])


def test_options_and_the_function_object(sess):
    double = Defun(F32, func_name="Double", out_names=["twice"], noinline=True)(lambda x: 2.0 * x)
    y = double(X, name="call")
    assert (y.op.name, y.op.type, double.definition.signature.output_arg[0].name) == ("call", "Double", "twice")
    assert_close(sess.run(functional_ops.If(True, [X], double, double)), [2 * X])


def test_shapes_come_from_shape_func_alone_in_a_session(graph):
    assert Defun(F32)(lambda x: x)(X).shape.ndims is None
    assert Defun(F32, shape_func=lambda op: [op.inputs[0].shape])(lambda x: x)(X).shape.as_list() == [2]


def test_shapes_are_known_in_tf_function(eagerly):
    weights = tf.Variable(np.ones((2, 5), np.float32))
    traced = tf.function(lambda x: Defun(F32)(lambda a: tf.matmul(a, weights))(x))
    assert traced.get_concrete_function(tf.TensorSpec([None, 2])).structured_outputs.shape.as_list() == [None, 5]


def test_defined_after_the_session_has_run(sess):
    x = tf.Variable(X)
    sess.run(x.initializer)
    y = Defun(F32, grad_func=Defun(F32, F32)(lambda a, dy: 7.0 * dy))(lambda a: a * a)(x)
    assert_close(sess.run([y, *tf.gradients(y, x)]), [X * X, [7, 7]])


def test_get_variable_in_the_body(sess):
    @Defun(F32)
    def scaled(x):
        return x * tf.get_variable("scale", initializer=3.0)

    y = scaled(X) + scaled(X)
    (scale,) = tf.trainable_variables()
    sess.run(scale.initializer)
    assert_close(tf.gradients(y, scale)[0].eval(), 2 * X.sum())


def test_equal_bodies_keep_their_own_gradients(mode):
    def both(x):
        return sum(Defun(F32, python_grad_func=lambda op, dy, k=k: k * dy)(lambda a: a)(x) for k in (2.0, 5.0))

    assert_close(gradient(mode, both, X), [7, 7])


def test_tf_gradients_inside_a_grad_func(mode):
    backward = Defun(F32, F32)(lambda x, dy: tf.gradients(tf.tanh(x), x, dy)[0])
    assert_close(gradient(mode, Defun(F32, grad_func=backward)(lambda x: tf.sign(x)), X), 1 - np.tanh(X) ** 2)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (lambda x: tf.raw_ops.AddV2(x=x, y=x), [2, 2]),
        (lambda x: tf.where_v2(x > 0, x, 3.0 * x), [1, 3]),
        (lambda x: tf.cumsum(x), [2, 1]),
        (lambda x: tf.gather(x, [0, 0]), [2, 0]),
        (lambda x: tf.stop_gradient(x), [0, 0]),
        (lambda x: x, [1, 1]),
        (lambda x: tf.cond(x[0] > 0, lambda: 4.0 * x, lambda: x), [4, 4]),
    ],
)
def test_any_op_in_the_body_is_differentiated(mode, body, expected):
    assert_close(gradient(mode, Defun(F32)(body), X), expected)


def test_inside_a_loop(mode):
    square = Defun(F32)(lambda a: a * a)

    def fourth_power(x):
        return tf.while_loop(lambda i, a: i < 2, lambda i, a: (i + 1, tf.reshape(square(a), [2])), [0, x])[1]

    assert_close(gradient(mode, fourth_power, X), 4 * X**3)


def test_an_imported_graph(sess):
    with tf.Graph().as_default() as saved:
        sevenfold = Defun(F32, grad_func=Defun(F32, F32)(lambda a, dy: 7.0 * dy))(lambda a: a)
        Defun(F32)(lambda a: tf.cumsum(sevenfold(a)))(tf.placeholder(F32, name="x"), name="y")
    x = tf.constant(X)
    (y,) = tf.import_graph_def(saved.as_graph_def(), {"x": x}, ["y:0"])
    assert_close(tf.gradients(y, x)[0].eval(), [14, 7])


def overridden(x):
    with gradient_override_map({"Square": "Identity"}):
        return tf.square(x)


@pytest.mark.parametrize("inner", [overridden, Defun(F32, python_grad_func=lambda op, dy: dy)(lambda a: a * a)])
def test_python_gradients_in_a_body_are_ignored_as_they_were(mode, inner):
    with pytest.warns(IneffectiveOverrideWarning, match="ignored inside the body"):
        assert_close(gradient(mode, Defun(F32)(lambda x: inner(x)), X), 2 * X)


def test_a_detour_through_integers_is_reported():
    """1.15 gives ones here."""
    with pytest.warns(KnownDifferenceWarning, match="integers and back"):
        assert_close(gradient("session", Defun(F32)(lambda x: tf.to_float(tf.to_int32(x))), X), [0, 0])
    assert_close(gradient("session", Defun(F32)(lambda x: tf.gather(x, tf.to_int32(x[0]))), X), [0, 1])


def test_a_captured_eager_tensor_is_not_remembered(eagerly):
    scaled = Defun(F32)(lambda x: x * scale)
    for value in (2.0, 3.0):
        scale = tf.constant(value)
        assert_close(scaled(X), value * X)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Defun(F32, y=F32), "by position or by name"),
        (lambda: Defun(z=F32)(lambda x: x), r"types for \['z'\]"),
        (lambda: Defun(F32)(lambda x, y: x), "1 input types"),
        (lambda: Defun(F32, F32)(lambda x: x), "2 input types"),
        (lambda: Defun(F32)(lambda x=1: x), "defaults"),
        (lambda: Defun(F32)(3), "needs a function"),
        (lambda: Defun(F32)(lambda x: x)(X, X), "takes 1 arguments"),
        (lambda: Defun(F32, grad_func=abs, python_grad_func=abs), "defined twice"),
    ],
)
def test_a_bad_definition(graph, make, words):
    with pytest.raises(ValueError, match=words):
        make()


@pytest.mark.parametrize(
    "backward",
    [Defun(F32)(lambda x: x), Defun(F32, F32)(lambda x, dy: (x, dy)), Defun()(lambda x, dy: tf.to_double(dy))],
)
def test_a_grad_func_that_does_not_fit(mode, backward):
    with pytest.raises(GradientError, match=r"needs \(float32, float32\) to \(float32\)"):
        gradient(mode, Defun(F32, grad_func=backward)(lambda x: x), X)
