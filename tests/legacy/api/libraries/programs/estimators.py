import tempfile

import numpy as np

from tests.legacy.api.libraries.helpers import numbers, observe
from tests.oracles.suites import scenario

FEATURES = {"x": numbers(4, 2), "id": np.array([0, 2, 1, 2]), "word": np.array([["a"], ["b"], ["c"], ["a"]])}
LABELS = np.array([0, 1, 1, 0])


def input_fn(tf, labels=LABELS):
    return lambda: ({name: tf.constant(value) for name, value in FEATURES.items()}, tf.constant(labels))


def columns(tf):
    F = tf.feature_column
    x = F.numeric_column("x", 2)
    sparse = [
        F.categorical_column_with_identity("id", 3),
        F.categorical_column_with_vocabulary_list("word", ["a", "b"]),
        F.crossed_column(["word", F.bucketized_column(x, [0.0])], 5),
    ]
    return [x, F.indicator_column(sparse[0]), F.embedding_column(sparse[1], 2)], [x, *sparse]


@scenario("1.15", "1.4")
def feature_columns(tf):
    features, (dense, wide) = input_fn(tf)()[0], columns(tf)
    return observe(tf, [tf.feature_column.input_layer(features, dense), tf.feature_column.linear_model(features, wide)])


@scenario()
def dense_features(tf):
    return observe(tf, tf.keras.layers.DenseFeatures(columns(tf)[0])(input_fn(tf)()[0]))


def variables_of(estimator):
    return {name: estimator.get_variable_value(name) for name in estimator.get_variable_names()}


@scenario()
def linear_classifier(tf):
    with tempfile.TemporaryDirectory() as folder:
        model = tf.estimator.LinearClassifier(columns(tf)[1], folder).train(input_fn(tf), steps=3)
        return [variables_of(model), model.evaluate(input_fn(tf), steps=1), next(model.predict(input_fn(tf)))]


@scenario()
def wide_and_deep(tf):
    """It starts from weights of our choice, since those of the hidden layers cannot be seeded one by one."""
    dense, wide = columns(tf)

    class FixedStart(tf.train.SessionRunHook):
        def begin(self):
            self.start = [weight.assign(numbers(*weight.shape.as_list())) for weight in tf.trainable_variables()]

        def after_create_session(self, session, coordinator):
            session.run(self.start)

    with tempfile.TemporaryDirectory() as folder:
        model = tf.estimator.DNNLinearCombinedRegressor(folder, wide[:2], "Ftrl", dense, "Adagrad", [2])
        model.train(input_fn(tf), [FixedStart()], steps=2)
        return [variables_of(model), model.evaluate(input_fn(tf), steps=1)]


def line(tf, features, labels, optimizer):
    guess = tf.layers.dense(features["x"], 1, kernel_initializer=tf.ones_initializer())[:, 0]
    if labels is None:
        return {"predictions": {"y": guess}}
    loss = tf.losses.mean_squared_error(labels, guess)
    return {"predictions": {"y": guess}, "loss": loss, "train_op": optimizer.minimize(loss, tf.train.get_global_step())}


@scenario()
def trained_exported_and_served(tf):
    C = tf.contrib.estimator

    def model_fn(features, labels, mode):
        optimizer = C.clip_gradients_by_norm(tf.train.GradientDescentOptimizer(0.1), 0.5)
        return tf.estimator.EstimatorSpec(mode, **line(tf, features, labels, optimizer))

    def serving():
        inputs = {"x": tf.placeholder(tf.float32, [None, 2])}
        return tf.estimator.export.ServingInputReceiver(inputs, inputs)

    with tempfile.TemporaryDirectory() as folder:
        model = C.add_metrics(tf.estimator.Estimator(model_fn, folder), lambda labels: {"m": tf.metrics.mean(labels)})
        specs = tf.estimator.TrainSpec(input_fn(tf), 3), tf.estimator.EvalSpec(input_fn(tf), 1)
        scores, _ = tf.estimator.train_and_evaluate(model, *specs)
        predictors = [
            tf.contrib.predictor.from_saved_model(model.export_savedmodel(folder, serving)),
            tf.contrib.predictor.from_estimator(model, serving),
        ]
        served = [predict({"x": FEATURES["x"]}) for predict in predictors]
        return [scores, served, next(C.forward_features(model, "id").predict(input_fn(tf)))]


@scenario()
def tpu_estimator_on_cpu(tf):
    T = tf.contrib.tpu

    def model_fn(features, labels, mode, params):
        metrics = lambda y: {"mean": tf.metrics.mean(y * params["batch_size"])}
        parts = line(tf, features, labels, tf.train.GradientDescentOptimizer(0.1))
        return T.TPUEstimatorSpec(mode, eval_metrics=(metrics, [parts["predictions"]["y"]]), **parts)

    with tempfile.TemporaryDirectory() as folder:
        layout = T.TPUConfig(10, 8, per_host_input_for_training=T.InputPipelineConfig.PER_HOST_V2)
        config = T.RunConfig(cluster=None, master=None, model_dir=folder, tpu_config=layout)
        model = T.TPUEstimator(model_fn, config=config, use_tpu=False, train_batch_size=4, eval_batch_size=2)
        data = lambda params: input_fn(tf)()
        return model.train(data, max_steps=2).evaluate(data, steps=1)


@scenario(
    binary=(lambda C: C.binary_classification_head(), 1, LABELS),
    classes=(lambda C: C.multi_class_head(3), 3, LABELS),
    regression=(lambda C: C.regression_head(label_dimension=2), 2, numbers(4, 2, phase=1)),
    poisson=(lambda C: C.poisson_regression_head(), 1, 2.0 * LABELS.astype("float32")),
    logistic=(lambda C: C.logistic_regression_head(), 1, LABELS.astype("float32") / 2),
)
def head(tf, case):
    make, width, labels = case
    spec = make(tf.contrib.estimator).create_estimator_spec(
        features={},
        mode="train",
        logits=tf.constant(numbers(4, width)),
        labels=tf.constant(labels),
        train_op_fn=tf.identity,
    )
    return observe(tf, [spec.loss, spec.predictions])
