"""Runs the small programs in programs/ and describes what they computed.

A program takes the `tensorflow` module, builds a graph and returns any structure of tensors and plain values, or a
function of the session that returns values. A file's answers come from real TensorFlow 1.15, or from the release in
its name. To store them anew, run this with the Python of each of those releases:

    python -m tests.contrib.oracle
"""

import functools
import importlib
import inspect
import json
import pkgutil
import zlib
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
FILES = [name for _, name, _ in pkgutil.iter_modules([str(HERE / "programs")])]


def numbers(*shape, seed=0):
    """Fixed float32 values between -1 and 1."""
    return np.random.RandomState(seed).uniform(-1, 1, shape).astype(np.float32)


def deep(tf, path):
    """A module below `tf.contrib`, by import, since real TensorFlow hides such paths from attribute access."""
    root = "tensorflow" if hasattr(tf.contrib, "__file__") else "tf1compat.v1"
    return importlib.import_module(f"{root}.contrib.{path}")


def each(**variants):
    """Makes a program of each keyword, whose value becomes the last argument."""

    def mark(function):
        function.variants = variants
        return function

    return mark


def release(file):
    return file[len("release_") :].replace("_", ".") if file.startswith("release_") else "1.15"


def is_seeded(file):
    """Op counts are kept for 1.15. The graph editor builds what it is told to."""
    return release(file) == "1.15" and file != "graph_editor"


def programs(file):
    return programs_of(importlib.import_module(f"tests.contrib.programs.{file}"))


def programs_of(module):
    found = {}
    for name, function in inspect.getmembers(module, inspect.isfunction):
        if hasattr(function, "variants"):
            for variant, value in function.variants.items():
                found[f"{name}-{variant}"] = functools.partial(_with_variant, function, value)
        elif function.__module__ == module.__name__ and not name.startswith("_"):
            found[name] = function
    return found


def _with_variant(function, variant, *arguments):
    return function(*arguments, variant)


@functools.lru_cache(maxsize=None)
def answers(file):
    return json.loads((HERE / "answers" / f"{file}.json").read_text())


def seeds(tf):
    """The seeds that the random ops of the default graph have, and the one that the next would get."""
    ops = tf.get_default_graph().get_operations()
    return [op.get_attr("seed2") for op in ops if "seed2" in op.node_def.attr] + [tf.get_seed(None)[1]]


def observe(tf, program, seeded):
    """The program's variables, its results and their gradients, with the weights set from their names.

    If `seeded`, it is built under a graph-level seed, and the seeds that follow from its numbers of ops are noted.
    """
    if seeded:
        tf.set_random_seed(1)
    result = program(tf)
    noted = seeds(tf) if seeded else []
    variables = tf.global_variables()
    leaves = [] if callable(result) else _leaves(result)
    tensors = [leaf for leaf in leaves if isinstance(leaf, tf.Tensor)]
    gradients = _gradient_digests(tf, [tensor for tensor in tensors if tensor.dtype.is_floating])
    noted += seeds(tf)[-1:] if seeded else []
    config = tf.ConfigProto()
    if hasattr(getattr(config.graph_options, "rewrite_options", None), "disable_meta_optimizer"):
        config.graph_options.rewrite_options.disable_meta_optimizer = True  # It takes longer than these programs do.
    with tf.Session(config=config) as sess:
        sess.run(
            [
                tf.global_variables_initializer(),
                tf.local_variables_initializer(),
                tf.get_collection("table_initializer"),
            ]
        )
        starts = zip(*(sess.run([it.initial_value for it in variables]) for _ in range(2)))
        weights = {it.initializer: it for it in tf.trainable_variables() if it.get_shape().is_fully_defined()}
        sess.run(list(weights), {op.inputs[1]: _like(it, it.op.name) for op, it in weights.items()})
        if callable(result):
            values = _leaves(result(sess))
        else:
            computed, gradients = sess.run([tensors, gradients])
            values = [computed.pop(0) if isinstance(leaf, tf.Tensor) else leaf for leaf in leaves]
    return {
        "variables": {it.op.name: _describe(*start) for it, start in zip(variables, starts)},
        "static_shapes": [
            shape.as_list() if shape.ndims is not None else None for shape in map(tf.Tensor.get_shape, tensors)
        ],
        "values": [_plain(value) for value in values],
        "gradients": {name: _plain(value) for name, value in gradients.items()},
        **({"seeds": noted} if seeded else {}),
    }


def _leaves(value):
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    return [leaf for item in value for leaf in _leaves(item)] if isinstance(value, (list, tuple)) else [value]


def _like(variable, name):
    return numbers(*variable.get_shape().as_list(), seed=zlib.crc32(name.encode()))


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


def _describe(start, another_start):
    values = np.unique([start, another_start])
    return {"shape": list(np.shape(start)), "start": _plain(values[0]) if values.size == 1 else "varied"}


def _plain(value):
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode()
    return float(f"{value:.6g}") if isinstance(value, float) else value


def store(file, found):
    lines = [f"{json.dumps(name)}: {json.dumps(answer, separators=(',', ':'))}" for name, answer in found.items()]
    (HERE / "answers" / f"{file}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main():
    import tensorflow as tf

    for file in (file for file in FILES if tf.__version__.startswith(f"{release(file)}.")):
        found = {}
        for name, program in programs(file).items():
            with tf.Graph().as_default():
                found[name] = observe(tf, program, is_seeded(file))
        store(file, found)


if __name__ == "__main__":
    main()
