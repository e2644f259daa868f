"""`.eval()` and `Session.run` in a gradient function."""

import numpy as np
import pytest

import tf1compat.v1 as tf
from tests.gradients.modes import assert_close, derivatives, entered
from tf1compat import GradientError, KnownDifferenceWarning, gradient_override_map, versions

X = np.array([1.0, -2.0], np.float32)


def by_eval(op, upstream):
    return tf.constant(3 * op.inputs[0].eval() ** 2 * upstream.eval())


def cube(x, gradient=by_eval):
    with gradient_override_map({"PyFunc": gradient}):
        return tf.py_func(lambda a: a * a * a, [x], tf.float32)


def slope(x, gradient=by_eval):
    return tf.gradients(cube(x, gradient), x)[0]


def test_constants_are_evaluated_at_once(sess):
    gradient = slope(tf.constant(X))
    assert gradient.op.type == "Const"
    assert_close(gradient.eval(), 3 * X**2)


def test_the_width_of_a_numpy_result_does_not_matter(sess):
    gradient = slope(tf.constant(X), lambda op, upstream: tf.constant(upstream.eval() * np.log(2.0)))
    assert gradient.dtype == tf.float32
    assert_close(gradient.eval(), [np.log(2.0)] * 2)


def test_a_feed_dict_is_honoured(sess):
    x = tf.placeholder(tf.float32)
    gradient = slope(x, lambda op, upstream: upstream * sess.run(2 * op.inputs[0], {x: X}))
    assert_close(gradient.eval({x: 0 * X}), 2 * X)


@pytest.mark.parametrize("has_session", [True, False])
def test_a_placeholder_is_read_on_each_run(graph, has_session):
    x = tf.placeholder(tf.float32, [None])
    with tf.Session() if has_session else graph.as_default():
        gradient = slope(x)
    with tf.Session():
        for value in (X, np.arange(3.0)):
            assert_close(gradient.eval({x: value}), 3 * value**2)


def test_an_optimizer_gets_fresh_values(sess):
    weight = tf.Variable(1.0)
    step = tf.train.GradientDescentOptimizer(0.1).minimize(cube(weight))
    sess.run(weight.initializer)
    step.run()
    step.run()
    assert_close(weight.eval(), 0.7 - 0.1 * 3 * 0.7**2)


@pytest.mark.parametrize(("version", "at"), [("1.4", X), ("1.15", 2 * X)])
def test_an_initialised_variable_is_frozen_only_where_it_was(sess, version, at):
    x = tf.Variable(X)
    sess.run(x.initializer)
    with versions.emulating(version), pytest.warns(KnownDifferenceWarning, match="can change") as caught:
        gradient = slope(x)
    assert __file__ in [it.filename for it in caught]
    sess.run(x.assign(2 * X))
    assert_close(gradient.eval(), 3 * at**2)


@pytest.mark.parametrize("use_resource", [False, True])
def test_tensors_that_the_function_closes_over(sess, use_resource):
    x, scale = tf.placeholder(tf.float32), tf.placeholder(tf.float32)

    class Holder:
        def __init__(self):
            self.shift = tf.Variable(10.0, use_resource=use_resource)

        def shifted(self, value):
            return value + self.shift + self.shift.eval()

        def gradient(self, op, upstream):
            inputs, dy = sess.run([op.inputs[0], upstream])
            return self.shifted((scale * inputs).eval() * dy * scale)

    gradient = slope(x, Holder().gradient)
    sess.run(tf.global_variables_initializer())
    assert_close(gradient.eval({x: X, scale: 3.0}), 9 * X + 20)


def test_a_tensor_that_cannot_be_foreseen(sess):
    x = tf.placeholder(tf.float32)
    hidden = [2 * x]
    gradient = slope(x, lambda op, upstream: upstream.eval() * hidden[0])
    with pytest.raises(tf.errors.OpError, match="cannot be foreseen"):
        gradient.eval({x: X})


def test_a_session_of_its_own(graph):
    def gradient(op, upstream):
        with tf.Session() as own:
            return tf.constant(own.run(op.inputs[0]) * 7)

    x = tf.placeholder(tf.float32)
    assert_close(tf.Session().run(slope(x, gradient), {x: X}), 7 * X)


def test_an_unrelated_graph(mode):
    def gradient(op, upstream):
        with tf.Graph().as_default(), tf.Session() as own:
            seven = own.run(tf.constant(3.0) + 4.0)
        return seven * upstream

    with entered(mode):
        assert_close(derivatives(mode, lambda x: cube(x, gradient), X)[1], [7, 7])


def test_a_queue_is_not_waited_on(sess):
    queue = tf.FIFOQueue(1, tf.float32)
    gradient = slope(queue.dequeue())
    queue.enqueue(X).run()
    assert_close(gradient.eval(), 3 * X**2)


def test_inside_a_loop_and_a_branch(sess):
    x = tf.constant(1.1)
    looped = tf.while_loop(lambda i, a: i < 2, lambda i, a: (i + 1, tf.reshape(cube(a), [])), [0, x])[1]
    branched = tf.cond(x > 0, lambda: cube(x), lambda: cube(-x))
    assert_close(sess.run([tf.gradients(y, x)[0] for y in (looped, branched)]), [9 * 1.1**8, 3 * 1.1**2])


def test_an_except_clause_does_not_swallow_the_deferral(sess):
    def careful(op, upstream):
        try:
            return by_eval(op, upstream)
        except Exception:
            return upstream

    x = tf.placeholder(tf.float32)
    assert_close(slope(x, careful).eval({x: X}), 3 * X**2)


def test_a_deferred_gradient_refuses_a_second_derivative(sess):
    x = tf.placeholder(tf.float32)
    with pytest.raises(GradientError, match="no second derivative"):
        tf.gradients(slope(x), x)
