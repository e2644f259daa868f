"""The part of a graph that some results need, and an order in which to run it."""

import collections
from typing import (
    AbstractSet,
    Callable,
    Dict,
    FrozenSet,
    Iterable,
    Iterator,
    List,
    NamedTuple,
    Set,
    Tuple,
    Union,
)

from tf1compat.graph.nodes import FunctionBody, OpNode, OpNodes, producer
from tf1compat.session import op_types
from tf1compat.session.walks import reachable, topological_order


class Loop(NamedTuple):
    """The ops of one `while_loop`, from its Enters to its Exits."""

    enters: List[OpNode]
    #: See `Subgraph.gates`.
    gates: List[OpNode]
    body: List["NodeOrLoop"]


NodeOrLoop = Union[OpNode, Loop]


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

        def note_parents(name: str) -> List[str]:
            controls = (nodes[control] for control in nodes[name].controls)
            followed = [node.name for node in controls if follows_control(node) and not self._is_fed(node)]
            self.parents[name] = self._producers(nodes[name].inputs) + followed
            return self.parents[name]

        reachable(self._producers(wanted), note_parents)
        #: The ops, each after its parents, not counting the edges that close a loop.
        self.order: List[OpNode] = topological_order(
            {nodes[name]: self._forward_parents(name) for name in self.parents}, _priority
        )
        #: For each op, the names of the loops around it, outermost first.
        self.frames = self._find_frames()
        #: The Enters that only make a loop wait for its own results. They have no parents here.
        self.gates: Set[str] = set()
        #: Whether a loop's start waits for its own end, so that a session has to let its iterations overlap.
        self.is_tangled = self._untangle_loops()
        self._steps: List[NodeOrLoop] = []

    def __contains__(self, op_name: str) -> bool:
        return op_name in self.parents

    def __iter__(self) -> Iterator[OpNode]:
        return iter(self.order)

    def computes(self, tensor: str) -> bool:
        return tensor not in self.given and producer(tensor) in self

    def ancestors(self, wanted: Iterable[str], known: AbstractSet[str] = frozenset()) -> Set[str]:
        """Return the ops here that `wanted` need, their own included, when the tensors in `known` are not computed."""

        def needed_parents(name: str) -> List[str]:
            node = self.nodes[name]
            needed = {*node.controls, *(producer(tensor) for tensor in node.inputs if tensor not in known)}
            return [parent for parent in self.parents[name] if parent in needed]

        roots = self._producers(name for name in wanted if name not in known)
        return set(reachable((name for name in roots if name in self), needed_parents))

    def descendants(self, op_names: Iterable[str]) -> Set[str]:
        """Return the ops here that use what these make, directly or not, and these themselves."""
        users = collections.defaultdict(list)
        for node in self:
            for parent in self._producers(node.inputs):
                users[parent].append(node.name)
        return set(reachable(op_names, users.__getitem__))

    @property
    def steps(self) -> List[NodeOrLoop]:
        """Return the order of execution, with each loop as one step. Variables are written as late as possible."""
        if not self._steps:
            self._steps = self._arrange(self.order, 0)
        return self._steps

    def _producers(self, names: Iterable[str]) -> List[str]:
        """Return the op for each name of a tensor or an op, leaving out the given tensors."""
        return [producer(name) or name for name in names if name not in self.given]

    def _is_fed(self, node: OpNode) -> bool:
        return node.type in op_types.PLACEHOLDERS and node.outputs[0] in self.given

    def _forward_parents(self, name: str) -> List[OpNode]:
        """Return the ops that an op waits for, except those that close a loop."""
        parents = (self.nodes[parent] for parent in self.parents[name])
        return [parent for parent in parents if parent.action != "NextIteration" or self.nodes[name].action != "Merge"]

    def _untangle_loops(self) -> bool:
        """Drop the edges by which a loop waits for its own end, and return whether there were any.

        `tf.gradients` adds ops to each forward loop. Under `control_dependencies(UPDATE_OPS)` these wait for
        updates that need the loop's result. A session gets away with it for up to 32 iterations. None of these edges
        carries a value.
        """
        # For each op, the loops whose end it waits for.
        ended: Dict[str, FrozenSet[bytes]] = {}
        for node in self:
            own = self.frames[node.name][-1:] if node.action == "Exit" else ()
            ended[node.name] = frozenset(own).union(
                *(ended[parent.name] for parent in self._forward_parents(node.name))
            )
        late = [node for node in self if node.action == "Enter" and self.frames[node.name][-1] in ended[node.name]]
        for enter in late:
            users = enter.op.outputs[0].consumers()
            if all(user.type == "Identity" and not user.outputs[0].consumers() for user in users):
                self.gates.add(enter.name)
                self.parents[enter.name] = []
            pending, loop = [enter], self.frames[enter.name][-1]
            while pending:
                node = pending.pop()
                after_end = [parent for parent in self._forward_parents(node.name) if loop in ended[parent.name]]
                dropped = {parent.name for parent in after_end if parent.name in node.controls}
                self.parents[node.name] = [name for name in self.parents[node.name] if name not in dropped]
                inputs = (parent for parent in after_end if parent.name not in dropped)
                pending += (parent for parent in inputs if loop not in self.frames[parent.name])
        return bool(late)

    def _find_frames(self) -> Dict[str, Tuple[bytes, ...]]:
        frames: Dict[str, Tuple[bytes, ...]] = {}

        def frame_of_outputs(node: OpNode) -> Tuple[bytes, ...]:
            return frames[node.name][:-1] if node.action == "Exit" else frames[node.name]

        for node in self:
            frame = max(map(frame_of_outputs, self._forward_parents(node.name)), default=(), key=len)
            frames[node.name] = (*frame, node.attr["frame_name"].s) if node.action == "Enter" else frame
        return frames

    def _arrange(self, nodes: List[OpNode], depth: int) -> List[NodeOrLoop]:
        """Order the ops that lie in `depth` loops or more. Each further loop is one group, under its name."""
        members: Dict[Union[OpNode, bytes], List[OpNode]] = collections.defaultdict(list)
        group_of: Dict[OpNode, Union[OpNode, bytes]] = {}
        for node in nodes:
            frame = self.frames[node.name]
            group_of[node] = frame[depth] if len(frame) > depth else node
            members[group_of[node]].append(node)
        waits = {}
        for group, inside in members.items():
            parents = (parent for node in inside for parent in self._forward_parents(node.name))
            waits[group] = {group_of[parent] for parent in parents if parent in group_of} - {group}
        groups = topological_order(waits, lambda group: max(map(_priority, members[group])))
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
