"""Nothing happens twice, and whatever is left out is said."""

import itertools
import types

import numpy as np
import pytest

import tf1compat
import tf1compat.v1 as tf
from tests.verify.support import agreed, numbers, run, skipped, steps, text, train, verify
from tf1compat.errors import StopProgram
from tf1compat.graph.rules import RULES


def test_py_funcs_and_prints_run_once_for_each_call(capfd):
    calls = []

    def forward(x):
        calls.append("forward")
        return np.sin(x)

    def backward(x, gradient):
        calls.append("backward")
        return np.cos(x) * gradient

    def function():
        x = tf.Print(tf.Variable(numbers(3)) ** 2, [], "printed by the graph")
        return train(tf.reduce_sum(tf1compat.py_func(forward, [x], tf.float32, grad=backward) ** 2))

    report, _ = verify(function)
    assert (agreed(report), skipped(report)) == ((2, 1, 1), [])
    assert calls == ["forward", "backward"] * 3
    assert capfd.readouterr().err.count("printed by the graph") == 3


@pytest.mark.parametrize("idiom", ["Defun", "function"])
@pytest.mark.parametrize("effect", ["draw", "py_func"])
def test_effects_inside_a_function_come_from_the_real_run(idiom, effect):
    def function():
        calls = itertools.count(1)

        def count():
            return np.float32(next(calls))

        def body(x):
            return tf.sin(x * (tf.random_uniform([3], seed=1) if effect == "draw" else tf.py_func(count, [], x.dtype)))

        noisy = tf.function.Defun(tf.float32)(body) if idiom == "Defun" else tf.function(body, autograph=False)
        y = noisy(tf.constant([1.0, 2.0, 3.0]))
        z = tf.cond(y[0] < 9, lambda: noisy(y), lambda: noisy(-y))
        return train(tf.reduce_sum((z * tf.Variable(2.0)) ** 2)), next(calls)

    report, results = verify(function)
    assert (report.verdict, agreed(report), skipped(report)) == ("agree", (1, 1, 1), []), text(report)
    np.testing.assert_equal(results, run(function))


def test_the_gradient_of_a_function_with_effects_is_replayed_and_said_to_be():
    def function():
        noisy = tf.function.Defun(tf.float32, func_name="noisy")(lambda x: x * x * tf.random_uniform([3]))
        return train(tf.reduce_sum(noisy(tf.Variable(numbers(3))) ** 2))

    report, _ = verify(function)
    assert (report.verdict, agreed(report)) == ("agree", (1, 1, 1)), text(report)
    assert [what for what, _ in skipped(report)] == ["the gradient of noisy (Defun)"]


def test_a_seeded_draw_in_a_function_that_is_not_inlined_is_left_alone():
    def function():
        noisy = tf.function.Defun(tf.float32, noinline=True)(lambda x: x * tf.random_uniform([3], seed=1))
        return steps(noisy(2.0) + 1, count=4)

    report, results = verify(function)
    assert (report.verdict, [what for what, _ in skipped(report)]) == ("nothing checked", ["the whole run"])
    np.testing.assert_equal(results, run(function))


def test_a_saver_writes_once_and_is_not_replayed(tmp_path):
    def function():
        v = tf.Variable(1.0)
        saver, step = tf.train.Saver(), tf.assign_add(v, 1.0)
        with tf.Session() as session:
            session.run(v.initializer)
            path = saver.save(session, str(tmp_path / "model"))
            session.run(step)
            saver.restore(session, path)
            return session.run(v)

    report, value = verify(function)
    assert value == 1
    assert [run.fetches for run in report.runs if run.checked] == [["AssignAdd:0"]]


class Spy:
    def gradient(self, op, gradient):
        self.last = gradient
        return gradient


def test_a_gradient_function_is_called_eagerly_and_the_script_cannot_tell(capsys):
    spy, kept, count, modes = Spy(), [], 0, types.SimpleNamespace(seen=[])

    def rule(op, gradient):
        nonlocal count
        count += 1
        kept.append(gradient)
        modes.seen.append(tf.executing_eagerly())  # Not the script's own class, so this is not put back.
        print("in the gradient function")
        tf.add_to_collection("gradients", gradient)
        return spy.gradient(op, gradient)

    def function():
        with tf1compat.gradient_override_map({"Round": rule}):
            train(tf.reduce_sum(tf.round(tf.Variable(numbers(3)) * 3) ** 2))
        return tf.get_collection("gradients")

    _, collected = verify(function)
    assert modes.seen == [False, True, True]
    assert count == len(kept) == len(collected) == 1
    assert spy.last is kept[0]
    assert capsys.readouterr().out == "in the gradient function\n"


def test_a_gradient_function_that_draws_from_numpy_is_replayed():
    def function():
        np.random.seed(0)
        with tf1compat.gradient_override_map({"Sin": lambda op, gradient: gradient * np.random.rand()}):
            train(tf.reduce_sum(tf.sin(tf.Variable(numbers(3)) * 3) ** 2))
        return np.random.rand()

    report, drawn = verify(function)
    assert (report.verdict, drawn) == ("agree", np.random.RandomState(0).rand(2)[1])
    assert "it draws random numbers in Python" in text(report)


