"""The layers and functions of TensorFlow 1 that the model needs, and that TensorFlow 2 lacks or computes otherwise."""

import math
import types

import numpy as np
import tensorflow as tf


def glorot_uniform(shape):
    limit = math.sqrt(6 / (math.prod(shape[:-2]) * (shape[-2] + shape[-1])))
    return tf.random.uniform(shape, -limit, limit)


def variance_scaling(shape, scale, mode, distribution):
    fan_in, fan_out = math.prod(shape[:-1]), math.prod(shape[:-2]) * shape[-1]
    stddev = math.sqrt(scale / {"fan_in": fan_in, "fan_out": fan_out, "fan_avg": (fan_in + fan_out) / 2}[mode])
    if distribution == "uniform":
        return tf.random.uniform(shape, -math.sqrt(3) * stddev, math.sqrt(3) * stddev)
    if distribution == "truncated_normal":
        # Truncation leaves this share of the deviation.
        return tf.random.truncated_normal(shape, stddev=stddev / 0.87962566)
    return tf.random.normal(shape, stddev=stddev)


def dropout(x, rate, training):
    return tf.cond(tf.cast(training, tf.bool), lambda: tf.nn.dropout(x, rate), lambda: tf.identity(x))


class BatchNorm(tf.Module):
    """Batch normalization. In training it uses the batch's statistics, and with `update` it also averages them.

    `gamma` and `beta` are initial values, or None for no such variable. `unbiased` averages the variance with
    Bessel's correction, as the fused kernel did.
    """

    def __init__(
        self,
        size,
        momentum,
        epsilon,
        axis=-1,
        unbiased=False,
        gamma=1.0,
        beta=0.0,
        moving_mean=0.0,
        moving_variance=1.0,
        trainable=True,
        name=None,
    ):
        super().__init__(name=name)
        self.momentum, self.epsilon, self.axis, self.unbiased = momentum, epsilon, axis, unbiased

        def variable(role, initial, trainable):
            return (
                None if initial is None else tf.Variable(tf.zeros([size]) + initial, trainable, name=f"{name}/{role}")
            )

        self.gamma = variable("gamma", gamma, trainable)
        self.beta = variable("beta", beta, trainable)
        self.moving_mean = variable("moving_mean", moving_mean, False)
        self.moving_variance = variable("moving_variance", moving_variance, False)

    def __call__(self, x, training, update=False):
        axes = [axis for axis in range(len(x.shape)) if axis != self.axis % len(x.shape)]

        def batch_statistics():
            mean, variance = tf.nn.moments(x, axes)
            if update:
                count = tf.cast(tf.size(x) // tf.size(mean), x.dtype)
                correction = count / tf.maximum(count - 1, 1) if self.unbiased else 1.0
                self.moving_mean.assign_sub((self.moving_mean - mean) * (1 - self.momentum))
                self.moving_variance.assign_sub((self.moving_variance - variance * correction) * (1 - self.momentum))
            return mean, variance

        def moving_statistics():
            return self.moving_mean.read_value(), self.moving_variance.read_value()

        if tf.is_tensor(training):
            mean, variance = tf.cond(tf.cast(training, tf.bool), batch_statistics, moving_statistics)
        else:
            mean, variance = batch_statistics() if training else moving_statistics()
        shape = [1 if axis in axes else -1 for axis in range(len(x.shape))]
        vectors = [None if it is None else tf.reshape(it, shape) for it in (mean, variance, self.beta, self.gamma)]
        return tf.nn.batch_normalization(x, *vectors, self.epsilon)


def fused_batch_norm(x, scale, offset, epsilon, axis=-1, mean=None, variance=None):
    """Returns the result, the mean and the variance. A variance computed here has Bessel's correction."""
    axes = [it for it in range(len(x.shape)) if it != axis % len(x.shape)]
    correction = 1.0
    if mean is None:
        mean, variance = tf.nn.moments(x, axes)
        count = tf.cast(tf.size(x) // tf.size(mean), x.dtype)
        correction = count / tf.maximum(count - 1, 1)
    shape = [1 if it in axes else -1 for it in range(len(x.shape))]
    vectors = [tf.reshape(it, shape) for it in (mean, variance, offset, scale)]
    return tf.nn.batch_normalization(x, *vectors, epsilon), tf.identity(mean), variance * correction


class RNNCell(tf.Module):
    def __init__(self, kernel, bias, activation=tf.tanh, name=None):
        super().__init__(name=name)
        self.kernel = tf.Variable(kernel, name=f"{name}/kernel")
        self.bias = tf.Variable(bias, name=f"{name}/bias")
        self.activation = activation

    def __call__(self, x, state):
        output = self.activation(tf.matmul(tf.concat([x, state], 1), self.kernel) + self.bias)
        return output, output


class GRUCell(tf.Module):
    """The reset gate acts before the candidate's kernel, unlike in Keras's default GRU."""

    def __init__(self, gate_kernel, gate_bias, candidate_kernel, candidate_bias, activation=tf.tanh, name=None):
        super().__init__(name=name)
        self.gate_kernel = tf.Variable(gate_kernel, name=f"{name}/gate_kernel")
        self.gate_bias = tf.Variable(gate_bias, name=f"{name}/gate_bias")
        self.candidate_kernel = tf.Variable(candidate_kernel, name=f"{name}/candidate_kernel")
        self.candidate_bias = tf.Variable(candidate_bias, name=f"{name}/candidate_bias")
        self.activation = activation

    def __call__(self, x, state):
        gates = tf.sigmoid(tf.matmul(tf.concat([x, state], 1), self.gate_kernel) + self.gate_bias)
        reset, keep = tf.split(gates, 2, axis=1)
        candidate = tf.matmul(tf.concat([x, reset * state], 1), self.candidate_kernel) + self.candidate_bias
        output = keep * state + (1 - keep) * self.activation(candidate)
        return output, output


class LSTMCell(tf.Module):
    """The state is `(c, h)`. The kernel's gates are in another order than Keras's: input, candidate, forget, output."""

    def __init__(self, kernel, bias, forget_bias=1.0, activation=tf.tanh, name=None):
        super().__init__(name=name)
        self.kernel = tf.Variable(kernel, name=f"{name}/kernel")
        self.bias = tf.Variable(bias, name=f"{name}/bias")
        self.forget_bias, self.activation = forget_bias, activation

    def __call__(self, x, state):
        c, h = state
        gates = tf.matmul(tf.concat([x, h], 1), self.kernel) + self.bias
        write, candidate, keep, read = tf.split(gates, 4, axis=1)
        c = c * tf.sigmoid(keep + self.forget_bias) + tf.sigmoid(write) * self.activation(candidate)
        h = self.activation(c) * tf.sigmoid(read)
        return h, (c, h)


def block_lstm_step(x, c, h, kernel, bias, peepholes=(0.0, 0.0, 0.0), forget_bias=1.0, clip=None):
    """The next `(c, h)` of an `LSTMBlockCell`. The gradient passes straight through the clipping."""
    write, candidate, keep, read = tf.split(tf.matmul(tf.concat([x, h], 1), kernel) + bias, 4, axis=1)
    kept = c * tf.sigmoid(keep + forget_bias + peepholes[1] * c)
    c = kept + tf.sigmoid(write + peepholes[0] * c) * tf.tanh(candidate)
    if clip is not None:
        c += tf.stop_gradient(tf.clip_by_value(c, -clip, clip) - c)
    return c, tf.tanh(c) * tf.sigmoid(read + peepholes[2] * c)


def block_gru_step(x, h, gate_kernel, candidate_kernel, gate_bias, candidate_bias):
    """The next state of a `GRUBlockCell`."""
    reset, keep = tf.split(tf.sigmoid(tf.matmul(tf.concat([x, h], 1), gate_kernel) + gate_bias), 2, axis=1)
    candidate = tf.tanh(tf.matmul(tf.concat([x, reset * h], 1), candidate_kernel) + candidate_bias)
    return keep * h + (1 - keep) * candidate


def zero_state(sizes, batch_size, dtype=tf.float32):
    return tf.nest.map_structure(lambda size: tf.zeros([batch_size, size], dtype), sizes)


def _advance(cell, x, state, time, lengths):
    """One step. A sequence that has ended outputs zeros and keeps its state."""
    output, following = cell(x, state)
    following = tf.nest.pack_sequence_as(state, tf.nest.flatten(following))
    if lengths is None:
        return output, following
    running = time < tf.cast(lengths, tf.int32)
    following = tf.nest.map_structure(lambda new, old: where_rows(running, new, old), following, state)
    return where_rows(running, output, tf.zeros_like(output)), following


def static_rnn(cell, inputs, state, lengths=None):
    """Runs `cell(x, state)` over a list of inputs. Returns the list of outputs and the last state."""
    outputs = []
    for time, x in enumerate(inputs):
        output, state = _advance(cell, x, state, time, lengths)
        outputs.append(output)
    return outputs, state


def dynamic_rnn(cell, inputs, state, lengths=None, time_major=False):
    """Runs `cell(x, state)` over the time axis of `inputs`. Returns the outputs and the last state."""

    def swap(x):
        return x if time_major else tf.transpose(x, [1, 0, *range(2, len(x.shape))])

    inputs = swap(tf.convert_to_tensor(inputs))
    steps = tf.shape(inputs)[0]
    dtype = tf.nest.flatten(state)[0].dtype

    def step(time, outputs, state):
        output, following = _advance(cell, inputs[time], state, time, lengths)
        following = tf.nest.map_structure(lambda new, old: tf.ensure_shape(new, old.shape), following, state)
        return time + 1, outputs.write(time, output), following

    start = (0, tf.TensorArray(dtype, inputs.shape[0] or steps), state)
    _, outputs, state = tf.while_loop(lambda time, *_: time < steps, step, start)
    return swap(outputs.stack()), state


def unroll(step, items, state):
    """Runs `step(item, state)` over `items`. Returns the list of its outputs and the last state."""
    outputs = []
    for item in items:
        output, state = step(item, state)
        outputs.append(output)
    return outputs, state


def where_rows(condition, x, y):
    """`tf.where`, but a vector condition chooses whole rows."""
    shape = tf.concat([tf.shape(condition), tf.ones([tf.rank(x) - tf.rank(condition)], tf.int32)], 0)
    return tf.ensure_shape(tf.where(tf.reshape(condition, shape), x, y), x.shape)


def weighted_mean(losses, weights):
    return tf.math.divide_no_nan(tf.reduce_sum(losses * weights), tf.reduce_sum(tf.ones_like(losses) * weights))


def mean_over_nonzero_weights(losses, weights):
    count = tf.math.count_nonzero(tf.ones_like(losses) * weights, dtype=losses.dtype)
    return tf.math.divide_no_nan(tf.reduce_sum(losses * weights), count)


def _source_positions(images, size, axis, align_corners):
    """Where each new row or column lies in the old image. `tf.image.resize` would count from pixel centres."""
    old, new = tf.cast(tf.shape(images)[axis], tf.float32), tf.cast(size[axis - 1], tf.float32)
    scale = (old - 1) / tf.maximum(new - 1, 1) if align_corners else old / new
    return tf.range(size[axis - 1], dtype=tf.float32) * scale


def resize_nearest(images, size, align_corners=False):
    for axis in (1, 2):
        positions = _source_positions(images, size, axis, align_corners) + (0.5 if align_corners else 0)
        images = tf.gather(images, tf.minimum(tf.cast(positions, tf.int32), tf.shape(images)[axis] - 1), axis=axis)
    return images


def resize_bilinear(images, size, align_corners=False):
    images = tf.cast(images, tf.float32)
    for axis, shape in ((2, [-1, 1]), (1, [-1, 1, 1])):
        positions = _source_positions(images, size, axis, align_corners)
        below = tf.cast(positions, tf.int32)
        first = tf.gather(images, below, axis=axis)
        second = tf.gather(images, tf.minimum(below + 1, tf.shape(images)[axis] - 1), axis=axis)
        images = first + (second - first) * tf.reshape(positions - tf.floor(positions), shape)
    return images


def broadcast_axes(x_shape, y_shape):
    """For each of two shapes, the axes of their broadcast along which it is repeated."""
    rank = tf.maximum(tf.size(x_shape), tf.size(y_shape))
    padded = [tf.pad(it, [[rank - tf.size(it), 0]], constant_values=1) for it in (x_shape, y_shape)]
    return [tf.cast(tf.where(it == 1)[:, 0], tf.int32) for it in padded]


def printed(x, message, *values):
    tf.print(message, *values)
    return x


def numpy_op(function, inputs, dtype, shape=None):
    """Calls `function` on arrays. `dtype` and `shape` are lists if it has several results."""
    several = isinstance(dtype, list)
    dtypes, shapes = (dtype, shape or [None] * len(dtype)) if several else ([dtype], [shape])

    def typed(*arrays):
        results = function(*arrays)
        results = results if several or isinstance(results, (list, tuple)) else [results]
        return [np.asarray(result, it.as_numpy_dtype) for result, it in zip(results or (), dtypes)] if dtypes else []

    results = tf.nest.flatten(tf.numpy_function(typed, inputs, dtypes)) if dtypes else []
    results = [tf.ensure_shape(result, it) for result, it in zip(results, shapes)]
    return results if several else results[0]


def eager_gradient(function, inputs, outputs, upstream):
    """Calls a gradient function `(op, *upstream)` with tensors that have values, even inside `tf.function`."""

    def call(*values):
        given, rest = values[: len(inputs)], values[len(inputs) :]
        op = types.SimpleNamespace(inputs=given, outputs=rest[: len(outputs)])
        results = function(op, *rest[len(outputs) :])
        results = results if isinstance(results, (list, tuple)) else [results]
        return [tf.zeros_like(x) if it is None else tf.cast(it, x.dtype) for it, x in zip(results, given)]

    results = tf.py_function(call, [*inputs, *outputs, *upstream], [x.dtype for x in inputs])
    return [tf.ensure_shape(it, x.shape) for it, x in zip(results, inputs)]
