"""Strategies with which `tf.train.replica_device_setter` spreads variables over parameter servers."""

import hashlib
from typing import Callable

from tf1compat.aliases import Operation
from tf1compat.legacy.namespace import tf1


class RandomStrategy:
    """A strategy that chooses a task by a hash of the op's name, so that all workers agree."""

    def __init__(self, num_ps_tasks: int, seed: int = 0) -> None:
        self._tasks, self._seed = num_ps_tasks, seed

    def __call__(self, op: Operation) -> int:
        return int.from_bytes(hashlib.md5(f"{op.name}_{self._seed}".encode()).digest(), "big") % self._tasks


class GreedyLoadBalancingStrategy:
    """A strategy that chooses the task with the least load so far."""

    def __init__(self, num_tasks: int, load_fn: Callable[[Operation], float]) -> None:
        self._loads, self._load_of = [0.0] * num_tasks, load_fn

    def __call__(self, op: Operation) -> int:
        lightest = self._loads.index(min(self._loads))
        self._loads[lightest] += self._load_of(op)
        return lightest


def byte_size_load_fn(op: Operation) -> int:
    if len(op.outputs) != 1:
        raise ValueError(f"byte_size_load_fn needs an op with one output, and {op.name} has {len(op.outputs)}")
    (output,) = op.outputs
    shape = output.shape if output.shape.is_fully_defined() else tf1.TensorShape(op.get_attr("shape"))
    shape.assert_is_fully_defined()
    return output.dtype.size * shape.num_elements()
