"""Finding from the ops of a run whether it suits a callable, and whether it suits the caller's thread."""

from typing import Dict, List, Sequence

from tf1compat.aliases import Operation, TensorOrOp
from tf1compat.session.op_types import plain_type
from tf1compat.session.walks import ancestors, parents, reachable

# These can wait for another op of the same run, which would never start on a single thread.
_MAY_BLOCK = ("PyFunc", "Queue", "Stage", "Unstage", "Barrier", "Iterator", "Reader", "Accumulator", "Mutex")
# Loops and convolutions were measured to gain more from running side by side than the pool costs.
_GAIN_FROM_POOL = ("NextIteration", "Conv")


def suits_callers_thread(fetched: Sequence[TensorOrOp]) -> bool:
    """Return whether `--fast` may skip the thread pool, which costs more than a small op does."""
    return not any(map(_needs_pool, ancestors(fetched)))


def _needs_pool(op: Operation) -> bool:
    calls_function = op.op_def.name != op.type or any(attr.type in ("func", "list(func)") for attr in op.op_def.attr)
    return calls_function or any(word in op.type for word in _MAY_BLOCK + _GAIN_FROM_POOL)


class Liveness:
    """Finds which tensors of one graph may be dead, that is, lie in a branch and have no value if it is not taken."""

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
