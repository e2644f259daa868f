"""Whether a tensor may be dead, that is, have no value because it lies on the untaken side of a Switch."""

from typing import Any, Dict, List


class Liveness:
    """Answers for the ops of one graph, and remembers them."""

    def __init__(self) -> None:
        #: For each op, how many branches it lies in.
        self._depths: Dict[str, int] = {}

    def may_be_dead(self, op: Any) -> bool:
        pending = [] if op.name in self._depths else [op]
        entered = set()
        while pending:
            current = pending[-1]
            sources = _sources_of(current)
            unknown = [source for source in sources if source.name not in self._depths and source not in entered]
            entered.add(current)
            if unknown:
                pending += unknown
            else:
                depth = max((self._depths.get(source.name, 0) for source in sources), default=0)
                self._depths[pending.pop().name] = max(0, depth + _change_of_depth(current))
        return self._depths[op.name] > 0


def _sources_of(op: Any) -> List[Any]:
    """The ops that `op` waits for, but for those that close a loop."""
    sources = [*(tensor.op for tensor in op.inputs), *op.control_inputs]
    return [source for source in sources if not source.type.endswith("NextIteration")]


def _change_of_depth(op: Any) -> int:
    """A Switch leads into a branch and a Merge out of it. Those of a loop do neither, since every loop ends."""
    if op.type in ("Switch", "RefSwitch"):
        return int(op.inputs[1].op.type != "LoopCond")
    if op.type in ("Merge", "RefMerge"):
        return -int(len(op.inputs) > 1 and not any(tensor.op.type.endswith("NextIteration") for tensor in op.inputs))
    return int(op.type == "_SwitchN")
