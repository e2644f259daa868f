"""Small changes to the old source that leave its meaning as it is, and make it simpler to take apart."""

import collections
from typing import DefaultDict, Dict, List, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Frame
from tf1compat.port.files import File


def name_expressions(wanted: Dict[Tuple[File, cst.CSTNode], str]) -> bool:
    """Assign each expression to a new variable before the statement that it is in. Return whether any could be."""
    changed = False
    for file in {file for file, _ in wanted}:
        names: Dict[cst.CSTNode, str] = {}
        for (owner, node), name in wanted.items():
            if owner is file and _statement_of(file, node):
                scope = next((outer for outer in file.ancestors(node) if isinstance(outer, cst.FunctionDef)), file.tree)
                taken = {
                    inner.value for inner in syntax.free_names(scope.body if scope is not file.tree else scope)
                } | set(names.values())
                names[node] = syntax.unused_name(
                    name, taken | (syntax.local_names(scope) if scope is not file.tree else set())
                )
        if names:
            _insert(file, names)
            changed = True
    return changed


def can_name(file: File, node: cst.CSTNode) -> bool:
    return _statement_of(file, node) is not None


def _statement_of(file: File, node: cst.CSTNode) -> "cst.CSTNode | None":
    """Return the statement that evaluates `node` exactly once, if there is one."""
    for outer in file.ancestors(node):
        if isinstance(outer, (cst.Lambda, cst.IfExp, cst.BooleanOperation, cst.While, *syntax.COMPREHENSIONS)):
            return None
        if isinstance(outer, (cst.BaseSmallStatement, cst.BaseCompoundStatement)):
            return None if isinstance(file.parents[outer], cst.If) else outer
    return None


def _insert(file: File, names: Dict[cst.CSTNode, str]) -> None:
    assignments: DefaultDict[cst.CSTNode, List[cst.Assign]] = collections.defaultdict(list)
    statements = {node: _statement_of(file, node) for node in names}

    def change(original: cst.CSTNode, updated: cst.CSTNode) -> object:
        if original in names:
            value = updated if "\n" not in syntax.code(updated) else syntax.operand(updated)  # type: ignore[arg-type]
            assignments[statements[original]].append(cst.Assign([cst.AssignTarget(cst.Name(names[original]))], value))  # type: ignore[index,arg-type]
            return cst.Name(names[original])
        if original in assignments and isinstance(original, cst.BaseSmallStatement):
            return cst.FlattenSentinel([*assignments[original], updated])  # type: ignore[list-item]
        if original in assignments:
            return cst.FlattenSentinel(
                [*_as_lines(assignments[original], updated), updated.with_changes(leading_lines=())]
            )
        if isinstance(original, cst.SimpleStatementLine) and len(updated.body) > len(original.body):  # type: ignore[attr-defined]
            last = updated.with_changes(body=updated.body[-1:], leading_lines=())  # type: ignore[attr-defined]
            return cst.FlattenSentinel([*_as_lines(updated.body[:-1], updated), last])  # type: ignore[attr-defined]
        return updated

    file.transform(change)


def _as_lines(statements: List[cst.BaseSmallStatement], first: cst.CSTNode) -> List[cst.SimpleStatementLine]:
    lines = [cst.SimpleStatementLine([small.with_changes(semicolon=cst.MaybeSentinel.DEFAULT)]) for small in statements]
    return [lines[0].with_changes(leading_lines=first.leading_lines), *lines[1:]]  # type: ignore[attr-defined]


