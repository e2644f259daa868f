"""The state of the analysis: the statement that it is at, and the cells, which it can fork at a branch."""

import contextlib
import itertools
from typing import Callable, Dict, FrozenSet, Hashable, Iterator, List, Optional, Sequence, Tuple, Union, cast

import libcst as cst

from tf1compat.port.analysis.flow import (
    NOTHING,
    Cell,
    Class,
    Definition,
    Frame,
    Function,
    Node,
    Object,
    Read,
    Role,
    Scope,
    Statement,
    Value,
    contents,
    nodes_in,
)

Journal = Dict[Cell, FrozenSet[Definition]]
#: Goes through one branch, and says whether control comes out at its end.
Branch = Callable[[], bool]
_OPS = (Role.UPDATE, Role.GROUP, Role.EFFECT)


class Machine:
    def __init__(self) -> None:
        self.statement = cast(Statement, None)  # There is one as soon as a module is entered.
        self.frames: List[Frame] = []
        self.functions: List[Function] = []
        self.objects: List[Object] = []
        self.nodes: List[Node] = []
        #: The assignments to attributes of objects from outside the program, such as its flags.
        self.outside_stores: List[Tuple[Statement, cst.Attribute]] = []
        self.graph = 0
        self.scopes: Tuple[Scope, ...] = ()
        #: The ops of the enclosing `tf.control_dependencies` blocks.
        self.control_inputs: FrozenSet[Node] = frozenset()
        self.overrides: Dict[object, object] = {}
        self._clock = itertools.count(1)
        self._journals: List[Journal] = []

    def tick(self) -> int:
        return next(self._clock)

    @property
    def frame(self) -> Frame:
        return self.statement.frame

    @contextlib.contextmanager
    def at(self, frame: Frame, node: cst.CSTNode) -> Iterator[Statement]:
        if node not in frame.statements:
            frame.statements[node] = Statement(
                frame, node, self.tick(), graph=self.graph, scopes=self.scopes, overrides=self.overrides
            )
        outer, self.statement = self.statement, frame.statements[node]
        self.statement.last = self.tick()
        try:
            yield self.statement
        finally:
            self.statement = outer

    def write(
        self,
        cell: Cell,
        value: Value,
        target: Optional[cst.CSTNode] = None,
        expression: Optional[cst.CSTNode] = None,
        source: Optional[Read] = None,
        replace: bool = True,
    ) -> None:
        """Define `cell`. Without `replace`, what it held may still be there."""
        definition = self.statement.definitions.get(cell)
        if definition is None:
            definition = Definition(cell, self.statement, target, expression, source=source)
            self.statement.definitions[cell] = definition
            cell.definitions.append(definition)
        elif definition.source is not source:
            definition.source = None
        definition.value |= value
        self._set(cell, frozenset([definition]) if replace else cell.current | {definition})

    def _set(self, cell: Cell, definitions: FrozenSet[Definition]) -> None:
        if self._journals:
            self._journals[-1].setdefault(cell, cell.current)
        cell.current = definitions

    def read(self, node: cst.CSTNode, cells: Sequence[Cell], record: bool = True, part: Hashable = None) -> Read:
        """Note that the expression `node` reads one of `cells`. Without `record` it is not that expression's value."""
        reads, key = (self.statement.reads, node) if record else (self.statement.hidden_reads, (node, part))
        if key not in reads:
            reads[key] = Read(self.statement, node, first=self.tick())
        read = reads[key]
        read.last = self.tick()
        for cell in cells:
            if read not in cell.reads:
                cell.reads.append(read)
            read.definitions |= cell.current
            read.value |= cell.value
        read.contents.update(contents(read.value))
        return read

    def allocate(self, type: Union[str, Class], node: cst.CSTNode, part: Hashable = None) -> Object:
        objects = self.statement.objects
        if (node, type, part) not in objects:
            objects[node, type, part] = Object(type, self.statement, node, self.tick())
            self.objects.append(objects[node, type, part])
        return objects[node, type, part]

    def make(self, role: Role, name: str, expression: cst.CSTNode, inputs: Value = NOTHING) -> Node:
        """Return the TensorFlow value that `expression` makes from `inputs`."""
        nodes = self.statement.nodes
        if expression not in nodes:
            nodes[expression] = Node(role, name, self.statement, expression, self.tick(), overrides=self.overrides)
            self.nodes.append(nodes[expression])
        node = nodes[expression]
        node.inputs |= (nodes_in(inputs) | (self.control_inputs if role in (*_OPS, Role.TENSOR) else set())) - {node}
        return node

    def fork(self, *branches: Branch, idle: Optional[int] = None) -> bool:
        """Go through each branch from the present state, and leave the cells as any of them may.

        The branch with the index `idle` is never taken, and leaves nothing in the attributes of other objects.
        """
        outcomes: List[Tuple[Journal, bool]] = []
        for branch in branches:
            self._journals.append({})
            continues = branch()
            journal = self._journals.pop()
            outcomes.append(({cell: cell.current for cell in journal}, continues))
            for cell, before in journal.items():
                cell.current = before
        for cell in dict.fromkeys(cell for changes, _ in outcomes for cell in changes):
            # A branch that returns takes its variables with it, but what it did to objects remains.
            is_variable = cell.owner is self.frame and isinstance(cell.key, str)
            is_foreign = getattr(cell.owner, "is_instance", False) and cell.owner is not self.frame.receiver
            states = [
                changes.get(cell, cell.current)
                for index, (changes, continues) in enumerate(outcomes)
                if (continues or not is_variable) and not (is_foreign and index == idle)
            ]
            if states:
                self._set(cell, frozenset().union(*states))
        return any(continues for _, continues in outcomes)
