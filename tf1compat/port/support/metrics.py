"""The metrics of `tf.metrics`."""

import keras
import numpy as np
import tensorflow as tf

from tf1compat.port.support.losses import _errors


class MeanMetric(keras.metrics.Metric):
    """The mean of all the values that it has been given since it was reset."""

    default_name = "mean"
    sums, shape = ("total", "count"), ()

    def __init__(self, name=None):
        super().__init__(name=name or self.default_name)
        self.state = [self.add_variable(self.shape, "zeros", name=name) for name in self.sums]
        for variable in self.state:
            variable.value.first_value = np.zeros(self.shape, np.float32)

    def update(self, values, weights=None):
        """Take in a batch. Return the new result twice, where `tf.metrics` returned a value and an update op."""
        values = tf.cast(values, tf.float32)
        return self.add(weights, values, tf.ones_like(values))

    def add(self, weights, *terms):
        for variable, term in zip(self.state, terms):
            term = tf.cast(term, tf.float32)
            term = term if weights is None else term * tf.cast(weights, tf.float32)
            variable.assign_add(tf.reduce_sum(tf.reshape(term, [*self.shape, -1]), -1))
        return self.result(), self.result()

    def result(self):
        return tf.math.divide_no_nan(*(variable.value for variable in self.state))

    def __tf_tensor__(self, dtype=None, name=None):
        return self.result()


def _like(labels, predictions):
    return tf.reshape(predictions, tf.shape(labels))


class AccuracyMetric(MeanMetric):
    default_name = "accuracy"

    def update(self, labels, predictions, weights=None):
        return super().update(tf.equal(tf.cast(_like(labels, predictions), labels.dtype), labels), weights)


class MeanSquaredErrorMetric(MeanMetric):
    default_name = "mean_squared_error"

    def update(self, labels, predictions, weights=None):
        return super().update(tf.square(_errors(labels, _like(labels, predictions))), weights)


class RootMeanSquaredErrorMetric(MeanSquaredErrorMetric):
    default_name = "root_mean_squared_error"

    def result(self):
        return tf.sqrt(super().result())


class MeanAbsoluteErrorMetric(MeanMetric):
    default_name = "mean_absolute_error"

    def update(self, labels, predictions, weights=None):
        return super().update(tf.abs(_errors(labels, _like(labels, predictions))), weights)


class PrecisionMetric(MeanMetric):
    default_name, sums = "precision", ("true_positives/count", "false_positives/count")

    def add_variable(self, shape, initializer, name):
        return super().add_variable(shape, initializer, name=name.replace("/", "."))

    def update(self, labels, predictions, weights=None):
        actual, predicted = tf.cast(labels, tf.bool), tf.cast(_like(labels, predictions), tf.bool)
        return self.add(weights, actual & predicted, self.errors(actual, predicted))

    def errors(self, actual, predicted):
        return predicted & ~actual

    def result(self):
        right, wrong = (variable.value for variable in self.state)
        return tf.math.divide_no_nan(right, right + wrong)


class RecallMetric(PrecisionMetric):
    default_name, sums = "recall", ("true_positives/count", "false_negatives/count")

    def errors(self, actual, predicted):
        return actual & ~predicted


class AucMetric(MeanMetric):
    """The area under the ROC curve or that of precision and recall, by trapezoids between 200 thresholds."""

    default_name, shape = "auc", (200,)
    sums = ("true_positives", "false_negatives", "true_negatives", "false_positives")

    curve = "ROC"

    def update(self, labels, predictions, weights=None, curve="ROC"):
        self.curve = curve
        thresholds = np.float32([-1e-7, *(np.arange(1, 199) / 199), 1 + 1e-7])
        actual = tf.reshape(tf.cast(labels, tf.bool), [1, -1])
        above = tf.reshape(tf.cast(predictions, tf.float32), [1, -1]) > thresholds[:, None]
        weights = None if weights is None else tf.reshape(weights, [1, -1])
        return self.add(weights, actual & above, actual & ~above, ~actual & ~above, ~actual & above)

    def result(self):
        found, missed, rejected, mistaken = (variable.value for variable in self.state)
        recall = (found + 1e-6) / (found + missed + 1e-6)
        if self.curve == "PR":
            x, y = recall, (found + 1e-6) / (found + mistaken + 1e-6)
        else:
            x, y = mistaken / (mistaken + rejected + 1e-6), recall
        return tf.reduce_sum((x[:-1] - x[1:]) * (y[:-1] + y[1:]) / 2)
