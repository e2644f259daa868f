"""Noticing when a run takes a branch, or enters a loop, that no checked run has."""

from typing import Dict, Iterator, List, Mapping, Set, Tuple

import numpy as np

from tf1compat.graph.nodes import OpNode
from tf1compat.graph.subgraph import Subgraph
from tf1compat.session import op_types

#: A branch that has only these computes nothing.
_IDLE = frozenset({"Assert", "Const", "Identity", "Merge", "NoOp", "Switch"})
_COPIES = op_types.FORWARDING - {"NextIteration", "Exit"} | {"Switch"}


class Branches:
    """The conditions of a run that may come out otherwise in a later call. Those in `flags` are fed alike in all."""

    def __init__(self, run: Subgraph, flags: Set[str]) -> None:
        self._run = run
        self._users: Dict[str, List[OpNode]] = {}
        for node in run:
            for name in (*node.inputs, *node.controls):
                self._users.setdefault(name, []).append(node)
        changing = self._changing(flags)
        #: Each condition that has not yet been seen with one of its outcomes.
        self.unseen: Set[Tuple[str, bool]] = set()
        #: Those that decide whether a loop goes on.
        self.of_loops = {self._source(node.inputs[0]) for node in run if node.action == "LoopCond"}
        for switch in (node for node in run if node.action == "Switch"):
            condition = self._source(switch.inputs[1])
            # A backward loop takes the forward loop's conditions off a stack.
            if condition in changing and not run.nodes.of(condition).type.startswith("StackPop"):
                self.unseen.update((condition, bool(side)) for side in (0, 1) if self._does_work(switch.outputs[side]))

    @property
    def conditions(self) -> List[str]:
        return sorted({condition for condition, _ in self.unseen})

    def takes_new(self, values: Mapping[str, List[np.ndarray]]) -> bool:
        """Note the values that the conditions had in one call, and return whether any is new."""
        seen = {(name, bool(value)) for name in self.conditions for value in values.get(name, ())}
        is_new = not self.unseen.isdisjoint(seen)
        self.unseen -= seen
        return is_new

    def _changing(self, flags: Set[str]) -> Set[str]:
        """Return the tensors that depend on more than constants and flags."""
        run, fed = self._run, set(self._run.given) - flags
        roots = [node.name for node in run if node.op.op_def.is_stateful or not fed.isdisjoint(node.inputs)]
        roots += (node.name for node in run if node.action == "NextIteration" or node.type in op_types.PY_FUNCS)
        return fed | {name for op in run.descendants(roots) for name in run.nodes[op].outputs if name not in flags}

    def _source(self, tensor: str) -> str:
        """Follow a condition back through its copies, which TensorFlow's optimizer may remove."""
        while tensor not in self._run.given and self._run.nodes.of(tensor).action in _COPIES:
            node = self._run.nodes.of(tensor)
            if self._run.nodes.tensor(node.inputs[0]).dtype.name != "bool":  # It is a variable.
                break
            tensor = node.inputs[0]
        return tensor

    def _does_work(self, branch: str) -> bool:
        return any(node.action not in _IDLE and node.action != "Exit" for node in self._inside(branch))

    def _inside(self, branch: str) -> Iterator[OpNode]:
        """Yield the ops that follow one output of a Switch, up to the first on each path that does work."""
        pending, seen = list(self._users.get(branch, ())), set()
        while pending:
            node = pending.pop()
            if node not in seen:
                seen.add(node)
                yield node
                if node.action in _IDLE and node.action != "Merge":
                    pending += (user for name in (node.name, *node.outputs) for user in self._users.get(name, ()))
