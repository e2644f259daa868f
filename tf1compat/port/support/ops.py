"""Ops that TensorFlow 2 lacks or computes otherwise."""

import itertools
import types

import tensorflow as tf

from tf1compat.port.support.variables import tf_variable


def where(condition, x=None, y=None, name=None):
    """Like `tf.where`, but a vector condition chooses whole rows."""
    if x is None:
        return tf.where(condition, name=name)
    condition, rank = tf.convert_to_tensor(condition), tf.convert_to_tensor(x).shape.rank
    if condition.shape.rank == 1 and rank and rank > 1:
        condition = tf.reshape(condition, [-1] + [1] * (rank - 1))
    return tf.where(condition, x, y, name=name)


def run_either(pred, true_fn, false_fn, name=None):
    """Like `tf.cond`, for functions that are called for their effects."""

    def without_result(function):
        function()
        return []

    return tf.cond(pred, lambda: without_result(true_fn), lambda: without_result(false_fn), name)


def no_op(name=None):
    return []


def is_same(one, other):
    """Compare tensors by identity, as `==` did, and all else by value."""
    return one is other if tf.is_tensor(one) or tf.is_tensor(other) else one == other


def divide(x, y, name=None):
    """Divide, rounding down for integers."""
    x = tf.convert_to_tensor(x, dtype_hint=getattr(y, "dtype", None))
    return x // y if x.dtype.is_integer else tf.divide(x, y, name=name)


def xw_plus_b(x, weights, biases, name=None):
    return tf.nn.bias_add(tf.matmul(x, weights), biases, name=name)


def softmax_cross_entropy_with_logits(labels=None, logits=None, dim=-1, name=None, axis=None):
    """Like TensorFlow 2's, but no gradient flows into the labels."""
    return tf.nn.softmax_cross_entropy_with_logits(
        tf.stop_gradient(labels), logits, dim if axis is None else axis, name
    )


def string_split(source, sep=" ", skip_empty=True, delimiter=None):
    """Split strings at any of the characters of the separator, into a sparse tensor."""
    characters = sep if delimiter is None else delimiter
    if not characters:
        return tf.strings.bytes_split(source).to_sparse()
    for other in characters[1:]:
        source = tf.strings.regex_replace(source, f"\\Q{other}\\E", characters[0])
    words = tf.strings.split(source, characters[0])
    return (tf.ragged.boolean_mask(words, tf.not_equal(words, "")) if skip_empty else words).to_sparse()


def printed(input_, data, message=None, first_n=None, summarize=None, name=None):
    tf.print(message or "", *data, summarize=summarize or 3)
    return tf.identity(input_)


def gradients(ys, xs, grad_ys=None, name="gradients", stop_gradients=None, unconnected_gradients="none", **_):
    """`tf.gradients`, which also takes Keras's variables."""
    xs = [tf_variable(x) for x in xs] if isinstance(xs, (list, tuple)) else tf_variable(xs)
    return tf.gradients(
        ys, xs, grad_ys, name, stop_gradients=stop_gradients, unconnected_gradients=unconnected_gradients
    )


def numpy_op(func, inp, Tout):
    """Call `func` on arrays. A list of dtypes gives a list of results."""
    results = tf.numpy_function(func, list(map(tf.convert_to_tensor, inp)), Tout)
    return tf.nest.flatten(results) if isinstance(Tout, (list, tuple)) else results


def with_gradient(function, gradient, eager=False):
    """Return `function` with the gradient `gradient(op, *upstream)`, where `op` has `inputs` and `outputs`.

    The variables that `function` reads follow its tensors among the inputs. With `eager`, `gradient` can read values.
    """

    def call(*args, **kwargs):
        if function is numpy_op:
            given = {**dict(zip(("func", "inp", "Tout"), args)), **kwargs}
            return _with_gradient(
                lambda *inputs: numpy_op(given["func"], inputs, given["Tout"]), given["inp"], gradient, eager
            )
        count = len(
            list(itertools.takewhile(lambda value: not isinstance(value, (str, list, tuple, type(None))), args))
        )
        named = {key: value for key, value in kwargs.items() if tf.is_tensor(tf_variable(value))}

        def apply(*inputs):
            return function(*inputs[:count], *args[count:], **{**kwargs, **dict(zip(named, inputs[count:]))})

        return _with_gradient(apply, [*args[:count], *named.values()], gradient, eager, kwargs)

    return call


