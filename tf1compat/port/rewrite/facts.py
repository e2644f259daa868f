"""What the analysis knows about a piece of syntax, over all the calls of its function."""

import collections
from typing import DefaultDict, List, Optional

import libcst as cst

from tf1compat.port import old_names
from tf1compat.port.analysis.flow import (
    NOTHING,
    Constant,
    Frame,
    Imported,
    Node,
    Read,
    Role,
    Statement,
    Value,
    nodes_in,
    of_type,
)
from tf1compat.port.analysis.interpreter import Analysis


class Facts:
    def __init__(self, analysis: Analysis) -> None:
        self.values: DefaultDict[cst.CSTNode, Value] = collections.defaultdict(lambda: NOTHING)
        self.nodes: DefaultDict[cst.CSTNode, List[Node]] = collections.defaultdict(list)
        self.reads: DefaultDict[cst.CSTNode, List[Read]] = collections.defaultdict(list)
        self.callees: DefaultDict[cst.CSTNode, List[Frame]] = collections.defaultdict(list)
        #: The statements in which an expression is evaluated, one for each call of its function.
        self.statements: DefaultDict[cst.CSTNode, List[Statement]] = collections.defaultdict(list)
        for frame in analysis.frames:
            if frame.call:
                self.callees[frame.call].append(frame)
            for statement in frame.statements.values():
                for node, value in statement.values.items():
                    self.values[node] |= value
                    self.statements[node].append(statement)
                for node, made in statement.nodes.items():
                    self.nodes[node].append(made)
                for node, read in statement.reads.items():
                    self.reads[node].append(read)

    def old_name(self, node: cst.CSTNode) -> Optional[str]:
        """Return the old name that `node` stands for in every call."""
        value = self.values[node]
        names = {old_names.canonical(part.name) for part in of_type(value, Imported)}
        is_certain = len(names) == 1 and all(isinstance(part, (Imported, Constant)) for part in value)
        return names.pop() if is_certain else None

    def made(self, node: cst.CSTNode) -> Optional[Node]:
        return next(iter(self.nodes[node]), None)

    def has_role(self, node: cst.CSTNode, *roles: Role) -> bool:
        """Return whether `node` may be a TensorFlow value of one of `roles`."""
        return any(part.role in roles for part in of_type(self.values[node], Node))

    def holds_only(self, node: cst.CSTNode, *roles: Role) -> bool:
        held = nodes_in(self.values[node])
        return bool(held) and all(part.role in roles for part in held)
