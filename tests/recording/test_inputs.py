"""The verdicts on what is injected: feeds, input pipelines, and initial and restored values."""

import contextlib
import itertools
import os
import random

import numpy as np
import pytest

import tf1compat.v1 as tf
from tests.recording.test_replay import first_difference


def feeding(data):
    def program(session):
        x = tf.placeholder(tf.float32, name="x")
        for _ in range(3):
            session.run(tf.reduce_sum(x), {x: data()})

    return program


def from_the_system(size=200):
    return np.frombuffer(os.urandom(size), np.uint8)


def reseeded():
    np.random.seed()
    random.seed(None)
    return [np.random.rand(), random.random(), np.random.RandomState().rand()]


def test_data_without_a_seed_is_made_repeatable(compare):
    assert compare(feeding(reseeded)).verdict == "same"


def test_other_feeds_are_a_difference(compare):
    report = compare(feeding(lambda: np.random.rand(4)), feeding(lambda: np.random.rand(4) * 1.01))
    assert first_difference(report) == (1, "feed x:0") and __file__ in report.differences[0].line


@pytest.mark.parametrize("accepts_data, status", [(False, 3), (True, 0)])
def test_data_that_does_not_repeat_has_its_own_verdict(compare, accepts_data, status):
    report = compare(feeding(from_the_system), accepts_data=accepts_data)
    assert report.exit_status == status and list(report.unchecked) == ["feed x:0"]


def test_such_data_is_still_checked_for_its_scale(compare):
    report = compare(feeding(lambda: from_the_system() / 255), feeding(from_the_system), accepts_data=True)
    assert first_difference(report) == (1, "feed x:0")


def test_the_script_is_given_the_recorded_results(compare):
    seen = []

    def program(nudge):
        def run(session):
            result = session.run({"x": [tf.constant(1.0) + nudge]})["x"][0]
            seen.append((type(result), result))

        return run

    assert compare(program(0.0), program(1e-6)).verdict == "same"
    assert seen == [(np.float32, 1.0)] * 2


def starting(make):
    def program(session):
        weight = tf.Variable(make(), name="weight")
        average = tf.Variable(weight.initialized_value() * 2, name="average")
        session.run(tf.global_variables_initializer())
        session.run(tf.cast(weight + average, tf.float32) * 2)

    return program


INITIALIZERS = {
    "zeros": lambda: tf.zeros([2, 2]),
    "a tenth": lambda: tf.fill([2, 2], 0.1),
    "nearly a tenth": lambda: tf.fill([2, 2], 0.100001),
    "normal": lambda: tf.random_normal([2, 2]),
    "wider": lambda: tf.random_normal([2, 2], stddev=1.01),
    "moved": lambda: tf.random_normal([2, 2], mean=0.01),
    "truncated": lambda: tf.truncated_normal([2, 2]),
    "orthogonal": lambda: tf.orthogonal_initializer()([2, 2]),
    "below 9": lambda: tf.cast(tf.random_uniform([2, 2], 0, 9, tf.int32), tf.float32),
    "below 8": lambda: tf.cast(tf.random_uniform([2, 2], 0, 8, tf.int32), tf.float32),
    "from NumPy": lambda: np.random.randn(2, 2).astype(np.float32),
}


@pytest.mark.parametrize("name", INITIALIZERS)
def test_an_initializer_is_the_same_as_itself(compare, name):
    assert compare(starting(INITIALIZERS[name])).verdict == "same"


@pytest.mark.parametrize(
    "recorded, here", [*zip(INITIALIZERS, itertools.islice(INITIALIZERS, 1, None)), ("normal", "moved")]
)
def test_another_initializer_is_a_difference(compare, recorded, here):
    report = compare(starting(INITIALIZERS[recorded]), starting(INITIALIZERS[here]))
    assert first_difference(report) == (1, "initial value of weight") and __file__ in report.differences[0].line


