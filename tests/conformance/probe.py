"""Making one call of a table and noting what TensorFlow builds and computes for it."""

import collections
import re

import numpy as np

from tests.conformance import keras_helpers, op_lists
from tests.oracles.answers import plain

GRAPH_SEED = 7
STEPS = 3


def _wave(*shape):
    """Return values of both signs, rounded so coarsely that zeros and ties occur."""
    return np.round(np.sin(np.arange(np.prod(shape)) * 1.7) * 4).reshape(shape) / 4


#: The names that calls may use. Those in BATCHES are tried with a known and with an unknown first dimension.
BATCHES = {
    "x": [[0, -1.5, 2, 2], [0.5, -0.5, 0, 6], [-2.5, 1, 1, -1]],
    "y": [[0, 1, 2, -3], [0.25, -0.5, 4, 1], [1.5, 1, -2, 0.5]],
    "pos": [[0.5, 1, 2, 2], [3, 0.25, 1, 1.5], [4, 0.75, 2.5, 1.25]],
    "unit": [[0.1, -0.5, 0, 0.9], [0.3, 0.3, -0.8, 0.2], [-0.1, 0.6, 0.4, -0.7]],
    "probs": [[0.1, 0.2, 0.3, 0.4], [0, 0.5, 0.5, 0], [0, 0, 1.0, 0]],
    "hot": [[0.0, 1, 0, 0], [0, 0, 0, 1], [0, 1, 0, 0]],
    "zero": [[0.0] * 4] * 3,
    "col": [[1.0], [0], [-2]],
    "row_weights": [1.0, 0, 2],
    "ids": [2, 0, 2],
    "n": [[-7, 7, -1, 0], [5, -6, 3, 2], [1, 1, -4, 9]],
    "mask": [True, False, True],
    "seq": _wave(2, 3, 2),
    "lengths": [3, 1],
    "img": _wave(2, 4, 4, 2),
    "vol": _wave(1, 2, 4, 2, 2),
}
FIXED = {
    "s": 0.5,
    "flag": True,
    "v": [1, -2, 0, 0.5],
    "c": [1.5, -0.5],
    "m": _wave(4, 2),
    "spd": [[4, 1, 0.5], [1, 3, -1], [0.5, -1, 2]],
    "kernel": _wave(2, 2, 2, 2),
    "rgb": np.abs(_wave(4, 4, 3)) * 0.8 + np.arange(3) * 0.03,
}

#: An output that is run `times` times, such as the next element of a queue.
Repeated = collections.namedtuple("Repeated", "fetch times")


class Probe:
    """One call, built in the default graph."""

    def __init__(self, tf, call, known_batch):
        self.tf, self.graph, self.feeds = tf, tf.get_default_graph(), {}
        tf.set_random_seed(GRAPH_SEED)
        names = sorted(set(re.findall(r"(?<![\w.'\"])\w+(?![\w=])", call)) & {*BATCHES, *FIXED})
        inputs = {name: self._input(name, known_batch) for name in names}
        helpers = {"tf": tf, "np": np, "Repeated": Repeated, "dense": self._dense, "sparse": self._sparse}
        helpers.update(unknown=self._unknown, scattered=self._scattered)
        if keras_helpers.uses_keras(call):
            helpers.update(keras_helpers.names(tf))
        results = _flatten(eval(call, {**inputs, **helpers, "draw": self._draw}))
        self.ops = op_lists.as_text(map(_describe, self.graph.get_operations()[len(inputs) :]))
        self.seed_after_call = self.next_seed()
        self.steps = [result for result in results if isinstance(result, tf.Operation)]
        self.repeated = [result for result in results if isinstance(result, Repeated)]
        self.outputs = [result for result in results if not isinstance(result, (tf.Operation, Repeated))]
        self.variables = sorted(tf.global_variables() + tf.local_variables(), key=lambda variable: variable.name)
        self.sources = [tensor for tensor in inputs.values() if tensor.dtype.is_floating] + tf.trainable_variables()

    def _input(self, name, known_batch):
        value = np.asarray({**BATCHES, **FIXED}[name])
        value = value.astype({"f": np.float32, "i": np.int32, "b": np.bool_}[value.dtype.kind])
        shape = value.shape if known_batch or name in FIXED else (None, *value.shape[1:])
        tensor = self.tf.placeholder(value.dtype, shape, name="input_" + name)
        self.feeds[tensor] = value
        return tensor

    def next_seed(self):
        """Return the seed that a random op would get now."""
        self.tf.set_random_seed(GRAPH_SEED)
        return self.tf.get_seed(None)[1]

    def _dense(self, optimizer, **options):
        weights = self.tf.Variable([1.0, -0.5, 0.0], name="weights")
        return optimizer.minimize(self.tf.nn.l2_loss(weights - 0.25), **options)

    def _sparse(self, optimizer):
        """Row 0 is used twice, and which other row is used changes from step to step."""
        table = self.tf.Variable([[1.0], [-0.5], [2.0], [0.75]], name="table")
        rows = self.tf.gather([[0, 0, 1], [0, 0, 2], [0, 0, 3]], self.tf.Variable(0, trainable=False).assign_add(1) - 1)
        return optimizer.minimize(self.tf.nn.l2_loss(self.tf.gather(table, rows)))

    def _unknown(self, tensor, rank=None):
        """Return `tensor` with nothing known of its shape, or only its rank."""
        return self.tf.placeholder_with_default(tensor, None if rank is None else [None] * rank)

    def _scattered(self, values):
        """Return a sparse 2 x 2 matrix of three values."""
        return self.tf.SparseTensor([[0, 0], [0, 1], [1, 0]], values, [2, 2])

    def _draw(self, dataset, times=12):
        return Repeated(dataset.make_one_shot_iterator().get_next(), times)

    def differentiate(self, tensors):
        """Return the gradients of `tensors` and the types of the ops they took; (None, None) if there are none."""
        tf = self.tf
        tensors = [tensor for tensor in tensors if isinstance(tensor, tf.Tensor) and tensor.dtype.is_floating]
        if not tensors or not self.sources:
            return None, None
        upstream = [tf.cos(tf.tanh(tensor)) for tensor in tensors]
        start = len(self.graph.get_operations())
        try:
            # Gated as optimizers do it, which takes an op for each gradient that is not None.
            gradients = tf.gradients(tensors, self.sources, upstream, gate_gradients=True)
        except (LookupError, TypeError, ValueError, AttributeError, AssertionError, NotImplementedError):
            return None, None
        types = " ".join(op.type for op in self.graph.get_operations()[start:])
        return [None if gradient is None else tf.convert_to_tensor(gradient) for gradient in gradients], types

    def run(self, groups):
        """Return the values of each group of tensors, all from one run so that they share their random draws."""
        tf = self.tf
        with tf.Session(config=_plain_config(tf)) as session:
            if self.variables:
                session.run([variable.initializer for variable in self.variables], self.feeds)
            if tf.get_collection("table_initializer"):
                session.run(tf.get_collection("table_initializer"), self.feeds)
            coordinator = tf.train.Coordinator()
            threads = tf.train.start_queue_runners(session, coordinator)
            try:
                for _ in range(STEPS if self.steps else 0):
                    session.run(self.steps, self.feeds)
                wanted = [tensor for group in groups.values() for tensor in group if tensor is not None]
                values = iter(session.run(wanted, self.feeds))
                found = {
                    key: [None if tensor is None else _typed(next(values)) for tensor in group]
                    for key, group in groups.items()
                }
                for fetch, times in self.repeated:
                    found["values"] += [_typed(session.run(fetch, self.feeds)) for _ in range(times)]
                found["values"] += [_typed(value) for value in session.run(self.variables)]
            finally:
                coordinator.request_stop()
                coordinator.join(threads)
        return found


