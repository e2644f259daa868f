"""The verdicts on what steps compute."""

import threading
import time

import numpy as np
import pytest

import tf1compat.v1 as tf
from tf1compat._tf.behaviour import tf1_graph
from tf1compat.errors import UsageError


def unseeded():
    return np.random.RandomState()


def regression(rate=lambda step: 0.1, steps=6, scope="model", offset=0.0, optimizer=None, **variable_options):
    def program(session):
        x = tf.placeholder(tf.float32, [None, 3])
        with tf.variable_scope(scope, **variable_options):
            weights = tf.get_variable("w", [3, 1]), tf.get_variable("v", [3, 1])
        noisy = tf.nn.dropout(x, 0.9)
        loss = tf.add(tf.reduce_mean((tf.matmul(noisy, weights[0] + 2 * weights[1]) - 1) ** 2), offset, name="loss")
        trainer = optimizer or tf.train.GradientDescentOptimizer
        trains = {it: trainer(it).minimize(loss) for it in sorted(set(map(rate, range(1, steps + 1))))}
        session.run(tf.global_variables_initializer())
        for step in range(1, steps + 1):
            session.run([loss, trains[rate(step)]], {x: unseeded().randn(4, 3)})

    return program


def first_difference(report):
    assert report.verdict == "differ", report.obstacle
    return report.differences[0].step, report.differences[0].value


@pytest.mark.parametrize("other", [{}, {"scope": "renamed"}, {"use_resource": True}])
def test_an_unseeded_program_is_the_same(compare, other):
    report = compare(regression(), regression(**other))
    assert (report.verdict, report.steps, report.rows["fetch loss:0"].steps) == ("same", 6, 6)


def test_recording_leaves_the_scripts_numbers_alone(record):
    seen = []

    def program(session):
        tf.set_random_seed(1)
        weight = tf.Variable(tf.random_normal([3]))
        session.run(weight.initializer)
        seen.append([session.run(tf.nn.dropout(weight, 0.5)).tolist() for _ in range(3)])

    record(program)
    with tf1_graph(), tf.Session() as session:
        program(session)
    assert seen[0] == seen[1]


def test_the_report_covers_the_whole_run(compare):
    report = compare(regression(), regression(lambda step: 0.2 if step == 5 else 0.1, offset=0.1))
    assert [(it.step, it.value) for it in report.differences] == [
        (1, "fetch loss:0"),
        (5, "update of model/w"),
        (5, "update of model/v"),
    ]
    assert (report.rows["fetch loss:0"].differing_steps, report.rows["update of model/w"].differing_steps) == (6, 1)


@pytest.mark.parametrize("name, verdict", [("loss", "same"), ("fetch l*", "same"), ("model/w", "differ")])
def test_a_value_can_be_left_out_by_name(compare, name, verdict):
    report = compare(regression(), regression(offset=0.1), ignored=[name])
    assert report.verdict == verdict and report.ignored


@pytest.mark.parametrize("recorded, here", [(True, False), (False, True)])
def test_an_update_op_that_only_one_run_has(compare, recorded, here):
    def program(with_update):
        def run(session):
            weight, count = tf.Variable(1.5), tf.Variable(0.0, name="count")
            train = [tf.assign_add(weight, 1.0).op, *[tf.assign_add(count, 1.0).op] * with_update]
            session.run(tf.global_variables_initializer())
            session.run(train)

        return run

    assert first_difference(compare(program(recorded), program(here))) == (1, "update of count")


def test_another_forward_value(compare):
    assert first_difference(compare(regression(), regression(offset=0.1))) == (1, "fetch loss:0")


def test_a_difference_in_one_late_step(compare):
    report = compare(regression(), regression(lambda step: 0.101 if step == 5 else 0.1))
    assert first_difference(report) == (5, "update of model/w")
    assert __file__ in report.differences[0].line


def test_the_tolerance_can_be_widened(compare):
    assert compare(regression(), regression(lambda step: 0.101), rtol=0.02).verdict == "same"


def test_only_the_first_steps_are_recorded_and_run(compare):
    assert compare(regression(), regression(lambda step: 0.1 if step < 5 else 1.0), steps=4).verdict == "same"


def logistic_map(nudge=0.0, jump_at=None):
    """It doubles any error with each step."""

    def program(session):
        x = tf.Variable(0.3217, name="x")
        session.run(x.initializer)
        steps = [tf.assign(x, 3.9 * x * (1 - x) * factor + nudge, name="next") for factor in (1.0, 1.05)]
        for step in range(1, 81):
            session.run(steps[step == jump_at])

    return program


@pytest.mark.parametrize("every", [1, 40])
def test_drift_is_no_difference(compare, every):
    report = compare(logistic_map(), logistic_map(nudge=1e-7), variables_every=every)
    assert report.verdict == "same", report
    assert bool(report.drift_steps) == (every > 1)


@pytest.mark.parametrize("every", [1, 10])
def test_a_difference_is_found_amid_drift(compare, every):
    report = compare(logistic_map(), logistic_map(nudge=1e-7, jump_at=4), variables_every=every)
    assert first_difference(report)[0] == 4


