"""Runs the small programs in programs/ and describes what they computed.

A program takes the `tensorflow` module, builds a graph and returns any structure of tensors and plain values, or a
function of the session that returns values. To store what real TensorFlow 1.15 gives, run this with its Python:

    python -m tests.contrib.oracle [FILE ...]
"""

import functools
import importlib
import inspect
import json
import pkgutil
import sys
import zlib
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
FILES = [module.name for module in pkgutil.iter_modules([str(HERE / "programs")])]


def numbers(*shape, seed=0):
    """Fixed float32 values between -1 and 1."""
    return np.random.RandomState(seed).uniform(-1, 1, shape).astype(np.float32)


def deep(tf, path):
    """A module below `tf.contrib`, by import, since real TensorFlow hides such paths from attribute access."""
    root = "tensorflow" if hasattr(tf.contrib, "__file__") else "tf1compat.v1"
    return importlib.import_module(f"{root}.contrib.{path}")


def each(**variants):
    """Makes a program of each keyword, whose value becomes the second argument."""

    def mark(function):
        function.variants = variants
        return function

    return mark


def programs(file):
    module = importlib.import_module(f"tests.contrib.programs.{file}")
    found = {}
    for name, function in inspect.getmembers(module, inspect.isfunction):
        if hasattr(function, "variants"):
            for variant, value in function.variants.items():
                found[f"{name}-{variant}"] = lambda tf, function=function, value=value: function(tf, value)
        elif function.__module__ == module.__name__ and not name.startswith("_"):
            found[name] = function
    return found


@functools.lru_cache(maxsize=None)
def answers(file):
    return json.loads((HERE / "answers" / f"{file}.json").read_text())


def observe(tf, program):
    """The program's variables, its results and their gradients, with the weights set from their names."""
    result = program(tf)
    variables = tf.global_variables()
    leaves = [] if callable(result) else tf.nest.flatten(result)
    tensors = [leaf for leaf in leaves if isinstance(leaf, tf.Tensor)]
    gradients = _gradient_digests(tf, [tensor for tensor in tensors if tensor.dtype.is_floating])
    config = tf.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True  # It takes longer than these programs do.
    with tf.Session(config=config) as sess:
        sess.run([tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer()])
        starts = sess.run(variables)
        weights = {it.initializer: it for it in tf.trainable_variables() if it.dtype.is_floating}
        sess.run(list(weights), {op.inputs[1]: _like(it, it.op.name) for op, it in weights.items()})
        if callable(result):
            values = tf.nest.flatten(result(sess))
        else:
            computed, gradients = sess.run([tensors, gradients])
            values = [computed.pop(0) if isinstance(leaf, tf.Tensor) else leaf for leaf in leaves]
    return {
        "variables": {it.op.name: _describe(start) for it, start in zip(variables, starts)},
        "static_shapes": [None if it.shape.ndims is None else it.shape.as_list() for it in tensors],
        "values": [_plain(value) for value in values],
        "gradients": {name: _plain(value) for name, value in gradients.items()},
    }


def _like(variable, name):
    return numbers(*variable.shape.as_list(), seed=zlib.crc32(name.encode()))


def _gradient_digests(tf, outputs):
    """For each weight, one number that depends on the whole gradient of all outputs."""
    weights = tf.trainable_variables()
    if not (outputs and weights):
        return {}
    total = tf.add_n([tf.cast(tf.reduce_sum(tf.sin(output)), tf.float32) for output in outputs])
    return {
        weight.op.name: tf.reduce_sum(tf.convert_to_tensor(gradient) * _like(weight, "direction"))
        for weight, gradient in zip(weights, tf.gradients(total, weights))
        if gradient is not None
    }


def _describe(start):
    start = np.asarray(start)
    filling = _plain(start.flat[0]) if start.size > 1 and np.ptp(start) == 0 else "varied"
    return {"shape": list(start.shape), "start": _plain(start) if start.ndim == 0 else filling}


def _plain(value):
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode()
    return float(f"{value:.6g}") if isinstance(value, float) else value


def main(files):
    import tensorflow as tf

    assert tf.__version__.startswith("1.15"), "the answers must come from real TensorFlow 1.15"
    for file in files:
        lines = []
        for name, program in programs(file).items():
            with tf.Graph().as_default():
                lines.append(f"{json.dumps(name)}: {json.dumps(observe(tf, program), separators=(',', ':'))}")
        (HERE / "answers" / f"{file}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(sys.argv[1:] or FILES)
