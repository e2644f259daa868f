import os
import tempfile
import types

import numpy as np

from tests.legacy.api.libraries.helpers import numbers, submodule
from tests.oracles.suites import scenario

X, Y = numbers(8, 3), (numbers(8, 1, phase=2) > 0).astype("float32")


def classifier(tf, optimizer="sgd", *more, metrics=()):
    K = tf.keras
    model = K.Sequential([K.layers.Dense(2, input_shape=(3,)), *more, K.layers.Dense(1, activation="sigmoid")])
    model.compile(optimizer, "binary_crossentropy", list(metrics))
    model.set_weights([abs(numbers(*weight.shape, phase=n)) for n, weight in enumerate(model.get_weights())])
    return model


def fit(model, **options):
    return model.fit(X, Y, batch_size=3, epochs=2, shuffle=False, verbose=0, **options).history


@scenario(
    **{name: lambda tf, name=name: name for name in "adadelta adagrad adam adamax nadam rmsprop ftrl".split()},
    decay=lambda tf: tf.keras.optimizers.SGD(lr=0.3, decay=0.5, momentum=0.5, nesterov=True, clipvalue=0.1),
    clipnorm=lambda tf: tf.keras.optimizers.Adam(lr=0.1, amsgrad=True, clipnorm=0.05),
    train=lambda tf: tf.train.MomentumOptimizer(0.1, 0.5),
)
def optimizer(tf, case):
    with tf.Session():
        model = classifier(tf, case(tf))
        return [fit(model), model.get_weights()]


@scenario()
def training(tf):
    K = tf.keras
    with tf.Session():
        model = classifier(tf, "sgd", K.layers.BatchNormalization(momentum=0.5), metrics=["accuracy", "mae"])
        slower = K.callbacks.LearningRateScheduler(lambda epoch: 0.5 / (epoch + 1))
        history = fit(model, validation_split=0.25, callbacks=[slower])
        return {
            "history": history,
            "weights": dict(zip([weight.name for weight in model.weights], model.get_weights())),
            "scores": dict(zip(model.metrics_names, model.evaluate(X, Y, verbose=0))),
            "classes": model.predict_classes(X),
            "probabilities": model.predict_proba(X),
            "generated": model.fit_generator(
                ((X, Y) for _ in range(2)), steps_per_epoch=2, workers=0, verbose=0
            ).history,
        }


@scenario()
def session_and_functions(tf):
    B = tf.keras.backend
    session = tf.Session()
    B.set_session(session)
    model = classifier(tf, "sgd", tf.keras.layers.Dropout(0.5, seed=1))
    slopes = B.function([model.input, B.learning_phase()], B.gradients(model.output, model.input))
    try:
        return [B.get_session() is session, slopes([X, 0]), session.run(model.output, {model.input: X})]
    finally:
        B.set_session(None)


@scenario()
def saved_and_loaded(tf):
    K = tf.keras
    with tf.Session(), tempfile.TemporaryDirectory() as folder:
        model = classifier(tf, "adam", K.layers.Lambda(lambda x: 2 * x))
        fit(model)
        model.save_weights(os.path.join(folder, "weights"))
        twin = K.models.model_from_json(model.to_json())
        twin.load_weights(os.path.join(folder, "weights")).expect_partial()
        return twin.predict(X)


@scenario()
def saved_as_hdf5(tf):
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "model.keras")
        with tf.Session():
            classifier(tf, "adam").save(path)
        with open(path, "rb") as file:
            return file.read(4)[1:]


@scenario()
def as_estimator(tf):
    with tf.Session(), tempfile.TemporaryDirectory() as folder:
        model = classifier(tf, tf.keras.optimizers.SGD(0.5), metrics=["accuracy"])
        estimator = tf.keras.estimator.model_to_estimator(model, model_dir=folder)
        data = tf.estimator.inputs.numpy_input_fn({model.input_names[0]: X}, Y, batch_size=4, shuffle=False)
        return estimator.train(data).evaluate(data)


@scenario(labels=np.array(list("cabcabca")), two_labels=np.array(list("nyynnyny")), numbers=None)
def as_an_estimator(tf, labels):
    K = tf.keras

    def build(width, loss):
        last = {"mse": None, "binary_crossentropy": "sigmoid"}.get(loss, "softmax")
        model = K.Sequential([K.layers.Dense(width, last, input_shape=(3,))])
        model.compile("sgd", loss, ["accuracy"])
        model.set_weights([numbers(3, width), numbers(width)])
        return model

    wrappers, options = K.wrappers.scikit_learn, dict(epochs=2, batch_size=3, shuffle=False, verbose=0)
    with tf.Session():
        if labels is None:
            fitted = wrappers.KerasRegressor(build, width=1, loss="mse", **options)
            return fitted.fit(X, Y).history["loss"], fitted.predict(X), fitted.score(X, Y)
        width, loss = (3, "categorical_crossentropy") if "c" in labels else (1, "binary_crossentropy")
        fitted = wrappers.KerasClassifier(build, width=9, loss=loss, **options).set_params(width=width)
        fitted.fit(X, labels)
        return fitted.predict(X).tolist(), fitted.predict_proba(X), fitted.score(X, labels), sorted(fitted.get_params())


@scenario()
def rows_from_a_file(tf):
    import h5py  # The oldest oracles lack it.

    with tempfile.TemporaryDirectory() as folder, tf.Session():
        path = os.path.join(folder, "data.h5")
        with h5py.File(path, "w") as file:
            file["x"] = X
        rows = tf.keras.utils.HDF5Matrix(path, "x", 1, 7, lambda values: 2 * values)
        history = classifier(tf).fit(rows, Y[1:7], batch_size=4, shuffle=False, verbose=0).history
        return history, rows.shape, rows[2], rows[4:], rows[[0, 5]], len(list(rows))


@scenario()
def on_two_gpus(tf):
    """The devices are only claimed, and the session puts their ops on the CPU."""
    with tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as sess:
        model = classifier(tf)
        names = [f"/job:localhost/replica:0/task:0/device:{name}" for name in ("CPU:0", "GPU:0", "GPU:1")]
        sess.list_devices = lambda: [types.SimpleNamespace(name=name, device_type=name[-5:-2]) for name in names]
        parallel = tf.keras.utils.multi_gpu_model(model, 2)
        parallel.compile("sgd", "binary_crossentropy")
        devices = sorted({op.device for op in sess.graph.get_operations()})
        return fit(parallel), model.get_weights(), parallel.output_names, devices


@scenario()
def layers_from_private_paths(tf):
    def private(path):
        return submodule(tf, f"python.keras.{path}")

    recurrent, models = private("layers.convolutional_recurrent"), private("models")
    with tf.Session():
        frames = models.Input([2, 4, 4, 1])
        image = recurrent.ConvRNN2D(recurrent.ConvLSTM2DCell(2, 2))(frames)
        image = private("layers.convolutional").Deconv2D(1, 2)(image)
        image = private("layers.pooling").Pooling2D(tf.nn.max_pool, 2, 2)(image)
        model = models.Model(frames, image)
        model.set_weights([numbers(*weight.shape) for weight in model.get_weights()])
        return model.predict(numbers(1, 2, 4, 4, 1))