def test_an_update_between_stored_variables_is_checked(compare):
    def program(extra):
        def run(session):
            total = tf.Variable(1.0)
            session.run(total.initializer)
            adds = [tf.assign_add(total, amount).op for amount in (0.1, 0.1 + extra)]
            for step in range(1, 11):
                session.run(adds[bool(extra) and step == 7])

        return run

    assert first_difference(compare(program(0), program(0.1), variables_every=5)) == (7, "update of Variable")


@pytest.mark.parametrize("value, verdict", [(0.7318, "same"), (0.75, "differ")])
def test_a_tie_within_rounding_is_excused_but_not_an_exact_one(compare, value, verdict):
    def program(test):
        def run(session):
            weight = tf.Variable(value)
            session.run(weight.initializer)
            session.run(tf.cast(test(weight, value), tf.float32))

        return run

    assert compare(program(tf.less), program(tf.less_equal)).verdict == verdict


def test_a_python_function_with_state_excuses_nothing(compare):
    def program(start):
        def run(session):
            counter = iter(range(start, 1000, 50))
            session.run(tf.py_func(lambda: float(next(counter)), [], tf.float64))

        return run

    assert compare(program(1), program(2)).verdict == "differ"


def in_loop(scale):
    def program(session):
        def body(index, total):
            return index + 1, total * 0.5 + tf.cond(index > 0, lambda: tf.random_normal([2]) * scale, lambda: total)

        result = tf.while_loop(lambda index, _: index < 5, body, [0, tf.ones([2])])
        for _ in range(3):
            session.run(result)

    return program


def test_draws_inside_control_flow(compare):
    assert compare(in_loop(1.0)).verdict == "same"
    assert compare(in_loop(1.0), in_loop(1.01)).verdict == "differ"


@pytest.mark.parametrize("value, verdict", [(0.7318, "same"), (0.75, "differ")])
def test_a_step_with_dropout_in_a_loop_is_repeated_to_find_a_tie(compare, value, verdict):
    def program(test):
        def run(session):
            weight = tf.Variable(value)
            noise = tf.map_fn(lambda row: tf.nn.dropout(row, 0.5), tf.ones([4, 50]))
            session.run(weight.initializer)
            for _ in range(3):
                session.run(noise * tf.cast(test(weight, value), tf.float32) + noise)

        return run

    assert compare(program(tf.less), program(tf.less_equal)).verdict == verdict


@pytest.mark.parametrize("shrunk_by, verdict", [(1e-7, "same"), (1e-4, "differ")])
def test_the_last_bit_of_a_saturated_tanh_may_decide_a_value(compare, shrunk_by, verdict):
    def program(factor):
        def run(session):
            x = tf.placeholder(tf.float32)
            session.run(1 - (tf.tanh(x) * np.float32(factor)) ** 2, {x: np.linspace(6.1, 7.1, 9)})

        return run

    assert compare(program(1), program(1 - shrunk_by)).verdict == verdict


def racing(order, factor=1.0, other=1.0):
    """The read waits for nothing, but a py_func that sleeps decides whether it comes "before" or "after" the write."""

    def late(tensor, is_late):
        return tensor + tf.py_func(lambda: time.sleep(0.1 * is_late) or np.float32(0), [], tf.float32)

    def program(_):
        weight, bystander = tf.Variable([1.1, 2.2], name="weight"), tf.Variable(3.3)
        write = tf.assign_add(weight, late(tf.constant([0.01, 0.01]), order == "before"))
        read = tf.multiply(weight, late(tf.constant(factor), order == "after"), name="read")
        with tf.Session(config=tf.ConfigProto(inter_op_parallelism_threads=4, use_per_session_threads=True)) as session:
            session.run(tf.global_variables_initializer())
            for _ in range(2):
                session.run([read, write.op, tf.multiply(bystander, other, name="apart")])

    return program


def test_a_race_is_named_and_the_comparison_goes_on(compare):
    report = compare(racing("before"), racing("after"))
    assert (report.verdict, report.steps, report.raced) == ("same", 2, {"fetch read:0"})


def test_a_race_excuses_only_what_it_can_do(compare):
    assert first_difference(compare(racing("before"), racing("after", other=1.001))) == (1, "fetch apart:0")
    assert first_difference(compare(racing("before"), racing("after", factor=2.0))) == (1, "fetch read:0")


def test_adam_may_magnify_the_rounding_of_a_tiny_gradient(compare):
    def program(tiny, rate=0.1):
        def run(session):
            weight = tf.Variable([0.5, 0.5])
            train = tf.train.AdamOptimizer(rate).apply_gradients([(tf.constant([1.0, tiny]), weight)])
            session.run(tf.global_variables_initializer())
            session.run(train)

        return run

    assert compare(program(1e-7), program(-1e-7)).verdict == "same"
    assert first_difference(compare(program(1e-7), program(-1e-7, rate=0.101))) == (1, "update of Variable")


