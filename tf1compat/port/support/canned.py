"""The ready-made Estimators, as one model function with a linear part and a deep part."""

import functools

import tensorflow as tf

from tf1compat.port.support.columns import input_layer, linear_model
from tf1compat.port.support.estimators import Estimator, EstimatorSpec, ModeKeys, current_model
from tf1compat.port.support.layers import dense, dropout
from tf1compat.port.support.metrics import AccuracyMetric, AucMetric, MeanMetric, PrecisionMetric, RecallMetric
from tf1compat.port.support.optimizers import gradients_and_variables, optimizer_from
from tf1compat.port.support.scopes import get_global_step, layer_scope, once
from tf1compat.port.support.variables import trainable_variables_of


def _metric(cls, *args, **kwargs):
    return once(lambda: cls()).update(*args, **kwargs)


class _Regression:
    def __init__(self, label_dimension=1):
        self.size = label_dimension

    def predictions(self, logits):
        return {"predictions": logits}

    def losses(self, labels, logits):
        return tf.square(tf.reshape(tf.cast(labels, tf.float32), tf.shape(logits)) - logits)

    def metrics(self, labels, predictions):
        return {
            "label/mean": _metric(MeanMetric, labels),
            "prediction/mean": _metric(MeanMetric, predictions["predictions"]),
        }


class _Classification:
    """Two classes have one logit, that of the second."""

    def __init__(self, n_classes=2, label_vocabulary=None):
        self.size = 1 if n_classes == 2 else n_classes
        self.names = list(label_vocabulary or map(str, range(n_classes)))

    def _of_all_classes(self, logits):
        return tf.pad(logits, [[0, 0], [1, 0]]) if self.size == 1 else logits

    def _ids(self, labels):
        labels = tf.reshape(labels, [-1, 1])
        return tf.argmax(tf.equal(labels, self.names), 1)[:, None] if labels.dtype == tf.string else labels

    def predictions(self, logits):
        probabilities = tf.nn.softmax(self._of_all_classes(logits))
        ids = tf.argmax(self._of_all_classes(logits), 1)[:, None]
        every = tf.zeros_like(probabilities, tf.int32) + tf.range(len(self.names))
        found = {"logits": logits, "probabilities": probabilities, "class_ids": ids, "all_class_ids": every}
        found.update(classes=tf.gather(self.names, ids), all_classes=tf.gather(self.names, every))
        return {**found, "logistic": tf.sigmoid(logits)} if self.size == 1 else found

    def losses(self, labels, logits):
        if self.size == 1:
            return tf.nn.sigmoid_cross_entropy_with_logits(tf.cast(self._ids(labels), tf.float32), logits)
        return tf.nn.sparse_softmax_cross_entropy_with_logits(tf.cast(self._ids(labels)[:, 0], tf.int64), logits)

    def metrics(self, labels, predictions):
        labels, chosen = self._ids(labels), predictions["class_ids"]
        found = {"accuracy": _metric(AccuracyMetric, labels, chosen)}
        if self.size == 1:
            share, _ = found["label/mean"] = _metric(MeanMetric, labels)
            found["accuracy_baseline"] = (tf.maximum(share, 1 - share),) * 2
            found["prediction/mean"] = _metric(MeanMetric, predictions["logistic"])
            found["auc"] = _metric(AucMetric, labels, predictions["logistic"])
            found["auc_precision_recall"] = _metric(AucMetric, labels, predictions["logistic"], curve="PR")
            found.update(
                precision=_metric(PrecisionMetric, labels, chosen), recall=_metric(RecallMetric, labels, chosen)
            )
        return found


def _deep_part(columns, hidden_units, activation_fn, rate, features, size, training):
    with layer_scope("input_from_feature_columns"):
        values = input_layer(features, columns)
    for index, units in enumerate(hidden_units):
        values = dense(values, units, activation_fn, name=f"hiddenlayer_{index}")
        values = dropout(values, rate, training=training) if rate else values
    return dense(values, size, name="logits")


def _linear_part(columns, features, size, training):
    return linear_model(features, columns, size)


def _canned_estimator(task, parts, model_dir, config):
    """`parts` has, for the scope of each part, its function, its optimizer and its default learning rate."""

    def model_fn(features, labels, mode):
        logits = 0
        for name, (part, _, _) in parts.items():
            with layer_scope(name):
                logits += part(features, task.size, mode == ModeKeys.TRAIN)
        predictions = task.predictions(logits)
        if mode == ModeKeys.PREDICT:
            return EstimatorSpec(mode, predictions)
        losses = task.losses(labels, logits)
        loss = tf.reduce_sum(losses)
        if mode == ModeKeys.EVAL:
            metrics = {"average_loss": _metric(MeanMetric, losses), **task.metrics(labels, predictions)}
            return EstimatorSpec(mode, loss=loss, eval_metric_ops=metrics)
        for name, (_, given, rate) in parts.items():
            optimizer = once(lambda given=given, rate=rate: given() if callable(given) else optimizer_from(given, rate))
            optimizer.apply_gradients(
                gradients_and_variables(loss, trainable_variables_of(current_model(), scope=name))
            )
        get_global_step().assign_add(1)
        return EstimatorSpec(mode, loss=loss)

    return Estimator(model_fn, model_dir, config)


def _dnn(
    cls,
    hidden_units,
    feature_columns,
    model_dir=None,
    *,
    optimizer="Adagrad",
    activation_fn=tf.nn.relu,
    dropout=None,
    config=None,
    **task,
):
    part = functools.partial(_deep_part, feature_columns, hidden_units, activation_fn, dropout)
    return _canned_estimator(cls(**task), {"dnn": (part, optimizer, 0.05)}, model_dir, config)


def _linear(cls, feature_columns, model_dir=None, *, optimizer="Ftrl", config=None, **task):
    part, rate = functools.partial(_linear_part, feature_columns), min(0.2, len(feature_columns) ** -0.5)
    return _canned_estimator(cls(**task), {"linear": (part, optimizer, rate)}, model_dir, config)


def _wide_and_deep(
    cls,
    model_dir=None,
    linear_feature_columns=None,
    linear_optimizer="Ftrl",
    dnn_feature_columns=None,
    dnn_optimizer="Adagrad",
    dnn_hidden_units=None,
    dnn_activation_fn=tf.nn.relu,
    dnn_dropout=None,
    config=None,
    **task,
):
    parts = {}
    if dnn_feature_columns:
        part = functools.partial(_deep_part, dnn_feature_columns, dnn_hidden_units, dnn_activation_fn, dnn_dropout)
        parts["dnn"] = part, dnn_optimizer, 0.001
    if linear_feature_columns:
        rate = min(0.005, len(linear_feature_columns) ** -0.5)
        parts["linear"] = functools.partial(_linear_part, linear_feature_columns), linear_optimizer, rate
    return _canned_estimator(cls(**task), parts, model_dir, config)


DNNClassifier = functools.partial(_dnn, _Classification)
DNNRegressor = functools.partial(_dnn, _Regression)
LinearClassifier = functools.partial(_linear, _Classification)
LinearRegressor = functools.partial(_linear, _Regression)
DNNLinearCombinedClassifier = functools.partial(_wide_and_deep, _Classification)
DNNLinearCombinedRegressor = functools.partial(_wide_and_deep, _Regression)
