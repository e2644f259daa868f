"""Building a scenario of seeded/ under a graph-level seed, and noting the seeds that its random ops get.

These scenarios have batches and sequences of unknown size. Each takes the `tensorflow` module and an `Inputs`, and
returns any structure of tensors.
"""

import numpy as np

from tests.legacy.api.contrib import observation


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
        """Return a placeholder for values like `example`, whose first `varying` axes have any size."""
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


def observe(tf, function):
    """Return the seeds of the scenario's random ops, the next seed after it, and the next after its gradients."""
    tf.set_random_seed(1)
    given = Inputs(tf)
    results = tf.nest.flatten(function(tf, given))
    seeds = observation.seeds(tf)
    outputs = [result for result in results if isinstance(result, tf.Tensor) and result.dtype.is_floating]
    sources = given.floats + tf.trainable_variables()
    if outputs and sources:
        tf.gradients([tf.sin(output) for output in outputs], sources, gate_gradients=True)
    return [*seeds, tf.get_seed(None)[1]]
