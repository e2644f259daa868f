"""Building in the constructor the properties that a decorator of the user's builds when they are first read."""

from typing import Any, Dict, List

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Function, of_type
from tf1compat.port.analysis.interpreter import Analysis
from tf1compat.port.prepare.edits import Edits, Lines


def build_lazy_properties(analysis: Analysis) -> Edits:
    """Turn `self.loss`, standing alone in a constructor, into `self.loss = self.build_loss()`.

    The properties that one reads are built before it. A class with a property that its constructor does not come to
    is left as it is.
    """
    edits = Edits()
    for frame in [frame for frame in analysis.frames if isinstance(frame.node, cst.ClassDef)]:
        methods = {node.name.value: node for node in frame.statements if isinstance(node, cst.FunctionDef)}
        lazy = {name: node for name, node in methods.items() if _is_lazy(frame.statements[node].values, node)}
        statements = list(syntax.statements_of(methods["__init__"].body)) if lazy and "__init__" in methods else []
        built: List[str] = []
        due = {statement: _unbuilt(statement, lazy, built) for statement in statements}
        if not lazy or len(built) < len(lazy):
            continue
        for name, method in lazy.items():
            edits.replace(
                frame.file,
                method,
                lambda updated, name=name: updated.with_changes(name=cst.Name(f"build_{name}"), decorators=()),
            )
        for statement, names in due.items():
            edits.replace_statement(frame.file, statement, lambda line, names=names: _with_builds(line, names))
    return edits


def _is_lazy(values: Dict[cst.CSTNode, Any], method: cst.FunctionDef) -> bool:
    """Return whether the method's one decorator makes a property that keeps its first value, and does nothing else."""
    if len(method.decorators) != 1:
        return False
    for decorator in of_type(values.get(method.decorators[0].decorator, frozenset()), Function):
        names = {node.value for node in syntax.walk(decorator.node) if isinstance(node, cst.Name)}
        return {"property", "hasattr", "setattr"} <= names and "variable_scope" not in names
    return False


def _unbuilt(node: cst.CSTNode, lazy: Dict[str, cst.FunctionDef], built: List[str]) -> List[str]:
    """Return the properties that evaluating `node` builds, in their order, and add them to `built`."""
    found: List[str] = []
    for inner in syntax.walk(node):
        name = inner.attr.value if isinstance(inner, cst.Attribute) and syntax.code(inner.value) == "self" else ""
        if name in lazy and name not in built:
            built.append(name)
            found += [*_unbuilt(lazy[name].body, lazy, built), name]
    return found


def _with_builds(line: Any, names: List[str]) -> Lines:
    small = line.body[0] if isinstance(line, cst.SimpleStatementLine) else None
    is_bare = isinstance(small, cst.Expr) and isinstance(small.value, cst.Attribute)
    return [*(syntax.statement(f"self.{name} = self.build_{name}()") for name in names), *([] if is_bare else [line])]
