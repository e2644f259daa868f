"""Recording and comparing in this process. A program is a function of a session, called once for each run."""

import contextlib
import threading

import numpy as np
import pytest

import tf1compat.v1 as tf
from tf1compat._tf.behaviour import tf1_graph
from tf1compat.errors import StopProgram, UsageError
from tf1compat.recording.recorder.recorder import Recorder, Request
from tf1compat.recording.replay import Replay
from tf1compat.recording.stored_run import Recording, Tolerance


def unseeded():
    return np.random.RandomState()


def watch(watcher, program):
    with watcher.watching(), tf1_graph(), tf.Session() as session, contextlib.suppress(StopProgram):
        program(session)


@pytest.fixture
def record(tmp_path):
    def record(program, steps=200, **options):
        path = str(tmp_path / "run.rec")
        with Recorder(Request(path, steps, **options)) as recorder:
            recorder.about.update(tensorflow=tf.__version__, emulated=None, arguments=None)
            watch(recorder, program)
            recorder.finish(0)
        return Recording(path)

    return record


@pytest.fixture
def compare(record):
    """Records the first program, and compares the second, or the same one, with it."""

    def compare(program, other=None, rtol=None, **options):
        with contextlib.closing(Replay(record(program, **options), Tolerance(rtol))) as replay:
            watch(replay, other or program)
            return replay.finish(0)

    return compare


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


def test_a_fixed_initial_value_that_was_replaced_is_named(compare):
    report = compare(regression(), regression(initializer=tf.ones_initializer()))
    assert "initial values that are not random differed and were replaced: model/w, model/v" in report.notes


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


@pytest.mark.parametrize("every", [1, 10])
def test_drift_is_no_difference(compare, every):
    report = compare(logistic_map(), logistic_map(nudge=1e-7), variables_every=every, rtol=1e-4 / every)
    assert report.verdict == "same", report
    assert report.drift_steps and report.drift_steps[0] > 3


@pytest.mark.parametrize("every", [1, 10])
def test_a_difference_is_found_amid_drift(compare, every):
    report = compare(logistic_map(), logistic_map(nudge=1e-7, jump_at=4), variables_every=every)
    assert first_difference(report)[0] == 4


def test_an_unexplained_move_between_stored_variables_is_not_called_same(compare):
    def program(extra):
        def run(session):
            total = tf.Variable(1.0)
            session.run(total.initializer)
            adds = [tf.assign_add(total, amount).op for amount in (0.1, 0.1 + extra)]
            for step in range(1, 11):
                session.run(adds[bool(extra) and step == 7])

        return run

    assert "--variables-every 1" in compare(program(0), program(0.1), variables_every=5).obstacle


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


@pytest.mark.parametrize("wrong, verdict", [((), "same"), ((4,), "could not compare"), ((4, 5, 6), "differ")])
def test_a_lone_wrong_gradient_that_cannot_be_probed_is_not_decided(compare, wrong, verdict):
    def program(wrong):
        def run(session):
            weight, factors = tf.Variable([0.3, 0.7]), (1.01 if step in wrong else 1.0 for step in range(1, 9))
            noise = tf.cond(weight[0] < 9, lambda: tf.random_normal([2]), lambda: tf.ones([2]))
            factor = tf.py_func(lambda: np.float32(next(factors)), [], tf.float32)
            train = tf.train.AdamOptimizer().apply_gradients([(noise * factor, weight)])
            session.run(tf.global_variables_initializer())
            for _ in range(8):
                session.run(train)

        return run

    report = compare(program(()), program(wrong))
    assert report.verdict == verdict
    assert [it.step for it in report.differences[:1]] == [4] * (verdict == "differ")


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


def pipeline(shuffle, factor=2, length=4):
    def program(session):
        data = tf.data.Dataset.range(length).map(lambda it: it * factor)
        total = tf.data.make_one_shot_iterator(data.shuffle(9) if shuffle else data).get_next() + 1
        with contextlib.suppress(tf.errors.OutOfRangeError):
            while True:
                session.run(total)

    return program


def test_a_shuffled_pipeline_is_injected_to_its_end(compare):
    report = compare(pipeline(True))
    assert (report.verdict, report.steps) == ("same", 5)


def test_a_fixed_pipeline_is_compared(compare):
    assert first_difference(compare(pipeline(False), pipeline(False, factor=3)))[0] == 2
    assert first_difference(compare(pipeline(False), pipeline(False, length=5))) == (5, "error")


def test_queue_runners(compare):
    def program(session):
        (item,) = tf.train.slice_input_producer([np.arange(6.0)], num_epochs=2)
        total = tf.reduce_sum(tf.train.shuffle_batch([item], 3, 8, 2, num_threads=2))
        session.run(tf.local_variables_initializer())
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
        with coordinator.stop_on_exception():
            while True:
                session.run(total)
        coordinator.join(threads)

    report = compare(program)
    assert (report.verdict, report.steps) == ("same", 5)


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
        (regression(), regression(optimizer=tf.train.AdagradOptimizer), "only this run has model/w/Adagrad"),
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
