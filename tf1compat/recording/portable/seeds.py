"""Making the draws inside `cond` and `while_loop` repeatable.

They can be neither fetched nor fed, but every version draws the same numbers from the same two seeds.
"""

import random
import weakref
from typing import Any, Dict, List

import numpy as np

from tf1compat.recording.portable import ops


def seed_python(seed: int) -> None:
    """Give NumPy's and Python's global generators a known start. A script's own seed replaces it."""
    random.seed(seed)
    np.random.seed(seed)


class Seeder:
    """Gives the nth such op of a type the nth pair of `given`, else leaves its seeds, else invents some."""

    def __init__(self, seed: int, given: Dict[str, List[List[int]]]) -> None:
        self.used: Dict[str, List[List[int]]] = {}
        self._seed, self._given = seed, given
        self._seen: Any = weakref.WeakKeyDictionary()

    def prepare(self, graph: Any) -> None:
        """Treat the ops made since the last call. No session has them yet, so they can still be changed."""
        version = self._seen.get(graph, 0)
        if version == graph.version:
            return
        self._seen[graph] = graph.version
        new = sorted((op for op in graph.get_operations() if ops.age(op) > version), key=ops.age)
        nested = [op for op in new if ops.is_random(op) and ops.is_nested(op)]
        for op in nested:
            used, given = self.used.setdefault(op.type, []), self._given.get(op.type, [])
            seeds = seeds_of(op)
            if len(used) < len(given):
                seeds = given[len(used)]
            elif not any(seeds):
                seeds = [self._seed, sum(map(len, self.used.values())) + 1]
            used.append(seeds)
            set_seeds(op, seeds)
        if nested:
            # Iterations that overlap could take their numbers in either order.
            for op in new:
                if op.type in ("Enter", "RefEnter"):
                    _set(op, "parallel_iterations", 1)


def seeds_of(op: Any) -> List[int]:
    """Both are zero if it has none."""
    return [op.get_attr("seed"), op.get_attr("seed2")]


def set_seeds(op: Any, seeds: List[int]) -> None:
    _set(op, "seed", seeds[0])
    _set(op, "seed2", seeds[1])


def _set(op: Any, name: str, number: int) -> None:
    attribute = op.node_def.attr[name]
    attribute.i = number
    if getattr(op, "_c_op", None):  # Since the graph lives in C, `node_def` is a copy.
        op._set_attr(name, attribute)
