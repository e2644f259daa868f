"""Gradients of arithmetic and other element-wise ops."""

from functools import partial
from typing import Tuple

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Operation, Tensor
from tf1compat.legacy.known_differences import other_values
from tf1compat.legacy.op_gradients.broadcast import Broadcast, Pair, same_shape, skipped_inputs
from tf1compat.legacy.seeds.op_counts import extra_ops, unknown_op_count
from tf1compat.versions import Change


def _skips_sums(op: Operation, upstream: Tensor, shortcut: Change) -> bool:
    """Return whether nothing was broadcast, in a release that has the `shortcut` for that case."""
    return shortcut.happened and isinstance(upstream, tf.Tensor) and same_shape(upstream, *op.inputs)


def _with_constant_scalar(op: Operation) -> bool:
    """Return whether the second input is a scalar whose gradient a tape does not need."""
    return 1 in skipped_inputs(op) and op.inputs[1].shape.ndims == 0


@swapping.replaces_gradient("Add")
def add(op: Operation, upstream: Tensor) -> Pair:
    """Sum the gradient back to each input, even where the shapes make that needless."""
    if _with_constant_scalar(op):
        return upstream, None
    if _skips_sums(op, upstream, changes.SAME_SHAPE_ADD_GRADIENT):
        return upstream, upstream
    return Broadcast(op, upstream).sum_both(lambda: upstream, lambda: upstream)


@swapping.replaces_gradient("Sub")
def subtract(op: Operation, upstream: Tensor) -> Pair:
    """Sum the gradient back to each input, even where the shapes make that needless."""
    if _with_constant_scalar(op):
        return upstream, None
    if _skips_sums(op, upstream, changes.SAME_SHAPE_SUB_GRADIENT):
        return upstream, -upstream
    return Broadcast(op, upstream).sum_both(lambda: upstream, lambda: v1.negative(upstream))


@swapping.replaces_gradient("Mul")
def multiply(op: Operation, upstream: Tensor) -> Pair:
    """Sum the products back to each input, even where the shapes make that needless."""
    x, y = op.inputs
    if _with_constant_scalar(op):
        return v1.multiply(upstream, v1.conj(y)), None
    if _skips_sums(op, upstream, changes.SAME_SHAPE_ADD_GRADIENT) and upstream.dtype in (tf.int32, tf.float32):
        return v1.multiply(upstream, y), v1.multiply(upstream, x)
    return Broadcast(op, upstream).sum_both(
        lambda: v1.multiply(upstream, v1.conj(y)), lambda: v1.multiply(v1.conj(x), upstream)
    )


@swapping.replaces_gradient("MulNoNan")
def multiply_no_nan(op: Operation, upstream: Tensor) -> Pair:
    """Sum the products back to both inputs, unless all shapes are equal."""
    x, y = op.inputs
    to_x, to_y = tf.math.multiply_no_nan(upstream, y), tf.math.multiply_no_nan(x, upstream)
    if same_shape(upstream, x, y):
        return to_x, to_y
    broadcast = Broadcast(op)
    return broadcast.sum_back(0, to_x), broadcast.sum_back(1, to_y)


def _quotient_rule(divide: Function, op: Operation, upstream: Tensor) -> Pair:
    """Always sum the quotients back to both inputs."""
    broadcast = Broadcast(op)
    x, y = map(v1.conj, op.inputs)
    return broadcast.sum_back(0, divide(upstream, y)), broadcast.sum_back(1, upstream * divide(divide(-x, y), y))


swapping.replaces_gradient("RealDiv")(partial(_quotient_rule, v1.realdiv))
swapping.replaces_gradient("DivNoNan")(partial(_quotient_rule, v1.div_no_nan))


@swapping.replaces_gradient("Div")
def divide(op: Operation, upstream: Tensor) -> Pair:
    """Divide by the square of the divisor. Today the gradient divides by it twice."""
    broadcast = Broadcast(op)
    x, y = map(v1.conj, op.inputs)
    return broadcast.sum_back(0, v1.div(upstream, y)), broadcast.sum_back(1, upstream * v1.div(-x, v1.square(y)))


@swapping.replaces_gradient("FloorMod")
def floor_mod(op: Operation, upstream: Tensor) -> Pair:
    """Always sum the gradient back to both inputs."""
    broadcast = Broadcast(op)
    return broadcast.sum_back(0, upstream), broadcast.sum_back(1, upstream * -v1.floor_div(*op.inputs))


