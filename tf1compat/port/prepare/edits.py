"""Collecting changes to the user's trees, and making them all at once."""

import collections
import functools
from typing import Any, Callable, DefaultDict, Dict, List, Optional

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.files import File

Lines = List[cst.BaseStatement]


class Edits:
    """Each change is a function of the node as the changes inside it have left it."""

    def __init__(self) -> None:
        self._nodes: DefaultDict[File, Dict[cst.CSTNode, Callable[..., cst.CSTNode]]] = collections.defaultdict(dict)
        self._statements: Dict[cst.CSTNode, Callable[..., Lines]] = {}
        self._before: DefaultDict[cst.CSTNode, Lines] = collections.defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self._nodes)

    def replace(self, file: File, node: cst.CSTNode, change: Callable[..., cst.CSTNode]) -> None:
        self._nodes[file][node] = change

    def put(self, file: File, node: cst.CSTNode, new: cst.CSTNode) -> None:
        self.replace(file, node, lambda _: new)

    def replace_statement(self, file: File, node: cst.CSTNode, change: Callable[..., Lines]) -> None:
        """Put other lines in the place of a statement. A small one is handed to `change` as a line of its own."""
        self._nodes.setdefault(file, {})
        self._statements[node] = change

    def insert_before(self, statement: cst.CSTNode, line: cst.BaseStatement) -> None:
        """Add a line. This is for the change of a node inside `statement` to call."""
        self._before[statement].append(line)

    def apply(self) -> bool:
        for file, nodes in self._nodes.items():
            file.transform(functools.partial(self._changed, nodes))
        return bool(self)

    def _changed(self, nodes: Dict[cst.CSTNode, Callable], original: cst.CSTNode, updated: Any) -> object:
        updated = nodes[original](updated) if original in nodes else updated
        if isinstance(original, (cst.SimpleStatementLine, cst.SimpleStatementSuite)):
            if not any(small in self._statements or small in self._before for small in original.body):
                return updated
            smalls = [
                cst.SimpleStatementLine([small.with_changes(semicolon=cst.MaybeSentinel.DEFAULT)])
                for small in updated.body
            ]
            smalls[0] = smalls[0].with_changes(leading_lines=getattr(updated, "leading_lines", ()))
            smalls[-1] = smalls[-1].with_changes(trailing_whitespace=updated.trailing_whitespace)
            lines = [line for old, new in zip(original.body, smalls) for line in self._lines(old, new)]
            return (
                cst.IndentedBlock(lines)
                if isinstance(original, cst.SimpleStatementSuite)
                else cst.FlattenSentinel(lines)
            )
        if isinstance(original, cst.BaseCompoundStatement) and (
            original in self._statements or original in self._before
        ):
            return cst.FlattenSentinel(self._lines(original, updated))
        return updated

    def _lines(self, original: cst.CSTNode, line: Any) -> Lines:
        lines = self._statements[original](line) if original in self._statements else [line]
        lines = [*self._before.get(original, ()), *lines]
        if not lines or lines[0] is line:
            return lines
        gap = [cst.EmptyLine(indent=False)] * 2 if isinstance(line, cst.ClassDef) else []
        others = [
            other.with_changes(leading_lines=gap) if other.leading_lines is line.leading_lines else other
            for other in lines[1:]
        ]
        return [lines[0].with_changes(leading_lines=line.leading_lines), *others]


def statement_of(file: File, node: cst.CSTNode) -> Optional[cst.CSTNode]:
    """Return the statement that evaluates `node` exactly once, if there is one."""
    inner = node
    for outer in file.ancestors(node):
        if isinstance(outer, (cst.Lambda, cst.IfExp, cst.BooleanOperation, cst.While)):
            return None
        if isinstance(outer, syntax.COMPREHENSIONS) and not (
            inner is outer.for_in and file.contains(outer.for_in.iter, node)
        ):
            return None
        if isinstance(outer, (cst.BaseSmallStatement, cst.BaseCompoundStatement)):
            return None if isinstance(file.parents[outer], cst.If) else outer
        inner = outer
    return None


def names_in_scope(file: File, node: cst.CSTNode) -> "set[str]":
    """Return the names that a new variable beside `node` must not have."""
    scope = next((outer for outer in file.ancestors(node) if isinstance(outer, cst.FunctionDef)), None)
    if scope is None:
        return {name.value for name in syntax.free_names(file.tree)} | syntax.assigned_names(file.tree)
    return {name.value for name in syntax.free_names(scope.body)} | syntax.local_names(scope)
