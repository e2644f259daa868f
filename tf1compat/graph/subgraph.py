"""The part of a graph that some results need, and an order in which to run it."""

import collections
import heapq
from typing import AbstractSet, Any, Callable, Dict, FrozenSet, Iterable, Iterator, List, NamedTuple, Set, Tuple, Union

from tf1compat.errors import UnsupportedError
from tf1compat.graph.nodes import FunctionBody, OpNode, OpNodes, producer
from tf1compat.session import op_types


class Loop(NamedTuple):
    """The ops of one `while_loop`, from its Enters to its Exits."""

    enters: List[OpNode]
    gates: List[OpNode]
    body: List[Any]  # OpNodes and inner Loops.


Step = Union[OpNode, Loop]


class Subgraph:
    """The ops that `wanted` (names of tensors and ops) depend on, when the tensors in `given` are known.

    Args:
        follows_control: Says which control inputs count, by the op that they name.
    """

    def __init__(
        self,
        nodes: OpNodes,
        wanted: Iterable[str],
        given: AbstractSet[str] = frozenset(),
        follows_control: Callable[[OpNode], bool] = lambda node: True,
    ) -> None:
        self.nodes, self.given = nodes, given
        #: For each op, the ops that it waits for.
        self.parents: Dict[str, List[str]] = {}
        pending = self._makers(wanted)
        while pending:
            name = pending.pop()
            if name not in self.parents:
                node = nodes[name]
                controls = [it for it in node.controls if follows_control(nodes[it]) and not self._is_fed(nodes[it])]
                self.parents[name] = self._makers(node.inputs) + controls
                pending += self.parents[name]
        #: Parents first, but for the edges that close a loop.
        self.order: List[OpNode] = _sorted({nodes[name]: self._earlier(name) for name in self.parents}, _priority)
        #: For each op, the names of the loops around it, outermost first.
        self.frames = self._find_frames()
        #: The Enters that only make a loop wait for its own results. They have no parents here.
        self.gates: Set[str] = set()
        #: Whether a loop's start waits for its own end, so that a session has to let its iterations overlap.
        self.is_tangled = self._untangle_loops()
        self._steps: List[Step] = []

    def __contains__(self, op_name: str) -> bool:
        return op_name in self.parents

    def __iter__(self) -> Iterator[OpNode]:
        return iter(self.order)

    def computes(self, tensor: str) -> bool:
        return tensor not in self.given and producer(tensor) in self

    def ancestors(self, wanted: Iterable[str], known: AbstractSet[str] = frozenset()) -> Set[str]:
        """The ops here that `wanted` depend on, their own included, when the tensors in `known` need no computing."""
        found: Set[str] = set()
        pending = self._makers(name for name in wanted if name not in known)
        while pending:
            name = pending.pop()
            if name not in found and name in self:
                found.add(name)
                node = self.nodes[name]
                spared = {producer(it) for it in node.inputs if it in known}
                spared -= {*node.controls, *(producer(it) for it in node.inputs if it not in known)}
                pending += (parent for parent in self.parents[name] if parent not in spared)
        return found

    def descendants(self, op_names: Iterable[str]) -> Set[str]:
        """The ops here that use what these make, at any remove, and these themselves."""
        users = collections.defaultdict(list)
        for node in self:
            for parent in self._makers(node.inputs):
                users[parent].append(node.name)
        found: Set[str] = set()
        pending = list(op_names)
        while pending:
            name = pending.pop()
            if name not in found:
                found.add(name)
                pending += users[name]
        return found

    @property
    def steps(self) -> List[Step]:
        """The order of execution, with each loop as one step. Variables are written as late as can be."""
        if not self._steps:
            self._steps = self._arrange(self.order, 0)
        return self._steps

    def _makers(self, names: Iterable[str]) -> List[str]:
        return [producer(name) or name for name in names if name not in self.given]

    def _is_fed(self, node: OpNode) -> bool:
        return node.type in op_types.PLACEHOLDERS and node.outputs[0] in self.given

    def _earlier(self, name: str) -> List[OpNode]:
        parents = (self.nodes[parent] for parent in self.parents[name])
        return [parent for parent in parents if parent.action != "NextIteration" or self.nodes[name].action != "Merge"]

    def _untangle_loops(self) -> bool:
        """Drop the edges by which a loop waits for its own end. None of them carries a value.

        `tf.gradients` adds ops to each forward loop. Under `control_dependencies(UPDATE_OPS)` these wait for
        updates that need the loop's result. A session gets away with it for up to 32 iterations.
        """
        ended: Dict[str, FrozenSet[bytes]] = {}
        for node in self:
            own = self.frames[node.name][-1:] if node.action == "Exit" else ()
            ended[node.name] = frozenset(own).union(*(ended[it.name] for it in self._earlier(node.name)))
        late = [it for it in self if it.action == "Enter" and self.frames[it.name][-1] in ended[it.name]]
        for enter in late:
            users = enter.op.outputs[0].consumers()
            if all(user.type == "Identity" and not user.outputs[0].consumers() for user in users):
                self.gates.add(enter.name)
                self.parents[enter.name] = []
            pending, loop = [enter], self.frames[enter.name][-1]
            while pending:
                node = pending.pop()
                waiting = [it for it in self._earlier(node.name) if loop in ended[it.name]]
                self.parents[node.name] = [
                    it for it in self.parents[node.name] if it not in node.controls or self.nodes[it] not in waiting
                ]
                pending += (it for it in waiting if it.name not in node.controls and loop not in self.frames[it.name])
        return bool(late)

    def _find_frames(self) -> Dict[str, Tuple[bytes, ...]]:
        frames: Dict[str, Tuple[bytes, ...]] = {}
        for node in self:
            parents = self._earlier(node.name)
            frame = max((frames[it.name][: -1 if it.action == "Exit" else None] for it in parents), default=(), key=len)
            frames[node.name] = (*frame, node.attr["frame_name"].s) if node.action == "Enter" else frame
        return frames

    def _arrange(self, nodes: List[OpNode], depth: int) -> List[Step]:
        members: Dict[Any, List[OpNode]] = collections.defaultdict(list)
        group_of = {}
        for node in nodes:
            frame = self.frames[node.name]
            group_of[node] = frame[depth] if len(frame) > depth else node
            members[group_of[node]].append(node)
        waits = {
            group: {group_of[it] for node in inside for it in self._earlier(node.name) if it in group_of} - {group}
            for group, inside in members.items()
        }
        groups = _sorted(waits, lambda group: max(map(_priority, members[group])))
        return [group if isinstance(group, OpNode) else self._loop(members[group], depth + 1) for group in groups]

    def _loop(self, nodes: List[OpNode], depth: int) -> Loop:
        enters = [node for node in nodes if node.action == "Enter" and len(self.frames[node.name]) == depth]
        entering = set(enters)
        gates = [node for node in enters if node.name in self.gates]
        enters = [node for node in enters if node not in gates]
        return Loop(enters, gates, self._arrange([node for node in nodes if node not in entering], depth))


def function_subgraph(function: FunctionBody) -> Subgraph:
    return Subgraph(function.nodes, function.outputs + function.targets, set(function.inputs))


def _priority(node: OpNode) -> Tuple[bool, int]:
    return node.is_write, node.serial


def _sorted(waits: Dict[Any, Any], priority: Callable[[Any], Tuple[bool, int]]) -> List[Any]:
    """The keys of `waits`, each after those it waits for, and otherwise by priority, which no two share."""
    blocked = {item: len(set(parents)) for item, parents in waits.items()}
    children = collections.defaultdict(list)
    for item, parents in waits.items():
        for parent in set(parents):
            children[parent].append(item)
    ready = sorted((priority(item), item) for item, count in blocked.items() if not count)
    order = []
    while ready:
        order.append(heapq.heappop(ready)[1])
        for child in children[order[-1]]:
            blocked[child] -= 1
            if not blocked[child]:
                heapq.heappush(ready, (priority(child), child))
    if len(order) < len(waits):
        raise UnsupportedError("the graph has a cycle that is not a while_loop")
    return order
