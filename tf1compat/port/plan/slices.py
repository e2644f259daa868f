"""The statements that one run needs, and the inputs that they start from."""

from dataclasses import dataclass, field
from typing import Dict, FrozenSet, Iterable, List, Optional, Set

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Cell, Definition, Node, Role, Statement, ancestors
from tf1compat.port.plan.stages import EFFECTS
from tf1compat.port.plan.uses import Needs, Uses


@dataclass
class Slice:
    #: The statements that compute. Those that are merely replayed beside them are not among these.
    statements: Set[Statement] = field(default_factory=set)
    #: The slots that the step is given, each with a definition that tells its dtype and shape.
    inputs: Dict[Cell, Definition] = field(default_factory=dict)

    def in_order(self) -> List[Statement]:
        return sorted(self.statements, key=lambda statement: statement.first)


class Slicer:
    """Grows a slice. It stops at the slots in `fed`, whatever computes them otherwise."""

    def __init__(self, uses: Uses, fed: FrozenSet[Cell] = frozenset(), within: Optional[Statement] = None) -> None:
        self.uses, self.stages, self.fed, self.within = uses, uses.stages, fed, within
        self.slice = Slice()
        self._seen: Set[Statement] = set()

    def add_needs(self, needs: Needs) -> "Slicer":
        for use in needs.uses:
            is_given = any(map(self.uses.is_input, use.definitions))
            for definition in sorted(use.definitions, key=lambda known: known.statement.first):
                if self.uses.is_fed(use.slot, self.fed) or self.uses.is_input(definition):
                    self.slice.inputs.setdefault(use.slot, definition)
                elif not is_given or self.stages.carries(definition.value):
                    self.add(definition.statement)
            for statement in () if use.slot in self.fed else use.fillers:
                self.add(statement)
        for definition in needs.looked_up:
            self.slice.inputs.setdefault(definition.cell, definition)
        for statement in needs.replayed:
            self._follow(statement)
        return self

    def add(self, statement: Statement) -> "Slicer":
        if statement is not self.within:
            if not isinstance(statement.node, syntax.CONTROL):
                self.slice.statements.add(statement)
            self._follow(statement)
        return self

    def add_effects(self, nodes: Iterable[Node], fed: FrozenSet[Node] = frozenset()) -> "Slicer":
        """Add what `nodes` depend on without being handed it: ops that they wait for, and members of collections."""
        for node in ancestors(set(nodes), fed):
            for needed in [node] if node.role in EFFECTS and node not in fed and node in self.stages.computed else ():
                self.add(self.stages.outermost(needed.statement))
            for member in node.collected:
                self.add(self.stages.outermost(member.statement))
        return self

    def _follow(self, statement: Statement) -> None:
        if statement not in self._seen:
            self._seen.add(statement)
            self.add_needs(self.uses.of(statement))
            for read in [
                read
                for known in statement.definitions.values()
                for read in known.cell.reads
                if known in read.definitions
            ]:
                is_receiver = any(
                    getattr(getattr(call, "func", None), "value", None) is read.node for call in read.statement.nodes
                )
                if is_receiver and _sets_shape(read.statement) and read.statement.node in self.stages.moved:
                    self.add(read.statement)
            for header in headers_around(statement, self.stages.building_control(statement)):
                self._follow(header)


def _sets_shape(statement: Statement) -> bool:
    return any(node.name.endswith(".set_shape") for node in statement.nodes.values())


def headers_around(statement: Statement, control: Iterable[cst.CSTNode]) -> List[Statement]:
    return [statement.frame.statements[node] for node in control if node in statement.frame.statements]


def nodes_of(uses: Uses, statements: Iterable[Statement], *roles: Role) -> Set[Node]:
    """Return the nodes that running `statements` makes, of the given roles or of any."""
    return {
        node
        for statement in statements
        for inner in uses.stages.called_whole(statement)
        for node in inner.nodes.values()
        if not roles or node.role in roles
    }
