"""Finding which ops of a run read and write which variables, and which of them race."""

import collections
from typing import Dict, FrozenSet, Iterable, List, NamedTuple, Sequence, Set

from tf1compat._tf import tf
from tf1compat.graph import effects
from tf1compat.graph.nodes import OpNode, producer
from tf1compat.graph.subgraph import Subgraph
from tf1compat.session import op_types

_PASS_ON = op_types.FORWARDING | {"Switch", "Merge", "IdentityN"}
_SHAPE_ONLY = frozenset({"Shape", "ShapeN", "Size", "Rank", "ZerosLike", "OnesLike", "VariableShape"})
_IGNORE_VALUES = op_types.INITIALIZED_TESTS | _SHAPE_ONLY


class Race(NamedTuple):
    variable: str
    #: An op that reads or writes the variable, or makes a fetched tensor that shares its memory.
    reader: OpNode
    writer: OpNode
    is_fetch: bool = False


class Accesses:
    def __init__(self, run: Subgraph) -> None:
        self._run = run
        #: For each tensor that is a variable's handle or shares its memory, the variables that it can be.
        self.aliases: Dict[str, FrozenSet[str]] = {}
        #: The ops that read and write each variable. A writer also counts as a reader.
        self.readers: Dict[str, List[OpNode]] = collections.defaultdict(list)
        self.writers: Dict[str, List[OpNode]] = collections.defaultdict(list)
        for node in run:
            self._visit(node)
        # For each op, the set of writers that it waits for and the set that wait for it, as bits.
        writers = {node.name for nodes in self.writers.values() for node in nodes}
        self._bits = {name: 1 << index for index, name in enumerate(writers)}
        edges = [(parent, node.name) for node in run for parent in run.parents[node.name]]
        self._before = _spread(self._bits, edges)
        self._after = _spread(self._bits, [(child, parent) for parent, child in reversed(edges)])

    def races(self, fetched: Iterable[str]) -> List[Race]:
        """Return the pairs of a read and a write whose order is left to the scheduler."""
        bits, before, after = self._bits, self._before, self._after
        found = [
            Race(variable, self._run.nodes.of(tensor), writer, is_fetch=True)
            for tensor in fetched
            for variable in self.aliases.get(tensor, ())
            for writer in self.writers.get(variable, ())
            if not before[producer(tensor)] & bits[writer.name]
        ]
        for variable, nodes in self.writers.items():
            for writer in nodes:
                for reader in self.readers[variable]:
                    if reader is writer or (reader in nodes and reader.serial > writer.serial):
                        continue
                    is_ordered = (before[reader.name] | after[reader.name]) & bits[writer.name]
                    if not is_ordered or self._iterations_overlap(reader, writer):
                        found.append(Race(variable, reader, writer))
        return found

    def downstream(self, op_names: Iterable[str]) -> Set[str]:
        """Return the ops whose results can depend on these, also by way of a variable that is written on the way."""
        reached: Set[str] = set()
        new = set(op_names)
        while new:
            reached |= self._run.descendants(new)
            new = {
                reader.name
                for variable, writers in self.writers.items()
                for writer in writers
                if writer.name in reached
                for reader in self.readers[variable]
                if self._before[reader.name] & self._bits[writer.name]
            } - reached
        return reached

    def _visit(self, node: OpNode) -> None:
        held = [self.aliases.get(name, frozenset()) for name in node.inputs]
        if node.action in op_types.VARIABLES:
            self.aliases[node.outputs[0]] = frozenset({node.name})
        elif not any(held) or node.action in _IGNORE_VALUES:
            return
        elif node.action in _PASS_ON:
            if node.action in ("Merge", "Switch"):
                held = [frozenset().union(*held)] if node.action == "Merge" else held[:1] * 2
            self.aliases.update((name, variables) for name, variables in zip(node.outputs, held) if variables)
        else:
            for variable in frozenset().union(*held):
                self.readers[variable].append(node)
            for variable in frozenset().union(*(held[index] for index in self._written_inputs(node))):
                self.writers[variable].append(node)
            if node.is_write and node.outputs and not node.type.endswith("CountUpTo"):
                self.aliases[node.outputs[0]] = held[0]

    def _written_inputs(self, node: OpNode) -> Sequence[int]:
        if node.is_write:
            return effects.written_inputs(node)
        inner_ops = effects.inside(node, self._run.nodes.library) if node.action in op_types.CALLS else []
        if any(inner.is_write for inner in inner_ops):
            return [index for index, tensor in enumerate(node.op.inputs) if tensor.dtype == tf.resource]
        return ()

    def _iterations_overlap(self, one: OpNode, other: OpNode) -> bool:
        """Return whether two ops of a loop can run in either order in different iterations.

        They cannot if one waits for the other within an iteration, and the other for the iteration before.
        """
        run = self._run
        if not run.frames[one.name] or run.frames[one.name][:1] != run.frames[other.name][:1]:
            return False
        loop = run.frames[one.name][0]
        enter = next(node for node in run if node.action == "Enter" and node.attr["frame_name"].s == loop)
        ends = (node for node in run if node.action == "NextIteration" and len(run.frames[node.name]) == 1)
        carried = {node.outputs[0] for node in ends}
        pairs = (one.name, other.name), (other.name, one.name)
        if not any(first in run.ancestors([second], carried) for first, second in pairs):
            return True
        is_serial = enter.attr["parallel_iterations"].i == 1
        return not (is_serial or all(first in run.ancestors([second]) for first, second in pairs))


def _spread(bits: Dict[str, int], edges: Sequence[Sequence[str]]) -> Dict[str, int]:
    """Carry the bits along the edges. One sweep does it, and one more for each edge of a loop that is followed back."""
    sets = collections.defaultdict(int, bits)
    is_changed = True
    while is_changed:
        is_changed = False
        for source, target in edges:
            if sets[source] & ~sets[target]:
                sets[target] |= sets[source]
                is_changed = True
    return sets
