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


class ResizeMethod:
    BILINEAR, NEAREST_NEIGHBOR = 0, 1


def _source_positions(images, size, axis, align_corners):
    """Return where each new row or column lies in the old image. `tf.image.resize` would count from pixel centres."""
    old, new = tf.cast(tf.shape(images)[axis], tf.float32), tf.cast(size[axis + 3], tf.float32)
    scale = (old - 1) / tf.maximum(new - 1, 1) if align_corners else old / new
    return tf.range(size[axis + 3], dtype=tf.float32) * scale


def _with_size(images, size):
    known = [tf.get_static_value(size[axis]) for axis in (0, 1)]
    return tf.ensure_shape(images, [*images.shape[:-3], *known, images.shape[-1]])


def resize_nearest_neighbor(images, size, align_corners=False, name=None):
    for axis in (-3, -2):
        positions = _source_positions(images, size, axis, align_corners) + (0.5 if align_corners else 0)
        images = tf.gather(images, tf.minimum(tf.cast(positions, tf.int32), tf.shape(images)[axis] - 1), axis=axis)
    return _with_size(images, size)


def resize_bilinear(images, size, align_corners=False, name=None):
    images = tf.cast(images, tf.float32)
    for axis, shape in ((-2, [-1, 1]), (-3, [-1, 1, 1])):
        positions = _source_positions(images, size, axis, align_corners)
        below = tf.cast(positions, tf.int32)
        first = tf.gather(images, below, axis=axis)
        second = tf.gather(images, tf.minimum(below + 1, tf.shape(images)[axis] - 1), axis=axis)
        images = first + (second - first) * tf.reshape(positions - tf.floor(positions), shape)
    return _with_size(images, size)


def resize_images(images, size, method=ResizeMethod.BILINEAR, align_corners=False, name=None):
    return (resize_bilinear, resize_nearest_neighbor)[method](images, size, align_corners)
