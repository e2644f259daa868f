"""Gradients of special functions."""

from typing import Optional, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces_gradient
from tf1compat.legacy.compositions.derivatives.broadcasting import Broadcast


@replaces_gradient("BesselI1e")
def bessel_i1e(op: tf.Operation, upstream: tf.Tensor) -> tf.Tensor:
    """Zero stays out of the division, or the second gradient is NaN there, as it is on TensorFlow 2.15."""
    x, y = op.inputs[0], op.outputs[0]
    tiny, zeros = np.finfo(x.dtype.as_numpy_dtype).eps, v1.zeros_like(x)
    regular = v1.abs(x) > tiny
    away = v1.where(regular, x, tiny + zeros)
    slope = tf.math.bessel_i0e(away) - y * (v1.sign(away) + v1.reciprocal(away))
    return upstream * v1.where(regular, slope, 0.5 + zeros)


@replaces_gradient("Igamma")
def igamma(op: tf.Operation, upstream: tf.Tensor) -> Tuple[Optional[tf.Tensor], tf.Tensor]:
    a, x = op.inputs
    broadcast = Broadcast(op)
    to_x = broadcast.back(1, v1.exp(-x + (a - 1) * v1.log(x) - v1.lgamma(a)) * upstream)
    if not changes.GAMMA_GRADIENTS.happened:
        return None, to_x
    return broadcast.back(0, tf.raw_ops.IgammaGradA(a=a, x=x) * upstream), to_x


@replaces_gradient("Igammac")
def igammac(op: tf.Operation, upstream: tf.Tensor) -> Tuple[Optional[tf.Tensor], tf.Tensor]:
    to_a, to_x = igamma(op, upstream)
    return None if to_a is None else -to_a, -to_x


@replaces_gradient("Betainc")
def betainc(op: tf.Operation, upstream: tf.Tensor) -> Tuple[None, None, tf.Tensor]:
    a, b, x = op.inputs
    shape_of_a, shape = v1.shape(a), v1.shape(x)
    _, axes = tf.raw_ops.BroadcastGradientArgs(s0=shape_of_a, s1=shape)
    log_beta = v1.lgamma(a) + v1.lgamma(b) - v1.lgamma(a + b)
    density = v1.exp((b - 1) * v1.log(1 - x) + (a - 1) * v1.log(x) - log_beta)
    return None, None, v1.reshape(v1.reduce_sum(density * upstream, axes), shape)


@replaces_gradient("Atan2")
def atan2(op: tf.Operation, upstream: tf.Tensor) -> Tuple[tf.Tensor, tf.Tensor]:
    """The old gradient did not undo broadcasting."""
    y, x = op.inputs
    if not (y.shape.is_compatible_with(x.shape) and y.shape.ndims == x.shape.ndims):
        return NotImplemented
    scaled = upstream / (v1.square(x) + v1.square(y))
    return x * scaled, -y * scaled
