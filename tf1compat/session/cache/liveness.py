"""Finding whether a tensor may be dead, that is, have no value because it lies in a branch that is not taken."""

from typing import Dict, List

from tf1compat.aliases import Operation
from tf1compat.session.op_types import plain_type
from tf1compat.session.walks import parents, reachable


class Liveness:
    """Answers for the ops of one graph, and remembers the answers."""

    def __init__(self) -> None:
        #: For each op, how many branches it lies in.
        self._depths: Dict[str, int] = {}

    def may_be_dead(self, op: Operation) -> bool:
        for ancestor in reachable([op], self._unknown_parents):
            depth = max((self._depths.get(parent.name, 0) for parent in _forward_parents(ancestor)), default=0)
            self._depths[ancestor.name] = max(0, depth + _change_of_depth(ancestor))
        return self._depths[op.name] > 0

    def _unknown_parents(self, op: Operation) -> List[Operation]:
        return [parent for parent in _forward_parents(op) if parent.name not in self._depths]


def _forward_parents(op: Operation) -> List[Operation]:
    """Return the ops that `op` waits for, except those that close a loop."""
    return [parent for parent in parents(op) if plain_type(parent.type) != "NextIteration"]


def _change_of_depth(op: Operation) -> int:
    """Return 1 for an op that leads into a branch, and -1 for one that leads out. A loop is no branch, as it ends."""
    if plain_type(op.type) == "Switch":
        return 0 if op.inputs[1].op.type == "LoopCond" else 1
    if plain_type(op.type) == "Merge":
        is_of_loop = any(plain_type(tensor.op.type) == "NextIteration" for tensor in op.inputs)
        return -1 if len(op.inputs) > 1 and not is_of_loop else 0
    return 1 if op.type == "_SwitchN" else 0
