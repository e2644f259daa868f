import glob
import importlib
import tempfile
import types
from pathlib import Path

import numpy as np

from tests.legacy.api.contrib.helpers import deep, numbers
from tests.oracles.suites import scenario


@scenario(
    drop=lambda data: data.batch_and_drop_remainder(3),
    padded=lambda data: data.padded_batch_and_drop_remainder(4, ([], {"x": [3]})),
    sliding=lambda data: data.sliding_window_batch(3, window_shift=2),
    strided=lambda data: data.sliding_window_batch(2, stride=3, window_stride=2),
    shaped=lambda data: data.assert_element_shape(([], {"x": [2]})),
    map_and_batch=lambda data: data.map_and_batch(lambda number, rest: number * 2, 4),
    windows=lambda data: data.group_by_window(lambda number, rest: number % 2, lambda key, rows: rows.batch(2), 2),
)
def data(tf, make):
    dataset = tf.data.Dataset.range(7).map(lambda number: (number, {"x": [number, -number]}))
    element = dataset.apply(make(tf.contrib.data)).make_one_shot_iterator().get_next()

    def drain(sess):
        elements = [[tensor.shape.as_list() for tensor in tf.nest.flatten(element)]]
        try:
            while True:
                elements.append(sess.run(element))
        except tf.errors.OutOfRangeError:
            return elements

    return drain


@scenario()
def more_data(tf):
    data = tf.contrib.data
    interleaved = tf.data.Dataset.range(1, 4).apply(data.sloppy_interleave(tf.data.Dataset.range, 2))
    total = data.reduce_dataset(interleaved, data.Reducer(lambda start: start, tf.add, tf.negative))
    example = tf.train.Example()
    example.features.feature["x"].int64_list.value.append(7)
    folder = tempfile.TemporaryDirectory()
    with tf.python_io.TFRecordWriter(f"{folder.name}/records") as writer:
        writer.write(example.SerializeToString())
    batch = data.read_batch_features(f"{folder.name}/rec*", 2, {"x": tf.FixedLenFeature([], tf.int64)})

    def run(sess):
        with folder:
            return sess.run([total, batch])

    return run


@scenario()
def summaries_with_tags(tf):
    deprecated = tf.contrib.deprecated
    deprecated.scalar_summary(["a b", "c"], [1.0, 2.0])
    deprecated.histogram_summary("spread", [1.0, 2.0])
    merged = deprecated.merge_all_summaries()
    return lambda sess: [
        (entry.tag, entry.simple_value, entry.histo.sum) for entry in tf.Summary.FromString(sess.run(merged)).value
    ]


@scenario()
def lookup(tf):
    lookup, words = tf.contrib.lookup, tf.constant(["b", "?", "a"])
    table = lookup.HashTable(lookup.KeyValueTensorInitializer(["a", "b"], [1.5, 2.5]), -1.0)
    mutable = lookup.MutableHashTable(tf.string, tf.int64, -1)
    with tf.control_dependencies([mutable.insert(["a"], tf.constant([7], tf.int64))]):
        inserted = mutable.lookup(words)
    return (
        table.lookup(words),
        table.init is table.initializer,
        inserted,
        lookup.index_table_from_tensor(mapping=["a", "b"], num_oov_buckets=3).lookup(words),
        lookup.string_to_index(words, ["a", "b"]),
        lookup.index_to_string(tf.constant([1, 5], tf.int64), ["a", "b"]),
    )


@scenario()
def signal(tf):
    signal = tf.contrib.signal
    spectra = signal.stft(numbers(16), 8, 4)
    return tf.abs(spectra), signal.inverse_stft(spectra, 8, 4), signal.linear_to_mel_weight_matrix(2, 5)


@scenario()
def activations(tf):
    tf.set_random_seed(1)
    nn, x, labels = tf.contrib.nn, tf.get_variable("x", [2, 4]) * 2, np.eye(2, 4, dtype=np.float32)
    sparse = tf.contrib.sparsemax.sparsemax(x)
    return (
        nn.alpha_dropout(x, 0.6, seed=2),
        nn.scaled_softplus(x, 0.5, clip=1.0),
        sparse,
        tf.contrib.sparsemax.sparsemax_loss(x, sparse, labels),
        nn.deprecated_flipped_softmax_cross_entropy_with_logits(x, labels),
        nn.deprecated_flipped_sigmoid_cross_entropy_with_logits(x, labels),
        nn.deprecated_flipped_sparse_softmax_cross_entropy_with_logits(x, [1, 3]),
    )