def test_no_op_is_added_even_by_a_gradient_function_that_names_the_graph():
    def function():
        graph = tf.get_default_graph()

        def rule(op, gradient):
            with graph.as_default():
                return gradient * tf.constant(2.0)

        with tf1compat.gradient_override_map({"Sin": rule}):
            (gradient,) = tf.gradients(tf.sin(tf.constant([1.0]) * 3), graph.get_tensor_by_name("Const:0"))
        names = [op.name for op in graph.get_operations()]
        with tf.Session() as session:
            session.run(gradient)
        return names == [op.name for op in graph.get_operations()]

    report, is_unchanged = verify(function)
    assert (report.verdict, is_unchanged) == ("agree", True)


def test_an_error_reaches_the_script_as_it_is():
    def function():
        item = tf.data.Dataset.range(1).make_one_shot_iterator().get_next() * 2
        with tf.Session() as session:
            session.run(item)
            with pytest.raises(tf.errors.OutOfRangeError):
                session.run(item)
            with pytest.raises(TypeError, match="None"):
                session.run([item, None])

    report, _ = verify(function)
    assert [(run.calls, run.checked) for run in report.runs] == [(2, 1)]


def test_an_op_that_cannot_run_eagerly_costs_only_the_values_that_need_it(monkeypatch):
    monkeypatch.setitem(RULES, "Erf", lambda *_: 1 / 0)
    report, _ = verify(lambda: steps([tf.erf(tf.sin(0.5)) * 2, tf.cos(0.5)]))
    assert agreed(report) == (1, 0, 0)
    assert skipped(report) == [("forward: mul:0", "Erf (Erf) cannot run eagerly: division by zero")]


def test_an_imported_backward_graph_is_replayed_and_said_to_be():
    with tf.Graph().as_default():
        w = tf.Variable(numbers(3, 2), use_resource=False)
        loss = tf.reduce_sum(tf.scan(lambda total, row: tf.sin(total * row), w))
        tf.train.GradientDescentOptimizer(0.1).minimize(loss, name="step")
        saved = tf.train.export_meta_graph()

    def function():
        tf.train.import_meta_graph(saved)
        return steps("step")

    report, _ = verify(function)
    assert agreed(report) == (0, 0, 1)
    assert [what for what, _ in skipped(report)] == ["the gradients under gradients/"]


def test_partial_runs_and_signatures_past_the_limit_are_said_to_be_skipped():
    def function():
        x = tf.placeholder(tf.float32)
        y = x * 2
        with tf.Session() as session:
            session.partial_run(session.partial_run_setup(y, x), y, {x: 1})
            return [session.run(y + step, {x: 1}) for step in range(4)]

    report, results = verify(function, signatures=2)
    assert (results, agreed(report)) == ([2, 3, 4, 5], (2, 0, 0))
    assert [what for what, _ in skipped(report)] == [
        "the runs made by Session.partial_run",
        "every run signature after the first 2",
    ]


def test_stopping_waits_for_the_first_gradient_but_not_for_the_end():
    done = []

    def function():
        loss = tf.square(tf.Variable(1.0))
        step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
        with tf.Session() as session, pytest.raises(StopProgram):
            session.run(tf.global_variables_initializer())
            done.extend(session.run(fetch) for fetch in [loss] * 30 + [step] * 30)

    report, _ = verify(function, stop=True)
    assert (report.was_stopped, len(done), agreed(report)) == (True, 30 + 2 + 10, (1, 1, 1))


def test_custom_gradients_are_listed_with_what_losing_them_would_do():
    def function():
        x = tf.constant([1.0, 2.0])
        with tf1compat.gradient_override_map({"Square": lambda op, gradient: gradient * op.inputs[0] * 8}):
            scaled = tf.square(x)
        with tf1compat.gradient_override_map({"Square": "Identity"}):
            tf.square(x)
        z = tf.constant(3.0)
        with tf1compat.gradient_override_map({"Round": "Identity"}):
            rounded = tf.round(z)
        return steps(tf.gradients([scaled, rounded], [x, z]), count=1)

    scaled, unused, rounded = verify(function)[0].custom_gradients.values()
    first = function.__code__.co_firstlineno
    assert (scaled.location, scaled.defined_at) == ((__file__, first + 3), (__file__, first + 2))
    assert (scaled.shift, scaled.shifted) == (pytest.approx(1 - 2 / 8), "Const:0")
    assert (unused.location.line, unused.is_checked) == (first + 5, False)
    assert rounded.if_lost == "the gradient for Const_1:0 would be None"


@pytest.mark.parametrize(
    "wrap",
    [
        tf1compat.with_gradient(lambda op, gradient: gradient * 8),
        lambda function: tf1compat.change_gradient(function, lambda standard, upstream: standard + upstream * 6),
    ],
    ids=["with_gradient", "change_gradient"],
)
def test_a_port_that_lost_the_gradient_of_a_chain_would_get_that_of_its_ops(wrap):
    def function():
        x = tf.constant([1.0, 2.0])
        return steps(tf.gradients(wrap(lambda x: x * 2)(x), x), count=1)

    report, _ = verify(function)
    (entry,) = report.custom_gradients.values()
    assert (report.verdict, entry.replayed_because, entry.shift) == ("agree", None, pytest.approx(1 - 2 / 8))
