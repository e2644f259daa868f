import gzip
import os
import tempfile

import numpy as np

from tests.legacy.api.libraries.helpers import numbers, observe, submodule
from tests.oracles.suites import scenario

DOCUMENTS = ["the HTTPServer isn't well-known", "the cat, the hat and a cat", "a naïve hat"]
X, CLASSES = numbers(6, 2), np.array([0, 2, 1, 1, 0, 2])


def mnist_files(count=7):
    """The four files of a tiny MNIST, by name."""
    for part in ("train", "t10k"):
        for kind, array in (
            ("images-idx3", np.arange(count * 4).reshape(-1, 2, 2) * 9),
            ("labels-idx1", np.arange(count)),
        ):
            header = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
            yield f"{part}-{kind}-ubyte.gz", gzip.compress(header + array.astype(np.uint8).tobytes())


@scenario("1.15", "1.4", "1.0", "0.12")
def mnist_batches(tf):
    tf.set_random_seed(3)
    np.random.seed(4)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in mnist_files():
            with open(os.path.join(folder, name), "wb") as file:
                file.write(content)
        data = submodule(tf, "examples.tutorials.mnist.input_data").read_data_sets(folder, validation_size=2)
    batches = [data.train.next_batch(2) for _ in range(6)]
    return [
        batches,
        data.train.epochs_completed,
        data.validation.labels,
        data.test.images.shape,
        str(batches[0][0].dtype),
    ]


@scenario("1.4")
def mnist_tutorial(tf):
    M, labels = submodule(tf, "examples.tutorials.mnist.mnist"), tf.constant([3, 7])
    logits = M.inference(tf.constant(numbers(2, M.IMAGE_PIXELS)), 2, 3)
    M.training(M.loss(logits, labels), 0.1)
    return observe(tf, [logits, M.loss(logits, labels), M.evaluation(logits, labels)])


@scenario(all=0, common=1)
def vocabulary(tf, case):
    processor = tf.contrib.learn.preprocessing.VocabularyProcessor(5, min_frequency=case)
    ids = list(processor.fit_transform(DOCUMENTS))
    return [ids, list(processor.reverse(ids)), list(processor.transform(["a dog"])), processor.vocabulary_._mapping]


@scenario()
def bytes_and_categories(tf):
    P, rows = tf.contrib.learn.preprocessing, [["a", 1.0], ["b", float("nan")], [1.0, "a"]]
    encoded = list(P.ByteProcessor(5).fit_transform(["a naïve", "é"]))
    categories = [list(P.CategoricalProcessor(share=share).fit_transform(rows)) for share in (False, True)]
    return [encoded, list(P.ByteProcessor(5).reverse(encoded)), categories]


@scenario()
def csv_file(tf):
    with tempfile.NamedTemporaryFile("w") as file:
        file.write("2,2,setosa,other\n1.5,2,1\n3,4e-1,0\n")
        file.flush()
        return tf.contrib.learn.datasets.base.load_csv_with_header(file.name, np.int64, np.float32)


def features(tf):
    words = tf.SparseTensor([[0, 0], [0, 1], [1, 0], [2, 0]], ["a", "b", "b", "c"], [3, 2])
    return {"x": tf.constant(numbers(3, 2)), "word": words, "id": tf.constant([[1], [7], [2]], tf.int64)}


def columns(tf):
    L = tf.contrib.layers
    x, word = L.real_valued_column("x", 2), L.sparse_column_with_keys("word", ["a", "b"], combiner="sqrtn")
    buckets, number = L.bucketized_column(x, [0.0]), L.sparse_column_with_integerized_feature("id", 3)
    crossed = L.crossed_column([word, buckets], 7, hash_key=L.SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY)
    hashed = L.sparse_column_with_hash_bucket("word", 5)
    dense = [x, buckets, L.one_hot_column(hashed), L.embedding_column(word, 2), L.embedding_column(number, 1)]
    return dense, [x, word, buckets, number, crossed]


@scenario()
def column_inputs(tf):
    L, (dense, wide) = tf.contrib.layers, columns(tf)
    summed = L.weighted_sum_from_feature_columns(features(tf), wide, 2)[0]
    return observe(tf, [L.input_from_feature_columns(features(tf), dense), summed])


