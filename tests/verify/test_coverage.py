"""`verify` says AGREE only over what it has checked."""

import pytest

import tf1compat.v1 as tf
from tests.verify.support import steps, text, verify


@tf.RegisterGradient("DependsOnTheMode")
def depends_on_the_mode(op, grad):
    return grad * (5.0 if tf.executing_eagerly() else 1.0)


def quantized(x):
    with tf.get_default_graph().gradient_override_map({"Round": "DependsOnTheMode"}):
        return tf.round(x)


def after_warming_up(when, count, wrap=lambda body, weight: body(weight)):
    def program():
        weight, step = tf.Variable([[1.0, 2.0]]), tf.train.get_or_create_global_step()
        output = wrap(lambda x: tf.cond(when(step), lambda: quantized(x), lambda: x * 1.0), weight)
        steps(tf.train.GradientDescentOptimizer(0.01).minimize(tf.reduce_sum(output**2), step), count=count)

    return program


def in_a_loop(body, weight):
    return tf.map_fn(body, weight)


@pytest.mark.parametrize("wrap", [{}, {"wrap": in_a_loop}])
@pytest.mark.parametrize("when", [lambda step: step >= 10, lambda step: tf.equal(step, 10)])
def test_a_branch_is_checked_when_it_is_first_taken(when, wrap):
    report, _ = verify(after_warming_up(when, 20, **wrap))
    assert report.verdict == "differ" and [run.checked for run in report.runs if run.calls == 20] == [3]


def test_a_custom_gradient_that_never_ran_is_in_the_verdict():
    report, _ = verify(after_warming_up(lambda step: step >= 10, 5))
    assert report.exit_status == 2 and "Never checked: the custom gradient DependsOnTheMode" in text(report)


@pytest.mark.parametrize(
    "minimize",
    [
        lambda loss, weight: tf.train.AdamOptimizer().minimize(loss),
        lambda loss, weight: tf.assign_sub(weight, tf.gradients(loss, weight)[0]),
    ],
)
@pytest.mark.parametrize("runs, status", [(True, 0), (False, 2)])
def test_so_is_a_train_op(minimize, runs, status):
    def program():
        weight = tf.Variable(1.5)
        loss = weight**2
        train = minimize(loss, weight)
        steps([loss, train] if runs else loss)

    report, _ = verify(program)
    assert report.exit_status == status and ("Never checked: the train op at" in text(report)) != runs


IN_A_CHILD = """
    import multiprocessing, sys
    import tensorflow as tf

    def train():
        tf.RegisterGradient("Odd")(lambda op, grad: grad * (5.0 if tf.executing_eagerly() else 1.0))
        weight = tf.Variable([1.0, 2.0])
        with tf.get_default_graph().gradient_override_map({"Round": "Odd"}):
            step = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(tf.round(weight) ** 2))
        with tf.Session() as sess:
            sess.run(weight.initializer)
            sess.run(step)

    if __name__ == "__main__":
        if sys.argv[1] == "spawn":
            tf.Session().run(tf.constant(1.0) + 1)
        child = multiprocessing.get_context(sys.argv[1]).Process(target=train)
        child.start()
        child.join()
    """


@pytest.mark.slow
@pytest.mark.parametrize("way", ["spawn", "fork"])
def test_child_processes_are_followed(cli, write, way):
    done = cli("verify", write("script.py", IN_A_CHILD), way)
    assert done.status == 1 and "DIFFER" in done.stderr, done.stderr
