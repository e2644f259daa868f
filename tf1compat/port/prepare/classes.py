"""Turning a function that builds part of a graph into a class, whose instances can then hold that part's layers."""

import re
from typing import Any, List, Optional, Sequence

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Frame
from tf1compat.port.files import File
from tf1compat.port.prepare.edits import Edits, Lines, names_in_scope, statement_of

#: What the object of a method is called once the method has become a class.
_OWNER = "owner"


def turn_into_class(frames: List[Frame], files: Sequence[File]) -> bool:
    """Change the function that `frames` are all the calls of. What it returned becomes attributes.

    Return whether that was possible.
    """
    function, home = frames[0].node, frames[0].file
    assert isinstance(function, cst.FunctionDef)
    is_generator = any(isinstance(node, cst.Yield) for node in syntax.walk(function))
    if (
        function.decorators
        or is_generator
        or function.name.value.startswith("__")
        or not all(map(_is_plain_call, frames))
    ):
        return False
    old, is_method = function.name.value, frames[0].receiver is not None
    noun = re.sub(r"^(build|create|make|construct|get)(_|(?=[A-Z]))", "", old.lstrip("_"))
    new = syntax.unused_name(syntax.class_name(noun), {name for file in files for name in file.names})
    imports = {
        frame.caller.file: _import_from(frame.caller.file, home)
        for frame in frames
        if frame.caller and frame.caller.file is not home
    }
    if is_method and not all(imports.values()):
        return False
    has_owner = is_method and any(
        name.value == syntax.parameters_of(function)[0].name.value for name in syntax.free_names(function.body)
    )
    returns = [
        node for node in syntax.walk(function) if isinstance(node, cst.Return) and home.function_of(node) is function
    ]
    fields = _fields(returns)

    edits = Edits()
    for node in returns:
        is_last = list(syntax.statements_of(function.body))[-1] is node
        edits.replace_statement(home, node, lambda line, is_last=is_last: _kept(line, fields, is_last))
    if is_method:
        _move_out_of_class(edits, home, function, new, has_owner)
        for file, line in imports.items():
            edits.replace(
                file, line, lambda updated: updated.with_changes(names=[*updated.names, cst.ImportAlias(cst.Name(new))])
            )
    else:
        edits.replace(home, function, lambda updated: _as_class(updated, new))
        for file in files:
            for alias in [
                node for node in file.parents if isinstance(node, cst.ImportAlias) and node.evaluated_name == old
            ]:
                if isinstance(file.parents[alias], cst.ImportFrom):
                    edits.replace(file, alias, lambda updated: updated.with_changes(name=cst.Name(new), asname=None))
    taken: List[str] = []
    for frame in {frame.call: frame for frame in frames}.values():
        _replace_call(edits, frame, new, noun, fields, taken, has_owner)
    return edits.apply()


def _import_from(file: File, module: File) -> Optional[cst.ImportFrom]:
    """Return the statement by which `file` imports names from `module`."""
    lines = (
        node for node in file.parents if isinstance(node, cst.ImportFrom) and not isinstance(node.names, cst.ImportStar)
    )
    return next(
        (node for node in lines if node.module and f".{module.name}".endswith(f".{syntax.code(node.module)}")), None
    )


def _is_plain_call(frame: Frame) -> bool:
    caller = frame.caller
    return bool(
        caller and isinstance(frame.call, cst.Call) and not frame.is_callback and statement_of(caller.file, frame.call)
    )


def _fields(returns: List[cst.Return]) -> List[str]:
    """Return the attributes for the results: the names of the variables, if all returns agree about them."""
    spelled = {syntax.code(node.value).strip("()") if node.value else "" for node in returns} - {""}
    if not spelled:
        return []
    names = [name.strip() for name in spelled.pop().split(",") if name.strip()]
    return names if not spelled and all(map(str.isidentifier, names)) else ["outputs"]


def _kept(line: Any, fields: List[str], is_last: bool) -> Lines:
    value = line.body[0].value
    values = [cst.Name(name) for name in fields] if fields != ["outputs"] else [value]
    kept = [syntax.statement(f"self.{name} = {{value}}", value=each) for name, each in zip(fields, values) if value]
    return kept if is_last and kept else [*kept, syntax.statement("return")]


def _move_out_of_class(edits: Edits, file: File, method: cst.FunctionDef, name: str, has_owner: bool) -> None:
    owner = next(outer for outer in file.ancestors(method) if isinstance(outer, cst.ClassDef))
    receiver = syntax.parameters_of(method)[0].name
    for node in (receiver, *syntax.free_names(method.body)):
        if node.value == receiver.value:
            edits.replace(file, node, lambda _: cst.Name(_OWNER))

    def moved(updated: cst.FunctionDef) -> Lines:
        parameters = updated.params.with_changes(params=updated.params.params[0 if has_owner else 1 :])
        edits.insert_before(owner, _as_class(updated.with_changes(params=parameters), name))
        return []

    edits.replace_statement(file, method, moved)


def _replace_call(
    edits: Edits, frame: Frame, name: str, noun: str, fields: List[str], taken: List[str], has_owner: bool
) -> None:
    caller, call = frame.caller, frame.call
    assert caller and call
    statement = caller.node
    target = statement.targets[0].target if isinstance(statement, cst.Assign) and statement.value is call else None
    wanted = syntax.identifier(name)
    labels = [given.value.evaluated_value for given in call.args if isinstance(given.value, cst.SimpleString)]
    if len(labels) == 1 and not target and str(labels[0]).isidentifier():
        wanted = f"{syntax.identifier(str(labels[0]))}_model"
    elif isinstance(target, cst.Name) or wanted == frame.name:
        wanted = target.value if isinstance(target, cst.Name) else noun
        wanted += "_layers" if wanted.endswith("model") else "_model"
    holder = syntax.unused_name(wanted, {*names_in_scope(caller.file, call), *taken})
    taken.append(holder)

    def replaced(updated: cst.Call) -> syntax.Expression:
        if frame.receiver:
            made = updated.with_changes(
                func=cst.Name(name), args=[*([cst.Arg(updated.func.value)] if has_owner else []), *updated.args]
            )
        else:
            module = syntax.code(updated.func).rpartition(".")[0]
            made = updated.with_changes(func=syntax.expression(f"{module}.{name}".lstrip(".")))
        edits.insert_before(statement, syntax.statement(f"{holder} = {{made}}", made=made))
        values = ", ".join(f"{holder}.{field}" for field in fields) or "None"
        return cst.parse_expression(values if target or len(fields) < 2 else f"({values})")

    edits.replace(caller.file, call, replaced)
    if isinstance(statement, cst.Expr) and statement.value is call:
        edits.replace_statement(caller.file, statement, lambda _: [])


def _as_class(function: cst.FunctionDef, name: str) -> cst.ClassDef:
    body: list = list(function.body.body)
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
    )
