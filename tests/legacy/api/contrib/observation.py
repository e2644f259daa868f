"""Running a scenario of programs/ and noting what it computed."""

import zlib

import numpy as np

from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.answers import plain


def seeds(tf):
    """Return the seeds that the random ops of the default graph have, and the one that the next would get."""
    ops = tf.get_default_graph().get_operations()
    return [op.get_attr("seed2") for op in ops if "seed2" in op.node_def.attr] + [tf.get_seed(None)[1]]


def observe(tf, function, seeded):
    """Return the scenario's variables, its results and their gradients, with the weights set from their names.

    If `seeded`, it is built under a graph-level seed, and the seeds that follow from its numbers of ops are noted.
    """
    if seeded:
        tf.set_random_seed(1)
    result = function(tf)
    noted = seeds(tf) if seeded else []
    variables = tf.global_variables()
    leaves = [] if callable(result) else _leaves(result)
    tensors = [leaf for leaf in leaves if isinstance(leaf, tf.Tensor)]
    gradients = _gradient_digests(tf, [tensor for tensor in tensors if tensor.dtype.is_floating])
    noted += seeds(tf)[-1:] if seeded else []
    config = tf.ConfigProto()
    if hasattr(getattr(config.graph_options, "rewrite_options", None), "disable_meta_optimizer"):
        config.graph_options.rewrite_options.disable_meta_optimizer = True  # It takes longer than these scenarios do.
    with tf.Session(config=config) as sess:
        sess.run(
            [
                tf.global_variables_initializer(),
                tf.local_variables_initializer(),
                tf.get_collection("table_initializer"),
            ]
        )
        starts = zip(*(sess.run([variable.initial_value for variable in variables]) for _ in range(2)))
        weights = [weight for weight in tf.trainable_variables() if weight.get_shape().is_fully_defined()]
        feeds = {weight.initializer.inputs[1]: _like(weight, weight.op.name) for weight in weights}
        sess.run([weight.initializer for weight in weights], feeds)
        if callable(result):
            values = _leaves(result(sess))
        else:
            computed, gradients = sess.run([tensors, gradients])
            values = [computed.pop(0) if isinstance(leaf, tf.Tensor) else leaf for leaf in leaves]
    answer = {
        "variables": {variable.op.name: _describe(*start) for variable, start in zip(variables, starts)},
        "static_shapes": [
            shape.as_list() if shape.ndims is not None else None for shape in map(tf.Tensor.get_shape, tensors)
        ],
        "values": values,
        "gradients": gradients,
    }
    if seeded:
        answer["seeds"] = noted
    return plain(answer, digits=6)


def _leaves(value):
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    return [leaf for item in value for leaf in _leaves(item)] if isinstance(value, (list, tuple)) else [value]


def _like(variable, name):
    return numbers(*variable.get_shape().as_list(), seed=zlib.crc32(name.encode()))


def _gradient_digests(tf, outputs):
    """Return, for each weight, one number that depends on the whole gradient of all outputs."""
    weights = tf.trainable_variables()
    if not (outputs and weights):
        return {}
    total = tf.add_n([tf.cast(tf.reduce_sum(tf.sin(output)), tf.float32) for output in outputs])
    return {
        weight.op.name: tf.reduce_sum(tf.convert_to_tensor(gradient) * _like(weight, "direction"))
        for weight, gradient in zip(weights, tf.gradients(total, weights))
        if gradient is not None
    }


def _describe(start, another_start):
    values = np.unique([start, another_start])
    return {"shape": list(np.shape(start)), "start": values[0] if values.size == 1 else "varied"}
