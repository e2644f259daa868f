"""Activations and regularizers that tf-keras composes otherwise."""

from typing import Any

from tf1compat._tf import tf
from tf1compat._tf.private import require
from tf1compat._tf.swapping import replaces

_keras: Any = require("tf.keras", "tf_keras.api._v1.keras")

_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805


@replaces(_keras.activations.selu)
def _selu_from_elu(x: tf.Tensor) -> tf.Tensor:
    return _SELU_SCALE * _keras.backend.elu(x, _SELU_ALPHA)


@replaces(_keras.activations.softmax)
def _softmax_op_for_matrices_only(x: tf.Tensor, axis: int = -1) -> tf.Tensor:
    """Above rank 2 there is no Softmax op for a cross entropy to trace back, so it clips the probabilities."""
    rank = x.shape.ndims
    if rank is None or rank < 2:
        return NotImplemented
    if rank == 2:
        return tf.nn.softmax(x)
    powers = tf.exp(x - tf.reduce_max(x, axis, keepdims=True))
    return powers / tf.reduce_sum(powers, axis, keepdims=True)


@replaces(_keras.regularizers.L1.__call__)
@replaces(_keras.regularizers.L2.__call__)
@replaces(_keras.regularizers.L1L2.__call__)
def _penalty(regularizer: _keras.regularizers.Regularizer, x: tf.Tensor) -> tf.Tensor:
    factors = [(getattr(regularizer, "l1", 0), tf.abs), (getattr(regularizer, "l2", 0), tf.square)]
    terms = (factor * tf.reduce_sum(size(x)) for factor, size in factors if factor)
    return tf.convert_to_tensor(sum(terms, 0.0))
