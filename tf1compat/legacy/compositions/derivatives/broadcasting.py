"""Gradients of the ops that broadcast two inputs."""

from typing import Any, Callable, Optional, Sequence, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import registered_gradient, replaces_gradient
from tf1compat._tf.v2.internals import gen_array
from tf1compat.legacy.seeds.op_counts import count_unbuilt, is_first_in_graph
from tf1compat.versions import Change

Pair = Tuple[Any, Any]


class Broadcast:
    """Sums a gradient back to the shape of input 0 or input 1 of `op`."""

    def __init__(self, op: Any, upstream: Optional[Any] = None) -> None:
        """Given `upstream`, do as 1.15 did for the commonest ops: build only what the known shapes call for."""
        x, y = op.inputs[:2]
        self.needed = (True, True)
        self.unwanted = _unwanted(op)
        if not (isinstance(upstream, tf.Tensor) and changes.STATIC_BROADCAST_GRADIENTS.happened):
            self.shapes = (v1.shape(x), v1.shape(y))
        elif not (x.shape.is_fully_defined() and y.shape.is_fully_defined()):
            self.shapes = (gen_array.shape(x), gen_array.shape(y))
        else:
            self.shapes = (np.array(x.shape.as_list(), np.int32), np.array(y.shape.as_list(), np.int32))
            self.needed = (not _same_shape(x, upstream), not _same_shape(y, upstream))
            self.axes = _known_axes(self.shapes)
            return
        self.axes = gen_array.broadcast_gradient_args(*self.shapes)

    def back(self, index: int, gradient: Any) -> Any:
        if not self.needed[index]:
            return gradient
        return gen_array.reshape(v1.reduce_sum(gradient, self.axes[index]), self.shapes[index])

    def each(self, *gradients: Callable[[], tf.Tensor]) -> Pair:
        """Build the gradient of each input that is wanted, and sum it back."""
        x, y = (None if index in self.unwanted else self.back(index, build()) for index, build in enumerate(gradients))
        return x, y


def _known_axes(shapes: Pair) -> Pair:
    # 1.15 built a BroadcastGradientArgs op and its two constants once for each pair of shapes, to evaluate it.
    if is_first_in_graph(("broadcast", *map(tuple, shapes))):
        count_unbuilt(3)
    rank = max(map(len, shapes))
    x, y = (np.flatnonzero(np.pad(shape == 1, (rank - len(shape), 0), constant_values=True)) for shape in shapes)
    return x.astype(np.int32), y.astype(np.int32)


def _same_shape(*tensors: Any) -> bool:
    return all(it.shape.is_fully_defined() and it.shape.as_list() == tensors[0].shape.as_list() for it in tensors)


def _unbroadcast(op: Any, upstream: Any, shortcut: Change) -> bool:
    return shortcut.happened and isinstance(upstream, tf.Tensor) and _same_shape(upstream, *op.inputs)


def _unwanted(op: Any) -> Sequence[int]:
    """Return the inputs whose gradients a tape does not need. `tf.gradients` wants them all."""
    return getattr(op, "skip_input_indices", None) or ()


def _with_constant_scalar(op: Any) -> bool:
    return 1 in _unwanted(op) and op.inputs[1].shape.ndims == 0


@replaces_gradient("Add")
def add(op: Any, upstream: Any) -> Pair:
    if _with_constant_scalar(op):
        return upstream, None
    if _unbroadcast(op, upstream, changes.SAME_SHAPE_ADD_GRADIENT):
        return upstream, upstream
    return Broadcast(op, upstream).each(lambda: upstream, lambda: upstream)


@replaces_gradient("Sub")
def subtract(op: Any, upstream: Any) -> Pair:
    if _with_constant_scalar(op):
        return upstream, None
    if _unbroadcast(op, upstream, changes.SAME_SHAPE_SUB_GRADIENT):
        return upstream, -upstream
    return Broadcast(op, upstream).each(lambda: upstream, lambda: v1.negative(upstream))


@replaces_gradient("Mul")
def multiply(op: Any, upstream: Any) -> Pair:
    x, y = op.inputs
    if _with_constant_scalar(op):
        return v1.multiply(upstream, v1.conj(y)), None
    if _unbroadcast(op, upstream, changes.SAME_SHAPE_ADD_GRADIENT) and upstream.dtype in (tf.int32, tf.float32):
        return v1.multiply(upstream, y), v1.multiply(upstream, x)
    return Broadcast(op, upstream).each(
        lambda: v1.multiply(upstream, v1.conj(y)), lambda: v1.multiply(v1.conj(x), upstream)
    )


@replaces_gradient("MulNoNan")
def multiply_no_nan(op: Any, upstream: Any) -> Pair:
    x, y = op.inputs
    to_x, to_y = tf.math.multiply_no_nan(upstream, y), tf.math.multiply_no_nan(x, upstream)
    if _same_shape(upstream, x, y):
        return to_x, to_y
    broadcast = Broadcast(op)
    return broadcast.back(0, to_x), broadcast.back(1, to_y)


def _quotient_rule(divide: Callable) -> Callable:
    def gradient(op: Any, upstream: Any) -> Pair:
        broadcast = Broadcast(op)
        x, y = map(v1.conj, op.inputs)
        return broadcast.back(0, divide(upstream, y)), broadcast.back(1, upstream * divide(divide(-x, y), y))

    return gradient