def test_other_seeds_are_in_the_verdict(compare):
    report = compare(*(starting(lambda seed=seed: tf.random_normal([2], seed=seed)) for seed in (1, 2)))
    assert report.verdict == "same" and report.limits == {"the program's own seeds give other random numbers here"}


def restoring(path, saved=None):
    def program(session):
        weight = tf.Variable(tf.random_normal([3]) if saved is None else saved, name="weight")
        saver = tf.train.Saver()
        session.run(weight.initializer)
        saver.restore(session, saver.save(session, str(path)))
        session.run(weight * 2)

    return program


def test_restored_values(compare, tmp_path):
    path = tmp_path / "model"
    assert compare(restoring(path)).verdict == "same"
    assert first_difference(compare(restoring(path, 1.0), restoring(path, 1.1))) == (1, "initial value of weight")


def test_a_checkpoint_that_the_first_run_left_is_named(compare, tmp_path):
    def program(_):
        step = tf.train.get_or_create_global_step()
        train = tf.assign_add(step, 1).op
        with tf.train.MonitoredTrainingSession(checkpoint_dir=str(tmp_path / "model")) as session:
            for _ in range(3):
                session.run(train)

    report = compare(program)
    assert report.exit_status == 2 and "resumes from the checkpoint" in report.obstacle


def to_its_end(session, tensor):
    with contextlib.suppress(tf.errors.OutOfRangeError):
        while True:
            session.run(tensor)


def pipeline(shuffle, factor=2.0, length=8):
    def augmented(number):
        return tf.cast(number, tf.float32) * factor + (tf.random_uniform([]) if shuffle else 0)

    def program(session):
        data = tf.data.Dataset.range(length).map(augmented, num_parallel_calls=4)
        batches = (data.shuffle(9) if shuffle else data).batch(2)
        to_its_end(session, tf.data.make_one_shot_iterator(batches).get_next() + 1)

    return program


def test_a_shuffled_dataset_is_compared_to_its_end(compare):
    report = compare(pipeline(True))
    assert (report.verdict, report.steps) == ("same", 5)
    assert first_difference(compare(pipeline(True), pipeline(True, factor=2.02))) == (1, "input IteratorGetNext:0")


def test_a_fixed_dataset_is_compared(compare):
    assert first_difference(compare(pipeline(False), pipeline(False, factor=3)))[0] == 1
    assert first_difference(compare(pipeline(False), pipeline(False, length=10))) == (5, "error")


def test_a_dataset_that_does_not_repeat_is_replaced(compare):
    def program(session):
        data = tf.data.Dataset.from_generator(lambda: map(from_the_system, [9] * 4), tf.uint8)
        to_its_end(session, tf.cast(tf.data.make_one_shot_iterator(data).get_next(), tf.float32) * 2)

    report = compare(program)
    assert (report.verdict, report.steps, report.rows["fetch mul:0"].steps) == ("not repeatable", 5, 3)


def queued(folder, scale=1.0, written=1):
    def program(session):
        files = [str(folder / name) for name in "ab"]
        for number, file in enumerate(files):
            (np.arange(3, dtype=np.uint8) + 3 * number + 10 * written).tofile(file)
        _, record = tf.FixedLengthRecordReader(1).read(tf.train.string_input_producer(files, num_epochs=2))
        item = tf.cast(tf.reshape(tf.decode_raw(record, tf.uint8), []), tf.float32) * scale + tf.random_normal([])
        total = tf.reduce_sum(tf.train.shuffle_batch([item], 3, 8, 2, num_threads=2))
        session.run(tf.local_variables_initializer())
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
        to_its_end(session, total)
        coordinator.request_stop()
        coordinator.join(threads)

    return program


def test_the_stages_of_a_queue(compare, tmp_path):
    report = compare(queued(tmp_path))
    assert (report.verdict, report.steps) == ("same", 5)
    scaled = compare(queued(tmp_path), queued(tmp_path, scale=1.01))
    assert first_difference(scaled)[1] == "input of shuffle_batch/random_shuffle_queue"
    assert compare(queued(tmp_path), queued(tmp_path, written=2)).exit_status in (1, 3)
