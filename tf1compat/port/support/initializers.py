"""Initializers and regularizers with TensorFlow 1's defaults. Each call of an unseeded one draws new values."""

import keras
import numpy as np
import tensorflow as tf


def constant_initializer(value=0):
    def initialize(shape, dtype=None):
        return tf.constant(np.asarray(value, tf.as_dtype(dtype or "float32").as_numpy_dtype), shape=shape)

    return initialize


def truncated_normal_initializer(mean=0.0, stddev=1.0, seed=None, dtype=None):
    return lambda shape, dtype=None: tf.random.truncated_normal(shape, mean, stddev, dtype or "float32", seed)


def variance_scaling_initializer(scale=1.0, mode="fan_in", distribution="truncated_normal", seed=None, dtype=None):
    distribution = "truncated_normal" if distribution == "normal" else distribution
    return lambda shape, dtype=None: keras.initializers.VarianceScaling(scale, mode, distribution, seed)(shape, dtype)


def glorot_uniform_initializer(seed=None, dtype=None):
    return variance_scaling_initializer(1.0, "fan_avg", "uniform", seed)


def glorot_normal_initializer(seed=None, dtype=None):
    return variance_scaling_initializer(1.0, "fan_avg", "truncated_normal", seed)


def orthogonal_initializer(gain=1.0, seed=None, dtype=None):
    return lambda shape, dtype=None: keras.initializers.Orthogonal(gain, seed)(shape, dtype)


def he_initializer(factor=2.0, mode="FAN_IN", uniform=False, seed=None, dtype=None):
    # Contrib made up for the truncation by a factor of 1.3 in the variance, and Keras does by 1 / 0.8796 ** 2.
    scale = factor if uniform else factor * 1.3 * 0.87962566**2
    return variance_scaling_initializer(scale, mode.lower(), "uniform" if uniform else "truncated_normal", seed)


def uniform_unit_scaling_initializer(factor=1.0, seed=None, dtype=None):
    def initialize(shape, dtype=None):
        limit = factor * (3 / max(np.prod(shape[:-1]), 1)) ** 0.5
        return tf.random.uniform(shape, -limit, limit, dtype or "float32", seed)

    return initialize


def xavier_initializer(uniform=True, seed=None, dtype=None):
    return he_initializer(1.0, "FAN_AVG", uniform, seed)


def l2_regularizer(scale):
    """Contrib's penalty is half of Keras's."""
    return lambda weights: scale * tf.nn.l2_loss(weights)


def l1_regularizer(scale):
    return lambda weights: scale * tf.reduce_sum(tf.abs(weights))
