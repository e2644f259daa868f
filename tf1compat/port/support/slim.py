"""The layers of `tf.contrib.layers` and slim, with `arg_scope`."""

import contextlib
import functools

import keras
import numpy as np
import tensorflow as tf

from tf1compat.port.support.layers import BatchNormalization, dropout
from tf1compat.port.support.scopes import current_scope, get_layer, get_variable, layer_scope

_default_arguments = [{}]


@contextlib.contextmanager
def arg_scope(functions, **arguments):
    """Give `functions` other default arguments inside the block. The value of an earlier block enters that again."""
    defaults = dict(functions if isinstance(functions, dict) else _default_arguments[-1])
    for function in () if isinstance(functions, dict) else functions:
        defaults[function] = {**defaults.get(function, {}), **arguments}
    _default_arguments.append(defaults)
    try:
        yield defaults
    finally:
        _default_arguments.pop()


def add_arg_scope(function):
    @functools.wraps(function)
    def with_defaults(*args, **kwargs):
        return function(*args, **{**_default_arguments[-1].get(with_defaults, {}), **kwargs})

    return with_defaults


class ContribBatchNorm(BatchNormalization):
    """`BatchNormalization` with contrib's arguments and defaults."""

    default_name = "BatchNorm"
    fused_ranks = (2, 4)

    def __init__(
        self,
        decay=0.999,
        center=True,
        scale=False,
        epsilon=0.001,
        activation_fn=None,
        param_initializers=None,
        updates_collections="update_ops",
        data_format="NHWC",
        **kwargs,
    ):
        initializers = {f"{name}_initializer": value for name, value in (param_initializers or {}).items()}
        super().__init__(-1 if data_format == "NHWC" else 1, decay, epsilon, center, scale, **initializers, **kwargs)
        self.activation_fn, self.updates_at_once = activation_fn, updates_collections is None

    def __call__(self, inputs, training=True):
        outputs = super().__call__(inputs, training)
        return self.activation_fn(outputs) if self.activation_fn else outputs


class ContribLayerNorm(keras.layers.Layer):
    """Normalizes over all axes from `begin_norm_axis` on, with a scale and an offset for the last."""

    default_name = "LayerNorm"

    def __init__(self, center=True, scale=True, activation_fn=None, begin_norm_axis=1, begin_params_axis=-1, **kwargs):
        super().__init__(**kwargs)
        self.center, self.scale, self.activation_fn = center, scale, activation_fn
        self.begin_norm_axis, self.begin_params_axis = begin_norm_axis, begin_params_axis

    def build(self, shape):
        shape = shape[self.begin_params_axis :]
        self.beta = self.add_weight(shape=shape, initializer="zeros", name="beta") if self.center else None
        self.gamma = self.add_weight(shape=shape, initializer="ones", name="gamma") if self.scale else None

    def call(self, inputs):
        rank = len(inputs.shape)
        mean, variance = tf.nn.moments(inputs, list(range(self.begin_norm_axis % rank, rank)), keepdims=True)
        beta, gamma = (None if vector is None else vector.value for vector in (self.beta, self.gamma))
        outputs = tf.nn.batch_normalization(inputs, mean, variance, beta, gamma, 1e-12)
        return self.activation_fn(outputs) if self.activation_fn else outputs


@add_arg_scope
def batch_norm(
    inputs, *args, is_training=True, scope=None, outputs_collections=None, variables_collections=None, **kwargs
):
    return get_layer(ContribBatchNorm, *args, name=scope, **kwargs)(inputs, is_training)


@add_arg_scope
def layer_norm(inputs, *args, scope=None, **kwargs):
    return get_layer(ContribLayerNorm, *args, name=scope, **kwargs)(inputs)


def _slim_layer(
    cls,
    default_name,
    inputs,
    *args,
    activation_fn=tf.nn.relu,
    normalizer_fn=None,
    normalizer_params=None,
    weights_initializer="glorot_uniform",
    weights_regularizer=None,
    biases_initializer="zeros",
    biases_regularizer=None,
    reuse=None,
    scope=None,
    outputs_collections=None,
    variables_collections=None,
    **kwargs,
):
    with layer_scope(scope, default_name, reuse=reuse):
        layer = get_layer(
            cls,
            *args,
            name="slim",
            use_bias=not normalizer_fn and biases_initializer is not None,
            kernel_initializer=weights_initializer,
            kernel_regularizer=weights_regularizer,
            bias_initializer=biases_initializer or "zeros",
            bias_regularizer=biases_regularizer,
            **kwargs,
        )
        outputs = layer(inputs)
        for variable, name in zip(layer.weights, ("weights", "biases")):
            variable._path = current_scope().path(name)
        outputs = normalizer_fn(outputs, **(normalizer_params or {})) if normalizer_fn else outputs
        return activation_fn(outputs) if activation_fn else outputs


@add_arg_scope
def fully_connected(inputs, num_outputs, activation_fn=tf.nn.relu, **kwargs):
    return _slim_layer(
        keras.layers.Dense, "fully_connected", inputs, num_outputs, activation_fn=activation_fn, **kwargs
    )


@add_arg_scope
def slim_conv2d(inputs, num_outputs, kernel_size, stride=1, padding="SAME", rate=1, **kwargs):
    return _slim_layer(
        keras.layers.Conv2D, "Conv", inputs, num_outputs, kernel_size, stride, padding, dilation_rate=rate, **kwargs
    )