def test_what_a_draw_is_made_from_is_compared(compare):
    def program(high):
        return lambda session: session.run(tf.random_uniform([4], 0, high, tf.int32) + 1)

    assert compare(program(9)).verdict == "same"
    assert first_difference(compare(program(9), program(8))) == (1, "argument 2 of random_uniform")


def test_numpys_global_generator_repeats(compare):
    assert compare(lambda session: session.run(tf.constant(np.random.rand(3)) * 2)).verdict == "same"


def test_all_forms_of_feed_and_fetch(compare):
    def program(session):
        sparse, text = tf.sparse_placeholder(tf.float32), tf.placeholder(tf.string, name="text")
        state = tf.zeros([2]), tf.zeros([2])
        values = unseeded().rand(3, 2)
        feeds = {sparse: ([[0], [2]], values[0], [4]), state: tuple(values[1:]), "text:0": ["é", str(values[0])]}
        fetches = {"a": sparse * 2.0, "b": [state[0] - state[1], tf.string_join([text, text])]}
        assert session.run(fetches, feeds)["a"].dense_shape == [4]
        session.make_callable(state[0] * 2, [state[0]])(values[0])

    report = compare(program)
    assert (report.verdict, report.steps) == ("same", 2)


def test_saving_restoring_and_summaries_are_no_steps(compare, tmp_path):
    def program(chores):
        def run(session):
            weight, step = tf.Variable(tf.random_normal([2])), tf.train.get_or_create_global_step()
            update, saver = tf.assign(weight, weight * 2), tf.train.Saver()
            summaries = [tf.summary.histogram("weight", weight)] * chores
            session.run(tf.global_variables_initializer())
            session.run([update, summaries])
            if chores:
                session.run(summaries)
                session.run(tf.report_uninitialized_variables())
                saver.restore(session, saver.save(session, str(tmp_path / "model"), step))
            session.run(weight.initializer)
            session.run(update)

        return run

    report = compare(program(True), program(False))
    assert (report.verdict, report.steps) == ("same", 2)


def test_a_monitored_session(compare, tmp_path):
    def program(_):
        weight = tf.Variable(tf.random_normal([2]))
        loss = tf.reduce_sum(weight**2)
        tf.summary.scalar("loss", loss)
        step = tf.train.get_or_create_global_step()
        train = tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss, step)
        folder = str(tmp_path / str(len(list(tmp_path.iterdir()))))
        with tf.train.MonitoredTrainingSession(checkpoint_dir=folder, hooks=[tf.train.StopAtStepHook(3)]) as session:
            while not session.should_stop():
                session.run([train, step, weight])

    assert compare(program).verdict == "same"


def on_a_thread(session):
    weight = tf.Variable(1.0)
    session.run(weight.initializer)
    session.run(weight * 2)
    thread = threading.Thread(target=session.run, args=[tf.assign_add(weight, 1.0)])
    thread.start()
    thread.join()


def in_parts(session):
    total = tf.constant(1.0) + 1
    session.run(total)
    session.partial_run(session.partial_run_setup([total], []), total)


def in_a_function(session):
    session.run(tf.function(lambda: tf.random_normal([3]), autograph=False)() + 1)


def counting(restart):
    def program(session):
        total = tf.Variable(1.0)
        add = tf.assign_add(total, 1.0)
        for step in range(3):
            if step == 0 or restart:
                session.run(total.initializer)
            session.run(add)

    return program


def adding(*draws):
    return lambda session: session.run(tf.constant(1.0) + sum(tf.reduce_sum(draw([2])) for draw in draws))


@pytest.mark.parametrize(
    "recorded, here, reason",
    [
        (regression(), regression(steps=5), "ended after 5 of the 6"),
        (regression(), regression(steps=7), "goes on after the 6 steps"),
        (regression(optimizer=tf.train.AdagradOptimizer), regression(), "only the recording has model/w/Adagrad"),
        (regression(), adding(), "its feeds cannot be paired"),
        (adding(tf.random_normal), adding(tf.random_uniform), "its draws cannot be paired"),
        (adding(tf.random_normal), adding(lambda _: tf.random_normal([3])), "has shape [2]"),
        (adding(), lambda session: session.run([tf.constant(1.0)]), "it fetches result[0]"),
        (adding(), lambda session: session.run(tf.check_numerics(np.nan, "bad")), "raised InvalidArgumentError"),
        (in_loop(1.0), lambda session: session.run((tf.constant(1), tf.ones([2]))), "inside cond and while_loop"),
        (lambda session: session.run(tf.random_shuffle([1, 2])), None, "no value other than"),
        (counting(False), counting(True), "only this run initializes or restores Variable before step 2"),
        (on_a_thread, None, "outside the main thread"),
        (in_parts, None, "partial_run"),
        (in_a_function, None, "cannot be injected"),
    ],
)
def test_what_cannot_be_compared_is_said(compare, recorded, here, reason):
    report = compare(recorded, here)
    assert report.exit_status == 2 and reason in report.obstacle


def test_a_run_without_steps_leaves_no_file(record, tmp_path):
    with pytest.raises(UsageError, match="nothing to record"):
        record(lambda session: session.run(tf.Variable(1.0).initializer))
    assert not list(tmp_path.iterdir())
