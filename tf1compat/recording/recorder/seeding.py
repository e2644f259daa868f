"""Making the random ops whose values cannot be injected repeatable.

Those inside `cond` and `while_loop` can be neither fetched nor fed, and those that fill a queue run in other threads.
But every release gives the same numbers for the same two seeds.
"""

import weakref
from typing import Dict, List, MutableMapping

from tf1compat.aliases import Graph, Operation
from tf1compat.session import op_types
from tf1compat.session.seeds import is_random, seeds_of, set_integer_attribute, set_seeds
from tf1compat.session.walks import ancestors, is_in_control_flow, serial


class Seeder:
    """Seeds the random ops in control flow, and those before a queue.

    In control flow, the nth op of a type gets the nth pair of seeds that `given` has for the type. Without one it keeps
    its own seeds, or gets new ones if it has none.
    """

    def __init__(self, seed: int, given: Dict[str, List[List[int]]]) -> None:
        self.used: Dict[str, List[List[int]]] = {}
        self._seed, self._given = seed, given
        self._versions: MutableMapping[Graph, int] = weakref.WeakKeyDictionary()
        self._before_queues = 0

    def prepare(self, graph: Graph) -> None:
        """Seed the ops that were made since the last call. No session has them yet, so they can still be changed."""
        version = self._versions.get(graph, 0)
        if version != graph.version:
            self._versions[graph] = graph.version
            new = sorted((op for op in graph.get_operations() if serial(op) > version), key=serial)
            self._seed_in_control_flow(new)
            self._seed_before_queues(new)

    def _seed_in_control_flow(self, new: List[Operation]) -> None:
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
                if op_types.plain_type(op.type) == "Enter":
                    set_integer_attribute(op, "parallel_iterations", 1)

    def _seed_before_queues(self, new: List[Operation]) -> None:
        before_queues = ancestors((op for op in new if op.type in op_types.ENQUEUES), stop_at=op_types.VARIABLES)
        for op in new:
            if op in before_queues and is_random(op) and not any(seeds_of(op)):
                self._before_queues += 1
                set_seeds(op, [self._seed, -self._before_queues])
