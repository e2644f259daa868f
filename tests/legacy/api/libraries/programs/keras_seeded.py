"""Seeded tf.keras programs. Each ends with a random op, which draws the old numbers only after the old op count."""

import functools
import glob
import os
import tempfile

import numpy as np

from tests.legacy.api.libraries.helpers import numbers
from tests.oracles.suites import scenario

X, CLASSES = numbers(8, 3), np.array([0, 1, 1, 0, 1, 0, 0, 1])


def seeded(program):
    """Run `program(keras, folder)` in a session, with both generators seeded."""

    @scenario()
    @functools.wraps(program)
    def run(tf):
        np.random.seed(1)
        tf.set_random_seed(1)
        with tf.Session(), tempfile.TemporaryDirectory() as folder:
            return [program(tf.keras, folder), tf.random_uniform([2]).eval()]

    return run


def fit(model, x, y, **options):
    return model.fit(x, y, **{"batch_size": 4, "epochs": 2, "verbose": 0, **options}).history


@seeded
def masked_tagger_resumed_from_a_file(keras, folder):
    layers = keras.layers
    model = keras.Sequential(
        [
            layers.Embedding(4, 2, mask_zero=True, input_length=3),
            layers.BatchNormalization(),
            layers.Dropout(0.2),
            layers.TimeDistributed(layers.Dense(2, activation="softmax")),
        ]
    )
    model.compile("rmsprop", "sparse_categorical_crossentropy", ["acc"], sample_weight_mode="temporal")
    words = np.random.randint(4, size=(8, 3))
    first = fit(model, words, words[..., None] % 2, sample_weight=abs(X))
    model.save(os.path.join(folder, "model.h5"))
    resumed = keras.models.load_model(os.path.join(folder, "model.h5"))
    return [first, fit(resumed, words, words[..., None] % 2, sample_weight=abs(X))]


@seeded
def towers_that_share_a_layer(keras, folder):
    layers = keras.layers
    shared = layers.Dense(2, kernel_regularizer=keras.regularizers.l2(0.1))
    inputs = keras.Input((3,))
    towers = [keras.Sequential([layers.InputLayer((3,)), shared, layers.GaussianNoise(0.1)]) for _ in range(2)]
    joined = layers.concatenate([tower(inputs) for tower in towers])
    model = keras.Model(inputs, [layers.Dense(2, name="a")(joined), layers.Dense(1, name="b")(joined)])
    optimizer = keras.optimizers.SGD(0.1, clipnorm=0.1, clipvalue=0.05)
    model.compile(optimizer, ["mse", "hinge"], {"a": "logcosh"}, loss_weights=[1, 0.5])
    history = fit(model, X, [X[:, :2], CLASSES], validation_split=0.25)
    return [history, model.count_params(), keras.models.clone_model(model).get_weights()]


@seeded
def callbacks(keras, folder):
    model = keras.Sequential([keras.layers.Dense(1, input_dim=3)])
    model.compile(keras.optimizers.SGD(1.5), "mse")
    stopping = keras.callbacks.EarlyStopping
    results = []
    for stopper in (stopping("loss"), stopping("loss", 0, 9, restore_best_weights=True), stopping("loss", baseline=0)):
        results += [fit(model, X, CLASSES, epochs=3, callbacks=[stopper]), model.get_weights()]
    saver = keras.callbacks.ModelCheckpoint(os.path.join(folder, "{epoch}.h5"), save_weights_only=True, save_freq=16)
    fit(model, X, CLASSES, epochs=4, callbacks=[saver, keras.callbacks.CSVLogger(os.path.join(folder, "log"))])
    with open(os.path.join(folder, "log")) as log:
        return [results, log.readline(), sorted(map(os.path.basename, glob.glob(os.path.join(folder, "*.h5"))))]


@seeded
def own_layer_with_updates(keras, folder):
    class Total(keras.layers.Layer):
        def build(self, input_shape):
            self.total = self.add_weight("total", (), initializer="zeros", trainable=False)

        def call(self, inputs):
            self.add_update(keras.backend.update_add(self.total, keras.backend.mean(inputs)), inputs)
            return inputs + 0

    frozen = keras.Sequential([Total(input_shape=(3,))])
    frozen.trainable, frozen.layers[0].trainable = False, True
    model = keras.Sequential([frozen, Total(), keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    return [fit(model, X, CLASSES), model.get_weights()]


@scenario("1.12", "1.15")
def defaults_of_each_release(tf):
    results = []
    for optimizer, loss in (("adadelta", "binary_crossentropy"), (tf.keras.optimizers.Adagrad, "cosine_proximity")):
        with tf.Session():
            model = tf.keras.Sequential([tf.keras.layers.Dense(2, input_dim=3, activation="sigmoid")])
            model.compile(optimizer() if callable(optimizer) else optimizer, loss)
            model.set_weights([numbers(3, 2), numbers(2)])
            targets = np.eye(2)[CLASSES]
            results += [fit(model, X, targets, shuffle=False), model.evaluate(X * 1e4, targets, verbose=0)]
    return results


@scenario()
def application(tf):
    tf.set_random_seed(1)
    network = tf.keras.applications.MobileNet((32, 32, 3), alpha=0.25, weights=None, classes=2)
    return [[layer.name for layer in network.layers[:3] + network.layers[-4:]], tf.get_seed(None)]


@scenario()
def augmentation(tf):
    np.random.seed(1)
    image, pictures = tf.keras.preprocessing.image, abs(numbers(6, 2, 3, 3))
    whitener = image.ImageDataGenerator(featurewise_center=True, zca_whitening=True, zca_epsilon=0.1)
    whitener.fit(pictures)
    return [
        whitener.standardize(pictures[0].copy()),
        image.ImageDataGenerator(brightness_range=(0.5, 1)).random_transform(pictures[0]),
        image.random_rotation(pictures[0], 40),
    ]


@scenario()
def old_argument_order(tf):
    weights = ("tanh", "sigmoid", True, "glorot_uniform", "orthogonal", "zeros")
    penalties_and_dropout = (*[None] * 7, 0.0, 0.1)
    lstm = tf.keras.layers.LSTM(2, *weights, True, *penalties_and_dropout, 2, False, True)
    gru = tf.keras.layers.GRU(2, *weights, *penalties_and_dropout, 2, True)
    return [
        [(layer.implementation, layer.return_sequences, layer.return_state) for layer in (lstm, gru)],
        tf.keras.utils.GeneratorEnqueuer(sequence=iter([])).is_running(),
    ]
