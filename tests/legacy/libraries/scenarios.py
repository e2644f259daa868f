"""Small uses of the old libraries, whose results on real old TensorFlow are stored in answers/.

A scenario takes the `tensorflow` module and returns numbers, text and containers of them. To store the answers,
run this with the Python of a real 1.15, 1.12, 1.4, 1.0 and 0.12 in turn, from the project's root:

    python -m tests.legacy.libraries.scenarios [TOPIC...]
"""

import functools
import importlib
import json
import pkgutil
import sys
import traceback
import zlib
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
TOPICS = [found.name for found in pkgutil.iter_modules([str(HERE / "programs")])]


def scenario(*versions, each=None):
    """Mark a function as a scenario for `versions` (default: 1.15), or as one for each value in the dict `each`."""

    def mark(function):
        function.versions, function.each = versions or ("1.15",), each
        return function

    return mark


def scenarios_of(topic):
    """Yield (version, name, function of tf)."""
    for name, function in list(vars(importlib.import_module("tests.legacy.libraries.programs." + topic)).items()):
        for version in getattr(function, "versions", ()):
            if function.each is None:
                yield version, name, function
            for label, case in (function.each or {}).items():
                yield version, name + "." + label, functools.partial(function, case=case)


def answers_file(topic, version):
    return HERE / "answers" / f"{topic}-{version}.json"


def plain(value):
    """`value` as JSON holds it."""
    if isinstance(value, (np.ndarray, np.generic)):
        return plain(value.tolist())
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.7g}")
    return value.decode() if isinstance(value, bytes) else value


def submodule(tf, path):
    """A module that real TensorFlow loads only when it is imported."""
    try:
        return functools.reduce(getattr, path.split("."), tf)
    except AttributeError:
        return importlib.import_module("tensorflow." + path)


def numbers(*shape, phase=0.0):
    """Fixed values between -1 and 1 with no pattern to speak of."""
    return np.sin(np.arange(1, np.prod(shape) + 1) ** 1.5 + phase).reshape(shape).astype(np.float32)


def weights_for(name, shape):
    values = numbers(*shape, phase=zlib.crc32(name.encode()) % 7) / 2
    return np.abs(values) + 0.5 if "variance" in name or "stddev" in name else values


def observe(tf, outputs, feed=None, fixed=True):
    """The outputs, the variables' names and shapes, the penalties, and what the update ops leave behind.

    With `fixed`, the variables get values that depend on their names, not on their initializers.
    """
    variables = tf.global_variables()
    with tf.Session() as session:
        session.run([tf.global_variables_initializer(), tf.local_variables_initializer()])
        session.run(tf.get_collection(tf.GraphKeys.TABLE_INITIALIZERS))
        if fixed:
            floats = [it for it in variables if it.dtype.base_dtype.is_floating]
            session.run([it.assign(weights_for(it.op.name, it.get_shape().as_list())) for it in floats])
        values, penalties = session.run([outputs, tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES)], feed)
        session.run(tf.get_collection(tf.GraphKeys.UPDATE_OPS), feed)
        return {
            "outputs": values,
            "penalties": penalties,
            "variables": {it.op.name: it.get_shape().as_list() for it in variables},
            "state": session.run({it.op.name: it for it in set(variables) - set(tf.trainable_variables())}),
        }


def record(topics):
    import tensorflow as tf

    running = tf.__version__.rpartition(".")[0]
    for topic in topics:
        lines = []
        for version, name, function in scenarios_of(topic):
            if version == running:
                with tf.Graph().as_default():
                    try:
                        lines.append(json.dumps(name) + ":" + json.dumps(plain(function(tf)), separators=",:"))
                    except Exception:
                        print("FAILED", topic, name, traceback.format_exc(limit=0)[-500:])
        if lines:
            answers_file(topic, running).write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record(sys.argv[1:] or TOPICS)