@add_arg_scope
def slim_conv2d_transpose(inputs, num_outputs, kernel_size, stride=1, padding="SAME", **kwargs):
    return _slim_layer(
        keras.layers.Conv2DTranspose, "Conv2d_transpose", inputs, num_outputs, kernel_size, stride, padding, **kwargs
    )


@add_arg_scope
def slim_separable_conv2d(
    inputs,
    num_outputs,
    kernel_size,
    depth_multiplier=1,
    stride=1,
    padding="SAME",
    rate=1,
    activation_fn=tf.nn.relu,
    normalizer_fn=None,
    normalizer_params=None,
    weights_initializer=None,
    weights_regularizer=None,
    biases_initializer=tf.zeros,
    reuse=None,
    outputs_collections=None,
    trainable=True,
    scope=None,
):
    """Convolve each channel on its own, and then mix the channels unless `num_outputs` is None."""

    def weights(name, *shape):
        start = weights_initializer or keras.initializers.GlorotUniform()
        return get_variable(f"{name}_weights", shape, inputs.dtype, start, weights_regularizer, trainable)

    size, stride, rate = (np.broadcast_to(value, 2).tolist() for value in (kernel_size, stride, rate))
    with layer_scope(scope, "SeparableConv2d", reuse=reuse):
        kernel = weights("depthwise", *size, inputs.shape[-1], depth_multiplier)
        outputs = tf.nn.depthwise_conv2d(inputs, kernel, [1, *stride, 1], padding.upper(), dilations=rate)
        if num_outputs is not None:
            outputs = tf.nn.conv2d(outputs, weights("pointwise", 1, 1, outputs.shape[-1], num_outputs), 1, "VALID")
        if normalizer_fn:
            outputs = normalizer_fn(outputs, **(normalizer_params or {}))
        elif biases_initializer is not None:
            outputs += get_variable("biases", outputs.shape[-1:], outputs.dtype, biases_initializer, None, trainable)
        return activation_fn(outputs) if activation_fn else outputs


@add_arg_scope
def bias_add(
    inputs, activation_fn=None, initializer=tf.zeros, regularizer=None, reuse=None, trainable=True, scope=None
):
    with layer_scope(scope, "BiasAdd", reuse=reuse):
        outputs = inputs + get_variable("biases", inputs.shape[-1:], inputs.dtype, initializer, regularizer, trainable)
    return activation_fn(outputs) if activation_fn else outputs


@add_arg_scope
def instance_norm(inputs, center=True, scale=True, epsilon=1e-6, activation_fn=None, reuse=None, scope=None):
    with layer_scope(scope, "InstanceNorm", reuse=reuse):
        beta = get_variable("beta", inputs.shape[-1:], inputs.dtype, tf.zeros) if center else None
        gamma = get_variable("gamma", inputs.shape[-1:], inputs.dtype, tf.ones) if scale else None
    moments = tf.nn.moments(inputs, list(range(1, len(inputs.shape) - 1)), keepdims=True)
    outputs = tf.nn.batch_normalization(inputs, *moments, beta, gamma, epsilon)
    return activation_fn(outputs) if activation_fn else outputs


@add_arg_scope
def max_pool2d(inputs, kernel_size, stride=2, padding="VALID", scope=None, outputs_collections=None):
    return tf.nn.max_pool2d(inputs, kernel_size, stride, padding.upper())


@add_arg_scope
def avg_pool2d(inputs, kernel_size, stride=2, padding="VALID", scope=None, outputs_collections=None):
    return tf.nn.avg_pool2d(inputs, kernel_size, stride, padding.upper())


@add_arg_scope
def slim_dropout(inputs, keep_prob=0.5, noise_shape=None, is_training=True, scope=None, seed=None):
    return dropout(inputs, 1 - keep_prob, noise_shape, seed, is_training)


def slim_softmax(logits, scope=None):
    return tf.nn.softmax(logits)


@add_arg_scope
def linear(inputs, num_outputs, **kwargs):
    return fully_connected(inputs, num_outputs, **{"activation_fn": None, **kwargs})


def embed_sequence(
    ids, vocab_size, embed_dim, initializer=None, regularizer=None, trainable=True, scope=None, reuse=None
):
    with layer_scope(scope, "EmbedSequence", reuse=reuse):
        return tf.gather(
            get_variable("embeddings", [vocab_size, embed_dim], None, initializer, regularizer, trainable), ids
        )


def one_hot_encoding(labels, num_classes, on_value=1.0, off_value=0.0, scope=None):
    return tf.one_hot(labels, num_classes, on_value, off_value)


def _layer_name(layer, scope):
    return scope or {"slim_conv2d": "convolution2d"}.get(layer.__name__, layer.__name__)


def repeat(inputs, repetitions, layer, *args, scope=None, **kwargs):
    with layer_scope(scope, "Repeat"):
        for count in range(1, repetitions + 1):
            inputs = layer(inputs, *args, scope=f"{_layer_name(layer, scope)}_{count}", **kwargs)
    return inputs


def stack(inputs, layer, stack_args, scope=None, **kwargs):
    with layer_scope(scope, "Stack"):
        for count, args in enumerate(stack_args, 1):
            args = args if isinstance(args, (list, tuple)) else [args]
            inputs = layer(inputs, *args, scope=f"{_layer_name(layer, scope)}_{count}", **kwargs)
    return inputs