@scenario()
def shared_embedding(tf):
    L, words = tf.contrib.layers, {"p": tf.constant([["a"]]), "q": tf.constant([["b"]])}
    shared = L.shared_embedding_columns([L.sparse_column_with_keys(name, ["a", "b"]) for name in words], 2)
    return observe(tf, L.input_from_feature_columns(words, shared))


def fixed_start(tf):
    class FixedStart(tf.train.SessionRunHook):
        def begin(self):
            self.start = [weight.assign(numbers(*weight.shape.as_list())) for weight in tf.trainable_variables()]

        def after_create_session(self, session, coordinator):
            session.run(self.start)

    return FixedStart()


def weights_of(model):
    names = [name for name in model.get_variable_names() if "weight" in name.split("/")[-1] or name.endswith("biases")]
    return {name: model.get_variable_value(name) for name in names}


@scenario()
def dnn_classifier(tf):
    L = tf.contrib.learn
    with tempfile.TemporaryDirectory() as folder:
        model = L.DNNClassifier([3], L.infer_real_valued_columns_from_input(X), folder, 3)
        model.fit(X, CLASSES, steps=3, batch_size=4, monitors=[fixed_start(tf)])
        return [weights_of(model), model.evaluate(X, CLASSES), list(model.predict(X))]


@scenario()
def combined_classifier(tf):
    dense, wide = columns(tf)
    data = lambda: (features(tf), tf.constant([0, 1, 1]))
    with tempfile.TemporaryDirectory() as folder:
        model = tf.contrib.learn.DNNLinearCombinedClassifier(
            folder, linear_feature_columns=wide[:2], dnn_feature_columns=dense[:1], dnn_hidden_units=[2]
        )
        model.fit(input_fn=data, steps=1, monitors=[fixed_start(tf)])
        return [weights_of(model), model.evaluate(input_fn=data, steps=1)]


@scenario()
def linear_regressor_in_an_experiment(tf):
    L = tf.contrib.learn
    data = lambda: ({"x": tf.constant(X), "w": tf.constant(CLASSES + 1.0, tf.float32)}, tf.constant(X[:, 0] + 1))

    def experiment(output_dir):
        model = L.LinearRegressor([tf.contrib.layers.real_valued_column("x", 2)], output_dir, "w")
        return L.Experiment(model, data, data, train_steps=3, eval_steps=1)

    with tempfile.TemporaryDirectory() as folder:
        return L.learn_runner.run(experiment, folder, "train_and_evaluate")[0]


@scenario()
def early_stopping(tf):
    """The loss falls, so a monitor that wants it to rise stops the training."""
    L = tf.contrib.learn
    options = dict(early_stopping_rounds=2, early_stopping_metric_minimize=False, check_interval_secs=0)
    monitor = L.monitors.ValidationMonitor(X, CLASSES, every_n_steps=2, **options)
    with tempfile.TemporaryDirectory() as folder:
        config = L.RunConfig(save_checkpoints_steps=1)
        model = L.LinearClassifier(L.infer_real_valued_columns_from_input(X), folder, 3, config=config)
        model.fit(X, CLASSES, steps=20, monitors=[monitor])
        return [monitor.early_stopped, monitor.best_step, model.predict_proba(X, as_iterable=False)]


@scenario()
def own_model(tf):
    L = tf.contrib.learn

    def model_fn(x, y, params):
        logits = tf.contrib.layers.fully_connected(x, 3, None, weights_initializer=tf.zeros_initializer())
        loss = tf.losses.sparse_softmax_cross_entropy(y, logits) if y is not None else tf.constant(0.0)
        step = y is not None and tf.contrib.layers.optimize_loss(
            loss, tf.train.get_global_step(), params["rate"], "SGD"
        )
        return {"class": tf.argmax(logits, 1), "logits": logits}, loss, step if y is not None else None

    with tempfile.TemporaryDirectory() as folder:
        model = L.SKCompat(L.Estimator(model_fn, folder, params={"rate": 0.5})).fit(X, CLASSES, 4, steps=3)
        accuracy = L.MetricSpec(tf.metrics.accuracy, prediction_key="class")
        return [model.score(X, CLASSES, metrics={"accuracy": accuracy}), model.predict(X, 4)]
