"""Small tools for reading and building LibCST trees."""

import dataclasses
import functools
import itertools
import json
import keyword
import re
from typing import Collection, Container, Iterator, List, Optional, Sequence, Set, Union, cast

import libcst as cst
from libcst import BaseExpression as Expression
from libcst import CSTNode as StatementNode  # A small statement, such as an assignment, or a compound one.

FunctionNode = Union[cst.FunctionDef, cst.Lambda]

COMPREHENSIONS = (cst.ListComp, cst.SetComp, cst.DictComp, cst.GeneratorExp)
LOOPS = (cst.For, cst.While)
CONTROL = (cst.If, cst.For, cst.While, cst.With, cst.Try)
_ATOMS = (cst.Name, cst.Attribute, cst.Call, cst.Subscript, cst.BaseString, cst.BaseList, cst.BaseDict, cst.BaseSet)
_PUNCTUATION = re.compile("whitespace|lines|^[lr](par|brace|bracket)$|comma|colon|equal|dot|header|footer")
_PRINTER = cst.Module([])
TIGHT_EQUAL = cst.AssignEqual(cst.SimpleWhitespace(""), cst.SimpleWhitespace(""))


def code(node: cst.CSTNode) -> str:
    return _PRINTER.code_for_node(node)


def expression(template: str, **parts: Expression) -> Expression:
    """Parse `template`, with each `{name}` standing for one of the `parts`."""
    parsed = cst.parse_expression(template.format(**{name: f"__{name}__" for name in parts}))
    return parsed.visit(_Substitution({f"__{name}__": part for name, part in parts.items()}))


def statement(template: str, **parts: Expression) -> cst.BaseStatement:
    """Like `expression`, for a statement."""
    parsed = cst.parse_statement(template.format(**{name: f"__{name}__" for name in parts}))
    return parsed.visit(_Substitution({f"__{name}__": part for name, part in parts.items()}))


class _Substitution(cst.CSTTransformer):
    def __init__(self, parts: dict) -> None:
        self._parts = parts

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> Expression:
        return self._parts.get(original_node.value, updated_node)


def operand(node: Expression) -> Expression:
    """Return `node` in parentheses if an operator or a dot beside it would otherwise tear it apart."""
    if isinstance(node, (*_ATOMS, cst.BaseNumber)) or node.lpar:
        return node
    return node.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])


def argument(value: Expression, name: Optional[str] = None) -> cst.Arg:
    if name is None:
        return cst.Arg(value)
    return cst.Arg(value, cst.Name(name), TIGHT_EQUAL)


def call(function: Union[str, Expression], *positional: Expression, **named: Expression) -> cst.Call:
    callee = cst.parse_expression(function) if isinstance(function, str) else function
    return cst.Call(callee, [*map(argument, positional), *(argument(value, name) for name, value in named.items())])


def sequence(items: Sequence[Expression]) -> Expression:
    """Return the one item, or a tuple without parentheses."""
    return items[0] if len(items) == 1 else cst.Tuple([cst.Element(item) for item in items], lpar=[], rpar=[])


def string(text: str) -> cst.SimpleString:
    return cst.SimpleString(json.dumps(text, ensure_ascii=False))


@functools.lru_cache(maxsize=None)
def children(node: cst.CSTNode) -> List[cst.CSTNode]:
    """Return the nodes directly in `node`, without its punctuation and white space."""
    found: List[cst.CSTNode] = []
    for name in fields_of(node):
        value = getattr(node, name)
        found += [
            part for part in (value if isinstance(value, (list, tuple)) else [value]) if isinstance(part, cst.CSTNode)
        ]
    return found


def fields_of(node: cst.CSTNode) -> List[str]:
    """Return the names of the fields of `node`, without those for punctuation and white space."""
    return _fields_of(node.__class__)


@functools.lru_cache(maxsize=None)
def _fields_of(node_type: type) -> List[str]:
    return [field.name for field in dataclasses.fields(node_type) if not _PUNCTUATION.search(field.name)]


def walk(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))