def structure(probe):
    """Return the ops of the call and of its gradients, and those gradients."""
    gradients, types = probe.differentiate(probe.outputs)
    seeds = [probe.seed_after_call] + ([] if types is None else [probe.next_seed()])
    return {"ops": probe.ops, "gradient_ops": types, "next_seeds": seeds}, gradients


def answer(tf, call):
    """Return all that is noted about a call.

    Its "graphs" are the one for batches of unknown size and then, if that makes a difference, the one for known sizes.
    """
    with tf.Graph().as_default():
        known, _ = structure(Probe(tf, call, known_batch=True)) if _has_batch(call) else (None, None)
    with tf.Graph().as_default():
        probe = Probe(tf, call, known_batch=False)
        unknown, gradients = structure(probe)
        # Keras's calls are made of ops whose second gradients the other tables check.
        second, _ = probe.differentiate([] if keras_helpers.uses_keras(call) else gradients or [])
        groups = [("values", probe.outputs), ("gradients", gradients), ("second_gradients", second)]
        groups = [(key, group) for key, group in groups if group is not None]
        # Some gradients could be built but had no kernel.
        while True:
            try:
                found = probe.run(collections.OrderedDict(groups))
                break
            except tf.errors.OpError:
                groups.pop()
                if not groups:
                    raise
    variables = [[variable.name, variable.dtype.name, variable.get_shape().as_list()] for variable in probe.variables]
    return {"graphs": [unknown] if known in (None, unknown) else [unknown, known], "variables": variables, **found}


def _has_batch(call):
    return not BATCHES.keys().isdisjoint(re.findall(r"\w+", call))


def _plain_config(tf):
    """Ask for one thread and no graph rewriting, which would take most of the time."""
    config = tf.ConfigProto(intra_op_parallelism_threads=1, inter_op_parallelism_threads=2)
    config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
    rewriting = getattr(config.graph_options, "rewrite_options", None)
    if hasattr(rewriting, "disable_meta_optimizer"):
        rewriting.disable_meta_optimizer = True
    return config


def _describe(op):
    return op_lists.Op(op.name, op.type, [tensor.name.replace(":0", "") for tensor in op.inputs])


def _flatten(result):
    if isinstance(result, (list, tuple)) and not isinstance(result, Repeated):
        return [leaf for part in result for leaf in _flatten(part)]
    if isinstance(result, dict):
        return _flatten([result[key] for key in sorted(result)])
    if hasattr(result, "indices"):
        return [result.indices, result.values]
    return [result] if isinstance(result, Repeated) or hasattr(result, "graph") else []


def _typed(value):
    """Return an array as [dtype, shape, elements], for JSON."""
    array = np.asarray(value)
    flat = array.ravel()
    if array.dtype.kind in "OS":
        return ["string", list(array.shape), [bytes(text).decode("latin-1") for text in flat]]
    if array.dtype.kind == "c":
        flat = np.concatenate([flat.real, flat.imag])
    return [array.dtype.name, list(array.shape), plain(flat, digits=7)]