def _with_gradient(function, operands, gradient, eager, attributes=()):
    dtype = next((value.dtype for value in operands if tf.is_tensor(tf_variable(value))), None)

    @tf.custom_gradient
    def forward(*inputs):
        earlier = set() if tf.executing_eagerly() else set(inputs[0].graph.get_operations())
        result = function(*inputs)
        outputs = tf.nest.flatten(result)
        made = [] if tf.executing_eagerly() else [op for op in outputs[0].graph.get_operations() if op not in earlier]

        def backward(*upstream, variables=()):
            handles = [outputs[0].graph.capture(variable.handle) for variable in variables]
            first_uses = [min(made.index(op) for op in handle.consumers() if op in made) for handle in handles]
            order = sorted(range(len(variables)), key=first_uses.__getitem__)
            read = [*inputs, *(tf.convert_to_tensor(variables[index]) for index in order)]
            found = _call_gradient(gradient, read, outputs, upstream, eager, dict(attributes))
            own, of_variables = found[: len(inputs)], dict(zip(order, found[len(inputs) :]))
            return (own, [of_variables[index] for index in range(len(variables))]) if variables else own

        return result, backward

    return forward(*(tf.convert_to_tensor(value, dtype_hint=dtype) for value in operands))


def _call_gradient(gradient, inputs, outputs, upstream, eager, attributes):
    def call(*tensors):
        count = len(inputs) + len(outputs)
        op = types.SimpleNamespace(
            inputs=tensors[: len(inputs)], outputs=tensors[len(inputs) : count], name="op", get_attr=attributes.get
        )
        return tf.nest.flatten(gradient(op, *tensors[count:]))

    tensors = [*inputs, *outputs, *upstream]
    if not eager:
        return call(*tensors)
    found = tf.py_function(call, tensors, [tensor.dtype for tensor in inputs])
    return [tf.reshape(value, tf.shape(tensor)) for value, tensor in zip(found, inputs)]


def gradient_from(grad_func=None, python_grad_func=None):
    """Give a function the gradient `grad_func(*inputs, *upstream)` or `python_grad_func(op, *upstream)`."""
    gradient = python_grad_func or (lambda op, *upstream: grad_func(*op.inputs, *upstream))
    return lambda function: lambda *inputs, name=None: _with_gradient(function, inputs, gradient, False)


def pass_through(op, upstream):
    """The gradient of an identity, or of a sum of operands of one shape."""
    return [upstream] * len(op.inputs)


def sparse_to_dense(sparse_indices, output_shape, sparse_values, default_value=0, validate_indices=True, name=None):
    shape = tf.cast(output_shape, tf.int64)
    indices = tf.reshape(tf.cast(sparse_indices, tf.int64), [-1, tf.size(shape)])
    values = tf.broadcast_to(sparse_values, tf.shape(indices)[:1])
    return tf.tensor_scatter_nd_update(tf.fill(shape, tf.cast(default_value, values.dtype)), indices, values)


def image_patches(images, ksizes=None, strides=None, rates=None, padding=None, name=None, sizes=None):
    return tf.image.extract_patches(images, ksizes or sizes, strides, rates, padding, name)


def relu_layer(x, weights, biases, name=None):
    return tf.nn.relu(xw_plus_b(x, weights, biases), name=name)


def batch_gather(params, indices, name=None):
    return tf.gather(params, indices, batch_dims=len(indices.shape) - 1, name=name)


def with_dependencies(dependencies, output_tensor, name=None):
    """A step has already run the dependencies."""
    return tf.identity(output_tensor, name)


def fused_batch_norm(x, scale, offset, mean=None, variance=None, epsilon=0.001, is_training=True, name=None):
    """Return the normalized images, and their mean and variance. The latter has Bessel's correction."""
    correction = 1.0
    if is_training:
        mean, variance = tf.nn.moments(x, [0, 1, 2])
        count = tf.cast(tf.size(x) // tf.size(mean), x.dtype)
        correction = count / tf.maximum(count - 1, 1)
    outputs = tf.nn.batch_normalization(x, mean, variance, offset, scale, max(epsilon, 1.001e-5))
    return outputs, tf.stop_gradient(mean), tf.stop_gradient(variance * correction)