def turn_into_class(frames: List[Frame], files: List[File]) -> bool:
    """Turn a function that builds part of a graph into a class, whose instances can then hold that part's layers.

    `frames` are all its calls. What it returned becomes attributes. Return whether that was possible.
    """
    function, home = frames[0].node, frames[0].file
    assert isinstance(function, cst.FunctionDef)
    if function.decorators or not all(
        frame.caller and not frame.is_callback and _statement_of(frame.caller.file, frame.call) for frame in frames
    ):  # type: ignore[arg-type]
        return False
    old, returns = (
        function.name.value,
        [
            node
            for node in syntax.walk(function)
            if isinstance(node, cst.Return)
            and next(outer for outer in home.ancestors(node) if isinstance(outer, cst.FunctionDef)) is function
        ],
    )
    new = syntax.unused_name(
        "".join(word[:1].upper() + word[1:] for word in old.split("_")), {name for file in files for name in file.names}
    )
    spelled = {syntax.code(node.value).strip("()") if node.value else "" for node in returns}
    fields = (
        [name.strip() for name in spelled.pop().split(",") if name.strip()]
        if len(spelled) == 1
        else ["outputs"]
        if returns
        else []
    )
    fields = fields if all(name.isidentifier() for name in fields) else ["outputs"]
    calls = {frame.call: frame for frame in frames}
    holders: DefaultDict[cst.CSTNode, List[cst.Assign]] = collections.defaultdict(list)
    taken = {name for file in files for name in file.names}

    def change(original: cst.CSTNode, updated: cst.CSTNode) -> object:
        if original in returns:
            kept = [
                cst.Assign(
                    [cst.AssignTarget(syntax.expression(f"self.{name}"))],
                    updated.value if fields == ["outputs"] and updated.value else cst.Name(name),
                )
                for name in fields
            ]  # type: ignore[attr-defined]
            is_last = list(syntax.statements_of(function.body))[-1] is original
            return cst.FlattenSentinel([*kept, *([] if is_last and kept else [cst.Return()])])
        if original is function:
            return _as_class(updated, new)  # type: ignore[arg-type]
        if isinstance(original, cst.ImportAlias) and original.evaluated_name == old:
            return updated.with_changes(name=cst.Name(new), asname=None)
        if original in calls:
            caller = calls[original].caller
            assert caller
            target = (
                caller.node.targets[0].target
                if isinstance(caller.node, cst.Assign) and caller.node.value is original
                else None
            )
            wanted = (
                f"{target.value}_model"
                if isinstance(target, cst.Name)
                else old.replace("build_", "").replace("create_", "").replace("make_", "")
            )
            name = syntax.unused_name(wanted if wanted != old else f"{old}_model", taken)
            taken.add(name)
            owner = syntax.code(updated.func).rpartition(".")[0]  # type: ignore[attr-defined]
            holders[caller.node].append(
                cst.Assign(
                    [cst.AssignTarget(cst.Name(name))],
                    updated.with_changes(func=syntax.expression(f"{owner}.{new}".lstrip("."))),
                )
            )
            values = ", ".join(f"{name}.{field}" for field in fields) or "None"
            return cst.parse_expression(values if target or len(fields) < 2 else f"({values})")
        if original in holders and isinstance(original, cst.BaseSmallStatement):
            return cst.FlattenSentinel(
                [*holders[original], *([] if isinstance(original, cst.Expr) and original.value in calls else [updated])]
            )  # type: ignore[list-item]
        if original in holders:
            return cst.FlattenSentinel([*_as_lines(holders[original], updated), updated.with_changes(leading_lines=())])  # type: ignore[arg-type]
        if isinstance(original, cst.SimpleStatementLine) and len(updated.body) > len(original.body):  # type: ignore[attr-defined]
            return cst.FlattenSentinel(_as_lines(updated.body, updated))  # type: ignore[attr-defined]
        return updated

    for file in files:
        file.transform(change)
    return True


def _as_class(function: cst.FunctionDef, name: str) -> cst.ClassDef:
    body = list(function.body.body)
    docstring = [body.pop(0)] if function.get_docstring() is not None else []
    constructor = function.with_changes(
        name=cst.Name("__init__"),
        params=function.params.with_changes(params=[cst.Param(cst.Name("self")), *function.params.params]),
        body=function.body.with_changes(body=body),
        leading_lines=[cst.EmptyLine(indent=False)] if docstring else [],
        returns=None,
    )
    return cst.ClassDef(
        cst.Name(name), cst.IndentedBlock([*docstring, constructor]), leading_lines=function.leading_lines
    )  # type: ignore[list-item]
