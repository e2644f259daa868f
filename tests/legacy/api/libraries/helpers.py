"""What the scenarios share."""

import functools
import importlib
import zlib

import numpy as np


def submodule(tf, path):
    """Return a module that real TensorFlow loads only when it is imported."""
    try:
        return functools.reduce(getattr, path.split("."), tf)
    except AttributeError:
        return importlib.import_module("tensorflow." + path)


def numbers(*shape, phase=0.0):
    """Return fixed values between -1 and 1 with no pattern to speak of."""
    return np.sin(np.arange(1, np.prod(shape) + 1) ** 1.5 + phase).reshape(shape).astype(np.float32)


def weights_for(name, shape):
    values = numbers(*shape, phase=zlib.crc32(name.encode()) % 7) / 2
    return np.abs(values) + 0.5 if "variance" in name or "stddev" in name else values


def observe(tf, outputs, feed=None, fixed=True):
    """Return the outputs, the variables' names and shapes, the penalties, and what the update ops leave behind.

    With `fixed`, the variables get values that depend on their names, not on their initializers.
    """
    variables = tf.global_variables()
    with tf.Session() as session:
        session.run([tf.global_variables_initializer(), tf.local_variables_initializer()])
        session.run(tf.get_collection(tf.GraphKeys.TABLE_INITIALIZERS))
        if fixed:
            floats = [variable for variable in variables if variable.dtype.base_dtype.is_floating]
            session.run([weight.assign(weights_for(weight.op.name, weight.get_shape().as_list())) for weight in floats])
        values, penalties = session.run([outputs, tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES)], feed)
        session.run(tf.get_collection(tf.GraphKeys.UPDATE_OPS), feed)
        return {
            "outputs": values,
            "penalties": penalties,
            "variables": {variable.op.name: variable.get_shape().as_list() for variable in variables},
            "state": session.run(
                {variable.op.name: variable for variable in set(variables) - set(tf.trainable_variables())}
            ),
        }
