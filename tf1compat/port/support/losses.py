"""The losses and metrics of `tf.losses` and `tf.metrics`."""

import keras
import tensorflow as tf

from tf1compat.port.support.steps import add_to_collection, get_collection
from tf1compat.port.support.variables import variables_of


class Reduction:
    NONE, SUM, MEAN = "none", "weighted_sum", "weighted_mean"
    SUM_OVER_BATCH_SIZE = "weighted_sum_over_batch_size"
    SUM_BY_NONZERO_WEIGHTS = SUM_OVER_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights"


def compute_weighted_loss(
    losses, weights=1.0, scope=None, loss_collection="losses", reduction=Reduction.SUM_BY_NONZERO_WEIGHTS
):
    weights = tf.cast(weights, losses.dtype)
    weights = tf.squeeze(weights, -1) if (weights.shape.rank or 0) > (losses.shape.rank or 99) else weights
    weights *= tf.ones_like(losses)
    loss = losses * weights if reduction == Reduction.NONE else tf.reduce_sum(losses * weights)
    if reduction == Reduction.MEAN:
        loss = tf.math.divide_no_nan(loss, tf.reduce_sum(weights))
    elif reduction == Reduction.SUM_BY_NONZERO_WEIGHTS:
        loss = tf.math.divide_no_nan(loss, tf.math.count_nonzero(weights, dtype=loss.dtype))
    elif reduction == Reduction.SUM_OVER_BATCH_SIZE:
        loss = tf.math.divide_no_nan(loss, tf.cast(tf.size(losses), loss.dtype))
    add_to_collection(loss_collection, loss)
    return loss


def _errors(labels, predictions):
    return tf.cast(predictions, tf.float32) - tf.cast(labels, tf.float32)


def mean_squared_error(labels, predictions, *args, **kwargs):
    return compute_weighted_loss(tf.square(_errors(labels, predictions)), *args, **kwargs)


def absolute_difference(labels, predictions, *args, **kwargs):
    return compute_weighted_loss(tf.abs(_errors(labels, predictions)), *args, **kwargs)


def huber_loss(labels, predictions, weights=1.0, delta=1.0, **kwargs):
    errors = tf.abs(_errors(labels, predictions))
    quadratic = tf.minimum(errors, delta)
    return compute_weighted_loss(0.5 * quadratic**2 + delta * (errors - quadratic), weights, **kwargs)


def log_loss(labels, predictions, weights=1.0, epsilon=1e-7, **kwargs):
    labels = tf.cast(labels, tf.float32)
    losses = -labels * tf.math.log(predictions + epsilon) - (1 - labels) * tf.math.log(1 - predictions + epsilon)
    return compute_weighted_loss(losses, weights, **kwargs)


def hinge_loss(labels, logits, *args, **kwargs):
    return compute_weighted_loss(tf.nn.relu(1 - (2 * tf.cast(labels, tf.float32) - 1) * logits), *args, **kwargs)


def softmax_cross_entropy(onehot_labels, logits, weights=1.0, label_smoothing=0, **kwargs):
    labels = tf.cast(onehot_labels, logits.dtype)
    labels = labels * (1 - label_smoothing) + label_smoothing / tf.cast(tf.shape(labels)[-1], logits.dtype)
    return compute_weighted_loss(
        tf.nn.softmax_cross_entropy_with_logits(tf.stop_gradient(labels), logits), weights, **kwargs
    )


def sigmoid_cross_entropy(multi_class_labels, logits, weights=1.0, label_smoothing=0, **kwargs):
    labels = tf.cast(multi_class_labels, logits.dtype) * (1 - label_smoothing) + 0.5 * label_smoothing
    return compute_weighted_loss(tf.nn.sigmoid_cross_entropy_with_logits(labels, logits), weights, **kwargs)


def sparse_softmax_cross_entropy(labels, logits, *args, **kwargs):
    labels = tf.convert_to_tensor(labels)
    labels = tf.squeeze(labels, -1) if labels.shape.rank == logits.shape.rank else labels
    return compute_weighted_loss(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits), *args, **kwargs)


def sequence_loss_by_example(logits, targets, weights, average_across_timesteps=True, name=None):
    losses = (
        tf.nn.sparse_softmax_cross_entropy_with_logits(tf.reshape(target, [-1]), logit)
        for logit, target in zip(logits, targets)
    )
    total = tf.add_n([loss * weight for loss, weight in zip(losses, weights)])
    return total / (tf.add_n(weights) + 1e-12) if average_across_timesteps else total


def sequence_loss(logits, targets, weights, average_across_timesteps=True, average_across_batch=True, name=None):
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(targets, logits) * weights
    axes = [axis for axis, averaged in enumerate((average_across_batch, average_across_timesteps)) if averaged]
    return tf.math.divide_no_nan(tf.reduce_sum(losses, axes), tf.reduce_sum(weights, axes)) if axes else losses


def add_loss(loss, loss_collection="losses"):
    add_to_collection(loss_collection, loss)


def get_losses(scope=None):
    return get_collection("losses", scope)


def regularization_losses(*holders, scope=None):
    regularized = [
        variable for variable in variables_of(*holders, scope=scope) if getattr(variable, "regularizer", None)
    ]
    penalties = [variable.regularizer(tf.convert_to_tensor(variable)) for variable in regularized]
    return [penalty for penalty in penalties if penalty is not None] + get_collection("regularization_losses")


def regularization_loss(*holders, scope=None):
    return tf.add_n(regularization_losses(*holders, scope=scope) or [tf.constant(0.0)])


def total_loss(*holders, add_regularization_losses=True):
    return tf.add_n(get_losses() + (regularization_losses(*holders) if add_regularization_losses else []))


def apply_regularization(regularizer, weights_list):
    penalty = (
        tf.add_n([regularizer(tf.convert_to_tensor(weights)) for weights in weights_list])
        if regularizer
        else tf.constant(0.0)
    )
    add_to_collection("regularization_losses", penalty)
    return penalty


def batch_accuracy(predictions, labels, name=None):
    return tf.reduce_mean(tf.cast(tf.equal(predictions, labels), tf.float32))


def l1_l2_regularizer(scale_l1=1.0, scale_l2=1.0, scope=None):
    return keras.regularizers.L1L2(scale_l1, scale_l2 / 2)


def cosine_distance(labels, predictions, axis=None, weights=1.0, dim=None, **kwargs):
    products = tf.reduce_sum(tf.cast(labels, tf.float32) * predictions, dim if axis is None else axis, keepdims=True)
    return compute_weighted_loss(1 - products, weights, **kwargs)


def contrib_log_loss(predictions, labels, weights=1.0, epsilon=1e-7, scope=None, weight=None):
    return log_loss(labels, predictions, weights if weight is None else weight, epsilon)


def contrib_mean_squared_error(predictions, labels, weights=1.0, scope=None):
    return mean_squared_error(labels, predictions, weights)


def contrib_softmax_cross_entropy(logits, onehot_labels, weights=1.0, label_smoothing=0, scope=None):
    return softmax_cross_entropy(onehot_labels, logits, weights, label_smoothing)


def contrib_sparse_softmax_cross_entropy(logits, labels, weights=1.0, scope=None):
    return sparse_softmax_cross_entropy(labels, logits, weights)


def sequence_loss_of_lists(
    logits, targets, weights, average_across_timesteps=True, average_across_batch=True, name=None
):
    losses = sequence_loss_by_example(logits, targets, weights, average_across_timesteps)
    return tf.reduce_mean(losses) if average_across_batch else tf.reduce_sum(losses)