def walk_inside_out(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """Yield the nodes in `node` in the order in which Python finishes evaluating them."""
    for child in children(node):
        yield from walk_inside_out(child)
    yield node


def statements_of(block: Union[cst.BaseSuite, cst.Module]) -> Iterator[StatementNode]:
    """Yield the statements directly in `block`, with each line taken apart at its semicolons."""
    for line in block.body:
        yield from line.body if isinstance(line, cst.SimpleStatementLine) else [line]


def blocks_of(node: StatementNode) -> List[cst.BaseSuite]:
    """Return the blocks of a compound statement. An `elif` is no block, but a statement of its own."""
    clauses = [node, *getattr(node, "handlers", ()), getattr(node, "orelse", None), getattr(node, "finalbody", None)]
    return [clause.body for clause in clauses if clause is node or not isinstance(clause, (cst.If, type(None)))]


def header_of(node: StatementNode) -> List[cst.CSTNode]:
    """Return the parts of a statement that lie outside its blocks: all of it, if it is a small statement."""
    if isinstance(node, (cst.If, cst.While)):
        return [node.test]
    if isinstance(node, cst.For):
        return [node.target, node.iter]
    if isinstance(node, cst.With):
        return list(node.items)
    return [] if isinstance(node, cst.Try) else [node]


def parameters_of(function: FunctionNode) -> List[cst.Param]:
    given = function.params
    every = [*given.posonly_params, *given.params, given.star_arg, *given.kwonly_params, given.star_kwarg]
    return [parameter for parameter in every if isinstance(parameter, cst.Param)]


def free_names(node: cst.CSTNode, hidden: Collection[str] = ()) -> Iterator[cst.Name]:
    """Yield the names in `node` that belong to the scope around it, whether they are read or assigned."""
    if isinstance(node, cst.Name):
        if node.value not in hidden:
            yield node
        return
    if isinstance(node, (cst.FunctionDef, cst.Lambda)):
        for parameter in parameters_of(node):
            if parameter.default:
                yield from free_names(parameter.default, hidden)
        for decorator in getattr(node, "decorators", ()):
            yield from free_names(decorator, hidden)
        parts: Sequence[cst.CSTNode] = [node.body]
        hidden = {*hidden, *local_names(node)}
    elif isinstance(node, COMPREHENSIONS):
        loops = [child for child in walk(node.for_in) if isinstance(child, cst.CompFor)]
        yield from free_names(node.for_in.iter, hidden)
        hidden = {*hidden, *(name for loop in loops for name in target_names(loop.target))}
        parts = children(node)
    elif isinstance(node, (cst.Attribute, cst.Arg)):
        parts = [node.value]
    elif isinstance(node, (cst.Import, cst.ImportFrom, cst.Global, cst.Nonlocal)):
        parts = []
    else:
        parts = children(node)
    for child in parts:
        yield from free_names(child, hidden)


@functools.lru_cache(maxsize=None)
def local_names(function: FunctionNode) -> Set[str]:
    """Return the parameters of `function` and the names that it assigns."""
    return {parameter.name.value for parameter in parameters_of(function)} | assigned_names(function.body)


def assigned_names(block: cst.CSTNode) -> Set[str]:
    names: Set[str] = set()
    declared: Set[str] = set()
    pending = [block]
    while pending:
        node = pending.pop()
        if isinstance(node, (cst.FunctionDef, cst.ClassDef)):
            names.add(node.name.value)
        elif isinstance(node, (cst.Global, cst.Nonlocal)):
            declared.update(item.name.value for item in node.names)
        elif isinstance(node, cst.ImportAlias):
            names.add(node.evaluated_alias or node.evaluated_name.partition(".")[0])
        elif not isinstance(node, Expression):
            if isinstance(node, (cst.AssignTarget, cst.AugAssign, cst.AnnAssign, cst.For)):
                names.update(target_names(node.target))
            elif isinstance(node, cst.AsName):
                names.update(target_names(node.name))
            pending += children(node)
    return names - declared


def target_names(target: cst.CSTNode) -> List[str]:
    if isinstance(target, (cst.Tuple, cst.List)):
        return [name for element in target.elements for name in target_names(element.value)]
    return [target.value] if isinstance(target, cst.Name) else []


def identifier(text: str) -> str:
    """Turn any text into a Python name in snake case."""
    name = re.sub(r"\W+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", text)).strip("_").lower()
    return f"{name}_" if keyword.iskeyword(name) else name if name[:1].isalpha() else f"layer_{name}".rstrip("_")


def unused_name(wanted: str, taken: Container[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}_{number}"
    return name


def class_name(function_name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in function_name.split("_"))


class _WithoutTrailingSpaces(cst.CSTTransformer):
    """Keeps a blank line empty when the code around it is indented further."""

    def leave_EmptyLine(self, original_node: cst.EmptyLine, updated_node: cst.EmptyLine) -> cst.EmptyLine:
        return updated_node if updated_node.comment else cst.EmptyLine(indent=False)


def function(
    name: str, parameters: Sequence[str], body: Sequence[cst.BaseStatement], decorator: Optional[Expression] = None
) -> cst.FunctionDef:
    """Return the definition of a function. Blank lines at the start of `body` are left out."""
    lines = list(body) or [cst.parse_statement("pass")]
    lines[0] = lines[0].with_changes(leading_lines=[empty for empty in lines[0].leading_lines if empty.comment])
    definition = cast(cst.FunctionDef, cst.parse_statement(f"def {name}({', '.join(parameters)}): pass"))
    return definition.with_changes(
        body=cst.IndentedBlock(lines).visit(_WithoutTrailingSpaces()),
        decorators=[cst.Decorator(decorator)] if decorator else [],
    )


def end_of_imports(lines: Sequence[cst.CSTNode], start: int) -> int:
    """Return the position of the first line from `start` on that is no import."""
    smalls = (line.body[0] if isinstance(line, cst.SimpleStatementLine) else None for line in lines[start:])
    return start + len(list(itertools.takewhile(lambda small: isinstance(small, (cst.Import, cst.ImportFrom)), smalls)))


def is_docstring(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Expr) and isinstance(node.value, (cst.SimpleString, cst.ConcatenatedString))
