"""Making the random values that cannot be injected repeatable: Python's, and those inside `cond` and `while_loop`.

The latter can be neither fetched nor fed, but every release gives the same numbers for the same two seeds.
"""

import random
import weakref
from typing import Dict, List, MutableMapping

import numpy as np

from tf1compat.aliases import Graph
from tf1compat.recording.recorder.ops import is_in_control_flow
from tf1compat.session.op_types import plain_type
from tf1compat.session.seeds import is_random, seeds_of, set_integer_attribute, set_seeds
from tf1compat.session.walks import serial


def seed_python(seed: int) -> None:
    """Give NumPy's and Python's global generators a known start. A script's own seed replaces it."""
    random.seed(seed)
    np.random.seed(seed)


class Seeder:
    """Seeds the random ops in control flow.

    The nth op of a type gets the nth pair of seeds that `given` has for the type. Without one it keeps its own seeds,
    or gets new ones if it has none.
    """

    def __init__(self, seed: int, given: Dict[str, List[List[int]]]) -> None:
        self.used: Dict[str, List[List[int]]] = {}
        self._seed, self._given = seed, given
        self._versions: MutableMapping[Graph, int] = weakref.WeakKeyDictionary()

    def prepare(self, graph: Graph) -> None:
        """Seed the ops that were made since the last call. No session has them yet, so they can still be changed."""
        version = self._versions.get(graph, 0)
        if version == graph.version:
            return
        self._versions[graph] = graph.version
        new = sorted((op for op in graph.get_operations() if serial(op) > version), key=serial)
        random_ops = [op for op in new if is_random(op) and is_in_control_flow(op)]
        for op in random_ops:
            used, given = self.used.setdefault(op.type, []), self._given.get(op.type, [])
            seeds = seeds_of(op)
            if len(used) < len(given):
                seeds = given[len(used)]
            elif not any(seeds):
                seeds = [self._seed, sum(map(len, self.used.values())) + 1]
            used.append(seeds)
            set_seeds(op, seeds)
        if random_ops:
            # Iterations that overlap could take their numbers in either order.
            for op in new:
                if plain_type(op.type) == "Enter":
                    set_integer_attribute(op, "parallel_iterations", 1)
