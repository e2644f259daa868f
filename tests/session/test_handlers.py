"""The one patch of `Session.run`: the order of its handlers, and what a command that watches it gets to see."""

import numpy as np
import pytest

import tf1compat.v1 as tf
from tf1compat import patching
from tf1compat.session import handlers
from tf1compat.session.arguments import flat_feeds, flat_fetches
from tf1compat.session.eval_in_gradients import call_with_eval_handler


@pytest.fixture
def seen(graph):
    """The names of the fetches and feeds of each run, without those of hooks, and each way round `run`."""
    log = []

    def note(call, proceed):
        fetches = flat_fetches(call.session.graph, call.fetches)
        names = [fetch.element.name for fetch in fetches if not fetch.is_for_hook]
        log.append((names, sorted(flat_feeds(call.session.graph, call.feed_dict))))
        return proceed(call)

    with handlers.watching(note, log.append):
        yield log


def test_every_way_to_run_arrives_as_a_call(seen, sess):
    x = tf.placeholder_with_default(1.0, [], name="x")
    y = tf.add(x, x, name="y")
    results = [y.eval({x: 2}), sess.make_callable(y, [x])(3), sess.make_callable(y)()]
    assert results == [4, 6, 2]
    assert seen == [(["y:0"], ["x:0"]), (["y:0"], ["x:0"]), (["y:0"], [])]


def test_the_steps_of_keras_arrive_as_calls(seen, sess):
    x = tf.placeholder(tf.float32, [], name="x")
    assert tf.keras.backend.function([x], [tf.add(x, x, name="y")])([np.float32(3)]) == [6]
    fetches, feeds = seen[-1]
    assert "y:0" in fetches and feeds == ["x:0"]


def test_the_fetches_of_hooks_are_told_from_the_callers(seen):
    loss, y = tf.constant(1.0), tf.constant(2.0, name="y")
    with tf.train.MonitoredSession(hooks=[tf.train.NanTensorHook(loss)]) as session:
        assert session.run(y) == 2
    assert seen[-1] == (["y:0"], [])


def test_a_partial_run_is_reported(seen, sess):
    y = tf.constant(2)
    assert sess.partial_run(sess.partial_run_setup([y], []), y) == 2
    assert seen == ["Session.partial_run"]


def test_a_command_does_not_see_its_own_runs_nor_those_that_an_earlier_handler_answers(sess):
    one, calls = tf.constant(1), []

    def add_one(call, proceed):
        calls.append(call)
        return proceed(call) + call.session.run(one)

    with handlers.watching(add_one, calls.append):
        assert sess.run(one) == 2
        assert call_with_eval_handler(lambda *arguments: "answered", sess.run, one) == "answered"
    assert sess.run(one) == 1
    assert len(calls) == 1


def test_run_is_patched_once_and_the_other_methods_only_while_watching(sess):
    for _ in range(2):
        with handlers.watching(lambda call, proceed: proceed(call), print):
            call_with_eval_handler(print, lambda: None)
    session_classes = (*tf.Session.__mro__, tf.InteractiveSession)
    patched = [patch.attribute for patch in patching.applied if any(patch.owner is cls for cls in session_classes)]
    assert [name for name in patched if "run" in name or "callable" in name] == ["run"]
