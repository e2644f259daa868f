"""Giving an expression a variable of its own, so that it can be evaluated at another time than its statement."""

from typing import Dict, NamedTuple, Set, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.files import File
from tf1compat.port.prepare.edits import Edits, names_in_scope, statement_of


class NewName(NamedTuple):
    wanted: str
    #: Whether all expressions in the function that are spelled alike have one value, and may share the variable.
    is_shared: bool = False


def name_expressions(wanted: Dict[Tuple[File, cst.CSTNode], NewName]) -> bool:
    """Assign each expression to a new variable before the statement that it is in. Return whether any could be."""
    edits = Edits()
    given: Set[Tuple[cst.CSTNode, str]] = set()
    shared: Dict[Tuple[cst.CSTNode, str], str] = {}
    for (file, node), (name, is_shared) in sorted(wanted.items(), key=lambda pair: pair[0][0].line(pair[0][1])):
        scope = next((outer for outer in file.ancestors(node) if isinstance(outer, cst.FunctionDef)), file.tree)
        statement = _outermost_statement(file, node) if is_shared else statement_of(file, node)
        if is_shared and (scope, syntax.code(node)) in shared:
            edits.put(file, node, cst.Name(shared[scope, syntax.code(node)]))
        elif statement:
            name = syntax.unused_name(
                name, names_in_scope(file, node) | {other for owner, other in given if owner is scope}
            )
            given.add((scope, name))
            shared.update({(scope, syntax.code(node)): name} if is_shared else {})

            def named(value: syntax.Expression, name: str = name, statement: cst.CSTNode = statement) -> cst.Name:
                value = syntax.operand(value) if "\n" in syntax.code(value) else value
                edits.insert_before(statement, syntax.statement(f"{name} = {{value}}", value=value))
                return cst.Name(name)

            edits.replace(file, node, named)
    return edits.apply()


def _outermost_statement(file: File, node: cst.CSTNode) -> cst.CSTNode:
    inner = next(
        outer for outer in file.ancestors(node) if isinstance(outer, (cst.BaseSmallStatement, *syntax.CONTROL))
    )
    return next(iter(file.control_around(inner)), inner)
