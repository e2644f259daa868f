"""Planted faults: each is caught, under the right claim, at the right op and line."""

import threading

import numpy as np
import pytest

import tf1compat
import tf1compat.v1 as tf
from tests.verify.support import agreed, next_line, numbers, races, steps, text, train, verify
from tf1compat.graph.rules import RULES
from tf1compat.verify.report import Verdict


def differences(report):
    assert (report.verdict, report.exit_status) == ("differ", 1), text(report)
    return {
        (it.claim, it.subject, it.differs_in, it.first_op.name, it.first_op.location.line)
        for it in report.having(Verdict.DIFFER)
        if it.first_op.location.file == __file__
    }


def only_in_eager(wrong, right):
    return lambda op, gradient: (wrong if tf.executing_eagerly() else right)(op, gradient)


def two_layers(middle):
    """Only `early` lies behind the middle op."""
    early, late = tf.Variable(numbers(3), name="early"), tf.Variable(numbers(3) * 2, name="late")
    return train(tf.reduce_sum(tf.sin(middle(early * early) + late)))


@pytest.mark.parametrize(
    ("wrong", "error"),
    [(lambda op, gradient: None, 1.0), (lambda op, gradient: gradient * 1.01, 0.01)],
    ids=["lost override", "one percent off"],
)
def test_a_wrong_gradient(wrong, error):
    def middle(x):
        with tf1compat.gradient_override_map({"Round": only_in_eager(wrong, lambda op, gradient: gradient)}):
            return tf.round(x, name="rounded")

    line = next_line() - 3
    report, _ = verify(lambda: two_layers(middle))
    assert differences(report) == {("gradients", "early", "gradient", "rounded", line)}
    assert report.having(Verdict.DIFFER)[0].error == pytest.approx(error, rel=1e-3)
    assert agreed(report) == (1, 1, 2)
    assert f"the gradient of rounded (Round), made at {__file__[1:]}:{line}" in text(report)


def test_a_small_gradient_beside_a_large_one():
    def middle(x):
        rule = only_in_eager(lambda op, gradient: gradient * 1.01e-4, lambda op, gradient: gradient * 1e-4)
        with tf1compat.gradient_override_map({"Tanh": rule}):
            return tf.tanh(x)

    report, _ = verify(lambda: two_layers(middle))
    assert [it[:2] for it in differences(report)] == [("gradients", "early")]


def test_the_gradients_of_two_variables_swapped():
    def function():
        a, b = tf.Variable(numbers(3), name="a"), tf.Variable(numbers(3) + 1, name="b")
        rule = only_in_eager(lambda op, g: [g * x for x in op.inputs], lambda op, g: [g * x for x in op.inputs[::-1]])
        with tf1compat.gradient_override_map({"Mul": rule}):
            product = tf.multiply(a, b, name="product")
        return train(tf.reduce_sum(tf.sin(product)))

    line = next_line() - 4
    assert differences(verify(function)[0]) == {("gradients", name, "gradient", "product", line) for name in "ab"}


def test_a_wrong_gradient_in_a_loop():
    def body(i, y):
        rule = only_in_eager(lambda op, gradient: gradient * 2, lambda op, gradient: gradient)
        with tf1compat.gradient_override_map({"Cos": rule}):
            return i + 1, tf.tanh(tf.cos(y * y, name="inner"))

    line = next_line() - 3
    report, _ = verify(lambda: two_layers(lambda x: tf.while_loop(lambda i, y: i < 3, body, [0, x])[1]))
    assert differences(report) == {("gradients", "early", "gradient", "while/inner", line)}


def test_a_wrong_gradient_on_its_way_into_a_py_func():
    """The py_func's recorded result is right whatever the tape passes it."""

    def middle(x):
        y = tf1compat.py_func(np.sin, [x], tf.float32, grad=lambda x, gradient: np.cos(x) * gradient)
        rule = only_in_eager(lambda op, gradient: gradient * 2, lambda op, gradient: gradient)
        with tf1compat.gradient_override_map({"Cos": rule}):
            return tf.cos(y, name="after")

    report, _ = verify(lambda: two_layers(middle))
    assert [it[2:4] for it in differences(report)] == [("gradient", "after")]