@scenario()
def stateless(tf):
    random = tf.contrib.stateless
    draws = random.stateless_random_uniform, random.stateless_random_normal, random.stateless_truncated_normal
    return [draw([3], [1, 2]) for draw in draws], random.stateless_multinomial(numbers(1, 4), 5, [1, 2])


@scenario()
def staging_and_constants(tf):
    area = tf.contrib.staging.StagingArea([tf.float32], [[2]])
    with tf.control_dependencies([area.put([tf.constant([1.0, 2.0])])]):
        return area.get(), tf.contrib.util.constant_value(tf.shape(tf.ones([2, 3])))


@scenario()
def summaries(tf):
    summary, folder, step = tf.contrib.summary, tempfile.TemporaryDirectory(), tf.train.get_or_create_global_step()
    writer = summary.create_file_writer(folder.name)
    with writer.as_default():
        summary.scalar("unrecorded", 1.0)
        with summary.record_summaries_every_n_global_steps(2):
            summary.scalar("loss", tf.to_float(step) + 0.5)

    def run(sess):
        with folder, writer.as_default():
            summary.initialize(session=sess, graph=sess.graph)
            for value in range(3):
                step.load(value, sess)
                sess.run(summary.all_summary_ops())
            sess.run(summary.flush())
            events = list(tf.train.summary_iterator(glob.glob(f"{folder.name}/events*")[0]))
        return [(event.step, value.tag, value.simple_value) for event in events for value in event.summary.value]

    return run


@scenario()
def projector(tf):
    projector = tf.contrib.tensorboard.plugins.projector
    config = projector.ProjectorConfig()
    config.embeddings.add(tensor_name="words:0", metadata_path="words.tsv")
    with tempfile.TemporaryDirectory() as folder, tf.summary.FileWriter(folder) as writer:
        projector.visualize_embeddings(writer, config)
        return Path(folder, "projector_config.pbtxt").read_text()


@scenario()
def eager_metrics(tf):
    mean, accuracy = tf.contrib.eager.metrics.Mean("mean"), tf.contrib.eager.metrics.Accuracy("accuracy")
    updates = (
        mean(tf.constant([1.0, 4.0]), tf.constant([1.0, 3.0])),
        accuracy(tf.constant([1, 2, 3]), tf.constant([1, 0, 3])),
    )
    results = mean.result(), accuracy.result()
    return lambda sess: (sess.run(updates), sess.run(results))


@scenario()
def k_means(tf):
    model = tf.contrib.factorization.KMeans(tf.constant(numbers(6, 2)), 2, initial_clusters=numbers(2, 2, seed=1))
    _, clusters, distances, _, initialize, step = model.training_graph()
    return lambda sess: [sess.run(fetches) for fetches in (initialize, step, [clusters, distances])][-1]


@scenario()
def parameter_count(tf):
    tf.matmul(tf.ones([5, 2]), tf.get_variable("weights", [2, 3], initializer=tf.zeros_initializer()))
    analyzer, graph = tf.contrib.tfprof.model_analyzer, tf.get_default_graph()
    arithmetic = analyzer.print_model_analysis(graph, tfprof_options=analyzer.FLOAT_OPS_OPTIONS)
    return analyzer.print_model_analysis(graph).total_parameters, arithmetic.total_float_ops


@scenario()
def eager_errors(tf):
    def outcome():
        try:
            return str((tf.constant(1.0) / 0).numpy())
        except Exception as error:
            return type(error).__name__

    with importlib.import_module("tensorflow.python.eager.context").eager_mode():
        with tf.contrib.eager.errstate(inf_or_nan=tf.contrib.eager.ExecutionCallback.RAISE):
            found = [outcome()]
        found.append(outcome())
    return lambda sess: found


@scenario()
def einsum_of_a_palindrome(tf):
    return tf.einsum("ijji", tf.constant(numbers(2, 2, 2, 2)))


@scenario()
def log_messages_as_events(tf):
    logging, events = deep(tf, "training.tensorboard_logging", "python"), []
    logging.set_summary_writer(types.SimpleNamespace(add_event=events.append))
    logging.info("too quiet")
    logging.error("%d lost", 3)
    return lambda sess: [(event.log_message.level, event.log_message.message) for event in events]
