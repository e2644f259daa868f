"""Gradients of special functions and Fourier transforms, and those that old TensorFlow lacked."""

from typing import List, Optional, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import swapping, tf, v1
from tf1compat.aliases import Function, Operation, Tensor
from tf1compat.legacy.op_gradients.broadcast import Broadcast
from tf1compat.legacy.seeds.op_counts import computes_extra_ops, extra_ops, unknown_op_count


@swapping.replaces_gradient("BesselI1e")
def bessel_i1e(op: Operation, upstream: Tensor) -> Tensor:
    """Keep zero out of the division. Otherwise the second gradient is NaN there, as it is on TensorFlow 2.15."""
    x, y = op.inputs[0], op.outputs[0]
    tiny, zeros = np.finfo(x.dtype.as_numpy_dtype).eps, v1.zeros_like(x)
    regular = v1.abs(x) > tiny
    away = v1.where(regular, x, tiny + zeros)
    slope = tf.math.bessel_i0e(away) - y * (v1.sign(away) + v1.reciprocal(away))
    return upstream * v1.where(regular, slope, 0.5 + zeros)


@swapping.replaces_gradient("Igamma")
def igamma(op: Operation, upstream: Tensor) -> Tuple[Optional[Tensor], Tensor]:
    """Take a plain logarithm where today's gradient has xlogy, and give `a` a gradient only from 1.10 on."""
    a, x = op.inputs
    broadcast = Broadcast(op)
    to_x = broadcast.sum_back(1, v1.exp(-x + (a - 1) * v1.log(x) - v1.lgamma(a)) * upstream)
    if not changes.GAMMA_GRADIENTS.happened:
        return None, to_x
    return broadcast.sum_back(0, tf.raw_ops.IgammaGradA(a=a, x=x) * upstream), to_x


@swapping.replaces_gradient("Igammac")
def igammac(op: Operation, upstream: Tensor) -> Tuple[Optional[Tensor], Tensor]:
    """Negate the old gradient of igamma."""
    to_a, to_x = igamma(op, upstream)
    return None if to_a is None else -to_a, -to_x


@swapping.replaces_gradient("Betainc")
def betainc(op: Operation, upstream: Tensor) -> Tuple[None, None, Tensor]:
    """Take plain logarithms where today's gradient has xlogy and xlog1py."""
    a, b, x = op.inputs
    shape_of_a, shape = v1.shape(a), v1.shape(x)
    _, axes = tf.raw_ops.BroadcastGradientArgs(s0=shape_of_a, s1=shape)
    log_beta = v1.lgamma(a) + v1.lgamma(b) - v1.lgamma(a + b)
    density = v1.exp((b - 1) * v1.log(1 - x) + (a - 1) * v1.log(x) - log_beta)
    return None, None, v1.reshape(v1.reduce_sum(density * upstream, axes), shape)


@swapping.replaces_gradient("Atan2")
def atan2(op: Operation, upstream: Tensor) -> Tuple[Tensor, Tensor]:
    """Sum nothing back to the inputs, since the old gradient did not undo broadcasting."""
    y, x = op.inputs
    if not (y.shape.is_compatible_with(x.shape) and y.shape.ndims == x.shape.ndims):
        return NotImplemented
    scaled = upstream / (v1.square(x) + v1.square(y))
    return x * scaled, -y * scaled


@computes_extra_ops(swapping.registered_gradient("IRFFT"))
@computes_extra_ops(swapping.registered_gradient("IRFFT2D"))
def inverse_transform_gradient(op: Operation, upstream: Tensor) -> int:
    """Count four ops for slicing the last length. Today it is a constant, and all the lengths are a second one."""
    return 0 if tf.get_static_value(op.inputs[1]) is None else 2


@swapping.replaces_gradient("EuclideanNorm")
@swapping.replaces_gradient("SparseToDense", before=changes.SPARSE_TO_DENSE_GRADIENT)
@swapping.replaces_gradient("RandomGamma", before=changes.GAMMA_GRADIENTS)
@swapping.replaces_gradient("RGBToHSV", before=changes.HSV_GRADIENT)
def no_gradient(op: Operation, upstream: Tensor) -> List[None]:
    """Return no gradient for any input, since the op had none."""
    return [None] * len(op.inputs)


@swapping.wraps_calls(swapping.registered_gradient("TopKV2"), before=changes.TOP_K_SECOND_GRADIENT)
def top_k(original: Function, op: Operation, *upstream: Tensor) -> List[Tensor]:
    """Stop the second gradient. The first was built from sparse_to_dense, which had no gradient."""
    to_values, to_k = original(op, *upstream)
    return [v1.stop_gradient(to_values), to_k]


extra_ops("gradient of Igammac", 1, before=changes.OP_COUNTS_1_2)
unknown_op_count("gradient of FFT", "gradient of FFT2D", "gradient of FFT3D", before=changes.OP_COUNTS_1_12)
unknown_op_count("gradient of TopKV2", before=changes.OP_COUNTS_1_12)
