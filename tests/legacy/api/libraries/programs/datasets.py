"""`tf.data`: reading ahead, counting elements, old options, statistics and saved iterators."""

import os
import tempfile
import time

import numpy as np

from tests.legacy.api.libraries.helpers import submodule
from tests.oracles.suites import scenario


def _from_structure(tf, dataset):
    iterator = tf.data.Iterator.from_structure(tf.int64)
    return iterator.make_initializer(dataset), iterator.get_next()


def _initializable(tf, dataset):
    iterator = dataset.make_initializable_iterator()
    return iterator.initializer, iterator.get_next()


@scenario(
    "1.15",
    "1.4",
    one_shot=lambda tf, dataset: ([], dataset.make_one_shot_iterator().get_next()),
    initializable=_initializable,
    from_structure=_from_structure,
)
def reading_ahead(tf, start):
    calls = []

    def noted(number):
        calls.append(number)
        return number

    def noting(dataset):
        return dataset.map(lambda number: tf.py_func(noted, [number], tf.int64))

    counts, data = [], tf.data.Dataset
    pipelines = [
        data.from_generator(lambda: map(noted, range(99)), tf.int64),
        noting(data.range(99)),
        data.range(1).flat_map(lambda _: noting(data.range(99))),
    ]
    for dataset in pipelines:
        initializer, element = start(tf, dataset)
        with tf.Session() as sess:
            sess.run(initializer)
            del calls[:]
            sess.run(element)
            time.sleep(0.1)  # A thread that reads ahead gets its chance.
            counts.append(len(calls))
    return counts


@scenario()
def variable_is_read_when_the_element_is_asked_for(tf):
    scale = tf.Variable(1, dtype=tf.int64, use_resource=True)
    initializer, element = _initializable(tf, tf.data.Dataset.range(1, 9).map(lambda number: number * scale))
    with tf.Session() as sess:
        sess.run([scale.initializer, initializer])
        return [(sess.run(element), time.sleep(0.05), sess.run(scale.assign(10 * scale)))[0] for _ in range(3)]


@scenario()
def cardinality(tf):
    experimental, numbers, size = tf.data.experimental, tf.data.Dataset.range(7), tf.placeholder(tf.int64, [])
    table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(np.arange(2), np.arange(2)), 0)
    offset = tf.Variable(1, dtype=tf.int64, use_resource=True)
    datasets = [
        numbers.map(tf.negative),
        numbers.map(tf.negative, 2).shuffle(3).cache().batch(size).repeat(2),
        numbers.map(lambda number: table.lookup(number) + offset).prefetch(1),
        numbers.map(lambda number: tf.py_func(abs, [number], tf.int64)).repeat(),
        numbers.map(tf.negative).filter(lambda number: number < 0),
        tf.data.Dataset.from_generator(lambda: [1], tf.int64),
        experimental.from_variant(experimental.to_variant(numbers.map(tf.negative)), numbers.element_spec),
    ]
    with tf.Session() as sess:
        sess.run([tf.tables_initializer(), offset.initializer])
        return sess.run([experimental.cardinality(dataset) for dataset in datasets], {size: 2})


@scenario()
def options_and_statistics(tf):
    experimental, options = tf.data.experimental, tf.data.Options()
    options.experimental_optimization.autotune = False
    options.experimental_optimization.hoist_random_uniform = True
    options.experimental_optimization.map_vectorization.enabled = False
    options.experimental_distribute.auto_shard = False
    options.experimental_stats.aggregator = aggregator = experimental.StatsAggregator()
    options.experimental_stats.latency_all_edges = False
    dataset = tf.data.Dataset.range(3).apply(experimental.latency_stats("wait")).with_options(options)
    initializer, element = _initializable(tf, dataset.apply(experimental.bytes_produced_stats("size")))
    with tf.Session() as sess:
        sess.run(initializer)
        elements = [sess.run(element) for _ in range(3)]
        histograms = {
            entry.tag: entry.histo for entry in tf.Summary.FromString(sess.run(aggregator.get_summary())).value
        }
    return elements, options.experimental_distribute.auto_shard, sorted(histograms), histograms["size"].max


@scenario()
def saved_shuffle(tf):
    def elements(count, path, restoring):
        with tf.Graph().as_default(), tf.Session() as sess:
            iterator = tf.data.Dataset.range(7).shuffle(3, seed=1).repeat(2).make_one_shot_iterator()
            element = iterator.get_next()
            saver = tf.train.Saver([tf.data.experimental.make_saveable_from_iterator(iterator)])
            if restoring:
                saver.restore(sess, path)
            values = [sess.run(element) for _ in range(count)]
            saver.save(sess, path)
            return values

    with tempfile.TemporaryDirectory() as folder:
        return [elements(5, os.path.join(folder, "iterator"), restoring) for restoring in (False, True)]


@scenario()
def estimator_resumes_its_input(tf):
    def model_fn(features, mode):
        last = tf.Variable(0, name="last", dtype=tf.int64)
        step = tf.group(last.assign(features), tf.train.get_global_step().assign_add(1))
        return tf.estimator.EstimatorSpec(mode, loss=tf.constant(0.0), train_op=step)

    with tempfile.TemporaryDirectory() as folder:
        estimator, seen = tf.estimator.Estimator(model_fn, folder), []
        for _ in range(2):
            hook = tf.data.experimental.CheckpointInputPipelineHook(estimator)
            estimator.train(lambda: tf.data.Dataset.range(10), [hook], steps=3)
            seen.append(estimator.get_variable_value("last"))
        return seen, sorted(name for name in os.listdir(folder) if name.startswith("checkpoint"))


@scenario()
def thread_pool_and_optional(tf):
    pools, Optional = submodule(tf, "contrib.data.python.ops.threadpool"), tf.data.experimental.Optional
    dataset = pools.override_threadpool(tf.data.Dataset.range(4, 9), pools.PrivateThreadPool(2, "input"))
    initializer, element = _from_structure(tf, dataset)
    nothing = Optional.none_from_structure(Optional.from_value(element).value_structure)
    with tf.Session() as sess:
        sess.run(initializer)
        return sess.run([element, nothing.has_value()]), nothing.value_structure.dtype.name


@scenario()
def interleaving_takes_a_dataset_for_each_core(tf):
    def elements(**options):
        dataset = tf.data.Dataset.range(5).interleave(lambda n: tf.data.Dataset.from_tensors(n).repeat(2), **options)
        with tf.Session() as sess:
            return sess.run(dataset.batch(10).make_one_shot_iterator().get_next()).tolist()

    return elements(num_parallel_calls=1) == elements(cycle_length=os.cpu_count())