replaces_gradient("RealDiv")(_quotient_rule(v1.realdiv))
replaces_gradient("DivNoNan")(_quotient_rule(v1.div_no_nan))


@replaces_gradient("Div")
def divide(op: Any, upstream: Any) -> Pair:
    broadcast = Broadcast(op)
    x, y = map(v1.conj, op.inputs)
    return broadcast.back(0, v1.div(upstream, y)), broadcast.back(1, upstream * v1.div(-x, v1.square(y)))


@replaces_gradient("FloorMod")
def floor_mod(op: Any, upstream: Any) -> Pair:
    broadcast = Broadcast(op)
    return broadcast.back(0, upstream), broadcast.back(1, upstream * -v1.floor_div(*op.inputs))


@replaces_gradient("Pow")
def power(op: Any, upstream: Any) -> Pair:
    broadcast = Broadcast(op, upstream)
    base, exponent, result = map(v1.conj, (*op.inputs, *op.outputs))
    to_base = broadcast.back(0, upstream * exponent * v1.pow(base, exponent - 1))
    has_log = v1.not_equal(base, 0) if base.dtype.is_complex else base > 0
    guarded = v1.where(has_log, base, v1.ones_like(base)) if changes.POW_GRADIENT_GUARDED.happened else base
    log = v1.where(has_log, v1.log(guarded), v1.zeros_like(base))
    return to_base, broadcast.back(1, upstream * result * log)


def _choice_rule(first_wins: Callable) -> Callable:
    def gradient(op: Any, upstream: Any) -> Pair:
        broadcast = Broadcast(op)
        zeros = v1.zeros(v1.shape(upstream), upstream.dtype)
        first = first_wins(*op.inputs)
        if changes.MAXIMUM_GRADIENT_ONE_MASK.happened:
            to_second = v1.where(first, zeros, upstream)
        else:
            to_second = v1.where(v1.logical_not(first), upstream, zeros)
        return broadcast.back(0, v1.where(first, upstream, zeros)), broadcast.back(1, to_second)

    return gradient


replaces_gradient("Maximum")(_choice_rule(v1.greater_equal))
replaces_gradient("Minimum")(_choice_rule(v1.less_equal))


@replaces_gradient("SquaredDifference")
def squared_difference(op: Any, upstream: Any) -> Pair:
    x, y = op.inputs
    with v1.control_dependencies([upstream]):
        slope = v1.scalar_mul(2.0, upstream) * (x - y)
    if _unbroadcast(op, upstream, changes.STATIC_BROADCAST_GRADIENTS):
        return slope, -slope
    broadcast = Broadcast(op, upstream)
    return broadcast.back(0, slope), -broadcast.back(1, slope)


@replaces_gradient("Xlogy")
def xlogy(op: Any, upstream: Any) -> Pair:
    """Where x is zero, so is its gradient."""
    x, y = op.inputs
    broadcast = Broadcast(op)
    log = tf.math.xlogy(v1.cast(v1.not_equal(x, 0), x.dtype), y)
    return broadcast.back(0, log * upstream), broadcast.back(1, tf.math.xdivy(x, y) * upstream)


@replaces_gradient("Complex")
def complex_number(op: Any, upstream: Any) -> Pair:
    broadcast = Broadcast(op)
    return broadcast.back(0, v1.real(upstream)), broadcast.back(1, v1.imag(upstream))


def _summed_to(tensor: tf.Tensor, gradient: tf.Tensor, broadcast_shape: tf.Tensor) -> tf.Tensor:
    shape = v1.shape(tensor, out_type=broadcast_shape.dtype)
    axes, _ = gen_array.broadcast_gradient_args(shape, broadcast_shape)
    return v1.reshape(v1.reduce_sum(gradient, axes, keepdims=True), shape)


@replaces_gradient("BroadcastTo")
def broadcast_to(op: Any, upstream: Any) -> Pair:
    return _summed_to(op.inputs[0], upstream, op.inputs[1]), None


@replaces_gradient("SelectV2")
def select(op: Any, upstream: Any) -> Tuple[None, tf.Tensor, tf.Tensor]:
    condition, x, y = op.inputs
    zero, shape = v1.zeros([], upstream.dtype.base_dtype), v1.shape(op.outputs[0])
    to_x, to_y = v1.where_v2(condition, upstream, zero), v1.where_v2(condition, zero, upstream)
    return None, _summed_to(x, to_x, shape), _summed_to(y, to_y, shape)


@replaces_gradient("Sign")
def sign(op: Any, upstream: Any) -> Any:
    return v1.zeros(v1.shape(op.inputs[0]), op.inputs[0].dtype)


@replaces_gradient("BatchMatMulV2")
def batch_matmul(op: Any, upstream: Any) -> Pair:
    """Today the batch axes are summed only when they can differ."""
    gradients = registered_gradient("BatchMatMul")(op, upstream)
    if _same_shape(*op.inputs):
        return gradients
    shapes = [v1.shape(it) for it in op.inputs]
    axes = gen_array.broadcast_gradient_args(*(shape[:-2] for shape in shapes))
    x, y = (v1.reshape(v1.reduce_sum(*pair), shape) for pair, shape in zip(zip(gradients, axes), shapes))
    return x, y
