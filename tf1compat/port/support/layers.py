"""The layers of `tf.layers` that Keras computes otherwise, and its functions that have no variables."""

import re

import keras
import tensorflow as tf

from tf1compat.port.support.scopes import get_layer
from tf1compat.port.support.steps import _collected, add_to_collection


def _if(condition, then, otherwise):
    if tf.is_tensor(condition):
        return tf.cond(tf.cast(condition, tf.bool), then, otherwise)
    return then() if condition else otherwise()


class BatchNormalization(keras.layers.BatchNormalization):
    """Batch normalization whose moving averages change only when `update_moving_averages` is called.

    For images it averages the variance with Bessel's correction, as TensorFlow 1's fused kernel did.
    """

    default_name = "batch_normalization"
    updates_at_once = False
    fused_ranks = (4,)

    def __init__(self, *args, fused=None, **kwargs):
        super().__init__(*args, **kwargs)
        self.fused = fused is not False

    def __call__(self, inputs, training=False):
        if not self.built:
            with keras.name_scope(self.name, caller=self), tf.init_scope():
                self.build(tuple(inputs.shape))
        return self.call(inputs, training)

    def call(self, inputs, training=False):
        inputs = tf.convert_to_tensor(inputs)
        rank = inputs.shape.rank
        axes = [axis for axis in range(rank) if axis != self.axis % rank]
        is_fused = self.fused and rank in self.fused_ranks
        moving = self.moving_mean.value, self.moving_variance.value
        mean, variance = _if(training, lambda: tf.nn.moments(inputs, axes), lambda: tuple(map(tf.identity, moving)))
        if training is not False and training is not None:
            count = tf.cast(tf.size(inputs) // tf.size(mean), mean.dtype)
            correction = count / tf.maximum(count - 1, 1) if is_fused else 1.0
            rate = (1 - self.momentum) * tf.cast(training, mean.dtype)

            def update():
                for average, value in zip(moving, (mean, variance * correction)):
                    average.assign_sub((average - value) * rate)

            update() if self.updates_at_once else add_to_collection("update_ops", (self.moving_mean.path, update))
        shape = [1 if axis in axes else -1 for axis in range(rank)]
        vectors = [
            None if vector is None else tf.reshape(vector, shape)
            for vector in (mean, variance, self.beta if self.center else None, self.gamma if self.scale else None)
        ]
        return tf.nn.batch_normalization(inputs, *vectors, max(self.epsilon, 1.001e-5) if is_fused else self.epsilon)


def update_moving_averages(scope=None):
    """Update the moving averages of the batch normalizations that this step has run so far."""
    pending = [entry for entry in _collected.get("update_ops", ()) if isinstance(entry, tuple)]
    for entry in pending:
        if re.match(scope or "", entry[0]):
            entry[1]()
            _collected["update_ops"] = [other for other in _collected["update_ops"] if other is not entry]
    return []


def dense(inputs, *args, **kwargs):
    return get_layer(keras.layers.Dense, *args, **kwargs)(inputs)


def conv1d(inputs, *args, **kwargs):
    return get_layer(keras.layers.Conv1D, *args, **kwargs)(inputs)


def conv2d(inputs, *args, **kwargs):
    return get_layer(keras.layers.Conv2D, *args, **kwargs)(inputs)


def conv2d_transpose(inputs, *args, **kwargs):
    return get_layer(keras.layers.Conv2DTranspose, *args, **kwargs)(inputs)


def conv3d(inputs, *args, **kwargs):
    return get_layer(keras.layers.Conv3D, *args, **kwargs)(inputs)


def conv3d_transpose(inputs, *args, **kwargs):
    return get_layer(keras.layers.Conv3DTranspose, *args, **kwargs)(inputs)


def separable_conv2d(inputs, *args, **kwargs):
    return get_layer(keras.layers.SeparableConv2D, *args, **kwargs)(inputs)


def batch_normalization(inputs, *args, training=False, **kwargs):
    return get_layer(BatchNormalization, *args, **kwargs)(inputs, training)


def dropout(inputs, rate=0.5, noise_shape=None, seed=None, training=False, name=None):
    return _if(training, lambda: tf.nn.dropout(inputs, rate, noise_shape, seed), lambda: tf.identity(inputs))


def flatten(inputs, name=None, scope=None):
    size = inputs.shape[1:].num_elements()
    return tf.reshape(inputs, [-1, size] if size else [tf.shape(inputs)[0], -1])


def max_pooling1d(inputs, pool_size, strides, padding="valid", name=None):
    return tf.nn.max_pool1d(inputs, pool_size, strides, padding.upper())


def max_pooling2d(inputs, pool_size, strides, padding="valid", name=None):
    return tf.nn.max_pool2d(inputs, pool_size, strides, padding.upper())


def max_pooling3d(inputs, pool_size, strides, padding="valid", name=None):
    return tf.nn.max_pool3d(inputs, pool_size, strides, padding.upper())


def average_pooling2d(inputs, pool_size, strides, padding="valid", name=None):
    return tf.nn.avg_pool2d(inputs, pool_size, strides, padding.upper())


def average_pooling1d(inputs, pool_size, strides, padding="valid", name=None):
    return tf.nn.avg_pool1d(inputs, pool_size, strides, padding.upper())
