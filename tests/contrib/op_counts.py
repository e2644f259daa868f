"""Builds the calls in seeded/ under a graph-level seed, and notes the seeds that their random ops get.

The programs in programs/ do that with known sizes. These calls have batches and sequences of unknown size, and are
built but not run. Each takes the `tensorflow` module and an `Inputs`, and returns any structure of tensors. To store
the answers anew, run this with the Python of real TensorFlow 1.15:

    python -m tests.contrib.op_counts
"""

import importlib
import pkgutil

import numpy as np

from tests.contrib import oracle

FILES = [name for _, name, _ in pkgutil.iter_modules([str(oracle.HERE / "seeded")])]


class Inputs:
    """Makes placeholders, and keeps those that a gradient can reach."""

    def __init__(self, tf):
        self._tf, self.floats = tf, []

    def _placeholder(self, dtype, *shape):
        tensor = self._tf.placeholder(dtype, shape)
        if tensor.dtype.is_floating:
            self.floats.append(tensor)
        return tensor

    def fed(self, example, varying=1):
        """A placeholder for values like `example`, whose first `varying` axes have any size."""
        example = np.asarray(example)
        dtype = {"f": "float32", "i": "int32", "b": "bool"}[example.dtype.kind]
        return self._placeholder(dtype, *[None] * varying, *example.shape[varying:])

    def fixed(self, *shape):
        return self._placeholder("float32", *shape)

    def rows(self, *shape):
        return self.fixed(None, *shape)

    def sequences(self, *shape):
        return self.fixed(None, None, *shape)

    def ids(self):
        return self._placeholder("int32", None, None)

    def lengths(self):
        return self._placeholder("int32", None)

    def batch_size(self):
        return self._tf.shape(self.lengths())[0]


def calls():
    modules = {file: importlib.import_module(f"tests.contrib.seeded.{file}") for file in FILES}
    return {f"{file}.{name}": call for file in FILES for name, call in oracle.programs_of(modules[file]).items()}


def observe(tf, call):
    """The seeds of the random ops in `call`, the next seed after it, and the next after its gradients."""
    tf.set_random_seed(1)
    given = Inputs(tf)
    results = tf.nest.flatten(call(tf, given))
    seeds = oracle.seeds(tf)
    outputs = [result for result in results if isinstance(result, tf.Tensor) and result.dtype.is_floating]
    sources = given.floats + tf.trainable_variables()
    if outputs and sources:
        tf.gradients([tf.sin(output) for output in outputs], sources, gate_gradients=True)
    return [*seeds, tf.get_seed(None)[1]]


def main():
    import tensorflow as tf

    found = {}
    for name, call in calls().items():
        with tf.Graph().as_default():
            found[name] = observe(tf, call)
    oracle.store("op_counts", found)


if __name__ == "__main__":
    main()