@pytest.mark.parametrize("in_loop", [False, True])
def test_a_wrong_forward_op(monkeypatch, in_loop):
    monkeypatch.setitem(RULES, "Erf", lambda node, inputs: [tf.tanh(inputs[0])])

    def step(x):
        return tf.cos(tf.erf(x, name="wrong") * 2)

    line = next_line() - 3
    report, _ = verify(lambda: two_layers((lambda x: tf.map_fn(step, x)) if in_loop else step))
    name = "map/while/wrong" if in_loop else "wrong"
    subjects = [("forward", "Sum:0"), ("gradients", "early"), ("gradients", "late")]
    assert differences(report) == {(*subject, "output", name, line) for subject in subjects}


def test_a_wrong_update_is_seen_although_the_step_is_tiny(monkeypatch):
    monkeypatch.setattr("tf1compat.graph.kernels._RESOURCE_FORMS", {"AssignAdd": "AssignSubVariableOp"})
    line = next_line()
    report, _ = verify(lambda: steps(tf.assign_add(tf.Variable(100.0, name="v"), 0.001, name="step").op))
    assert differences(report) == {("updates", "v", "output", "step", line)}


def race():
    v = tf.Variable(1.0, name="v")
    return steps([tf.square(v, name="reader"), tf.assign_add(v, 1.0, name="writer").op])


def test_a_race_is_reported_with_both_ops_and_is_no_difference():
    report, _ = verify(race)
    ((variable, reader, writer),) = races(report)
    line = race.__code__.co_firstlineno + 2
    assert (variable, reader.name, writer.name) == ("v", "reader", "writer")
    assert reader.location == writer.location == (__file__, line)
    assert report.exit_status == 0
    report.races_fail = True
    assert (report.verdict, report.exit_status) == ("race", 1)


def test_a_race_that_the_write_wins():
    def function():
        v = tf.Variable(1.0, name="v")
        pause = tf.py_func(lambda: threading.Event().wait(0.2), [], tf.bool)
        return steps([tf.multiply(v, 1 + tf.to_float(pause), "late"), tf.assign_add(v, 1.0).op], count=1)

    report, (results, _) = verify(function)
    assert results[0][0] == 2
    assert [it.subject for it in report.having(Verdict.RACE, Verdict.DIFFER)] == ["late:0"]
    assert report.verdict == "agree"


@pytest.mark.parametrize("is_resource", [False, True])
def test_fetching_a_variable_beside_its_update_is_a_race(is_resource):
    def function():
        v = tf.Variable(1.0, name="v", use_resource=is_resource)
        return steps([v, tf.assign_add(v, 1.0).op])

    assert {it.variable for it in races(verify(function)[0])} == {"v"}


@pytest.mark.parametrize(("parallel_iterations", "count"), [(1, 0), (10, 1)])
def test_a_race_between_iterations(parallel_iterations, count):
    def function():
        v = tf.Variable(1.0)

        def body(i, total):
            with tf.control_dependencies([tf.assign_add(v, 1.0)]):
                return i + 1, total + tf.square(v)

        return steps(tf.while_loop(lambda i, _: i < 3, body, [0, 0.0], parallel_iterations=parallel_iterations))

    report, _ = verify(function)
    assert (report.verdict, len(races(report))) == ("agree", count), text(report)


def test_a_write_from_another_thread_is_a_race():
    def function():
        v = tf.Variable(1.0, name="v")
        step = tf.assign_add(v, 1.0)
        with tf.Session(config=tf.ConfigProto(use_per_session_threads=True, inter_op_parallelism_threads=3)) as session:
            meddle = tf.py_func(lambda: session.run(step) * np.float32(0), [], tf.float32)
            session.run(v.initializer)
            return session.run(tf.add(v, meddle, "sum"))

    report, result = verify(function)
    assert result == 2
    assert [it.subject for it in report.having(Verdict.RACE, Verdict.DIFFER)] == ["sum:0"]
    assert "written by another thread" in text(report)