@swapping.replaces_gradient("Pow")
def power(op: Operation, upstream: Tensor) -> Pair:
    """Build the gradient of the exponent even if it is not needed, and guard its logarithm only from 1.13 on."""
    broadcast = Broadcast(op, upstream)
    base, exponent, result = map(v1.conj, (*op.inputs, *op.outputs))
    to_base = broadcast.sum_back(0, upstream * exponent * v1.pow(base, exponent - 1))
    has_log = v1.not_equal(base, 0) if base.dtype.is_complex else base > 0
    guarded = v1.where(has_log, base, v1.ones_like(base)) if changes.POW_GRADIENT_GUARDED.happened else base
    log = v1.where(has_log, v1.log(guarded), v1.zeros_like(base))
    return to_base, broadcast.sum_back(1, upstream * result * log)


def _choice_rule(first_wins: Function, op: Operation, upstream: Tensor) -> Pair:
    """Choose with Select ops, between the gradient and a Fill of zeros. Today they are SelectV2 ops."""
    broadcast = Broadcast(op)
    zeros = v1.zeros(v1.shape(upstream), upstream.dtype)
    first = first_wins(*op.inputs)
    if changes.MAXIMUM_GRADIENT_ONE_MASK.happened:
        to_second = v1.where(first, zeros, upstream)
    else:
        to_second = v1.where(v1.logical_not(first), upstream, zeros)
    return broadcast.sum_back(0, v1.where(first, upstream, zeros)), broadcast.sum_back(1, to_second)


swapping.replaces_gradient("Maximum")(partial(_choice_rule, v1.greater_equal))
swapping.replaces_gradient("Minimum")(partial(_choice_rule, v1.less_equal))


@swapping.replaces_gradient("SquaredDifference")
def squared_difference(op: Operation, upstream: Tensor) -> Pair:
    """Negate the gradient of the second input after it is summed. Today it is negated before."""
    x, y = op.inputs
    with v1.control_dependencies([upstream]):
        slope = v1.scalar_mul(2.0, upstream) * (x - y)
    if _skips_sums(op, upstream, changes.STATIC_BROADCAST_GRADIENTS):
        return slope, -slope
    broadcast = Broadcast(op, upstream)
    return broadcast.sum_back(0, slope), -broadcast.sum_back(1, slope)


@swapping.replaces_gradient("Xlogy")
def xlogy(op: Operation, upstream: Tensor) -> Pair:
    """Give x a gradient of zero where it is zero."""
    x, y = op.inputs
    broadcast = Broadcast(op)
    log = tf.math.xlogy(v1.cast(v1.not_equal(x, 0), x.dtype), y)
    return broadcast.sum_back(0, log * upstream), broadcast.sum_back(1, tf.math.xdivy(x, y) * upstream)


@swapping.replaces_gradient("Complex")
def complex_number(op: Operation, upstream: Tensor) -> Pair:
    """Always sum the real and imaginary parts back to their inputs."""
    broadcast = Broadcast(op)
    return broadcast.sum_back(0, v1.real(upstream)), broadcast.sum_back(1, v1.imag(upstream))


def _summed_to(tensor: Tensor, gradient: Tensor, broadcast_shape: Tensor) -> Tensor:
    shape = v1.shape(tensor, out_type=broadcast_shape.dtype)
    axes, _ = internals.gen_array_ops.broadcast_gradient_args(shape, broadcast_shape)
    return v1.reshape(v1.reduce_sum(gradient, axes, keepdims=True), shape)


@swapping.replaces_gradient("BroadcastTo")
def broadcast_to(op: Operation, upstream: Tensor) -> Pair:
    """Compute the axes to sum over in the graph. Today a known shape is evaluated first."""
    return _summed_to(op.inputs[0], upstream, op.inputs[1]), None


@swapping.replaces_gradient("SelectV2")
def select(op: Operation, upstream: Tensor) -> Tuple[None, Tensor, Tensor]:
    """Always sum each side of the gradient back to its input."""
    condition, x, y = op.inputs
    zero, shape = v1.zeros([], upstream.dtype.base_dtype), v1.shape(op.outputs[0])
    to_x, to_y = v1.where_v2(condition, upstream, zero), v1.where_v2(condition, zero, upstream)
    return None, _summed_to(x, to_x, shape), _summed_to(y, to_y, shape)


@swapping.replaces_gradient("Sign")
def sign(op: Operation, upstream: Tensor) -> Tensor:
    """Fill the input's shape with zeros. Today this is a zeros_like."""
    return v1.zeros(v1.shape(op.inputs[0]), op.inputs[0].dtype)


unknown_op_count("gradient of DivNoNan", before=changes.OP_COUNTS_1_13)
extra_ops("gradient of ClipByValue", 2, before=changes.OP_COUNTS_1_9)
unknown_op_count("gradient of ComplexAbs", before=changes.OP_COUNTS_1_15)
other_values("gradient of FakeQuantWithMinMaxArgs", before=changes.FAKE_QUANT_GRADIENT_AS_TODAY)
