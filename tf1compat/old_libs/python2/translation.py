"""From Python 2 source to a Python 3 syntax tree that has the line numbers of the original."""

import ast
import functools
import warnings
from typing import AbstractSet, Any, Dict, Tuple

from fissix import fixer_util, pygram, refactor
from fissix.pgen2 import parse, token, tokenize

from tf1compat.old_libs.python2.literals import literal_value
from tf1compat.old_libs.python2.strings import as_text, as_unicode

# Syntax only. Names and methods get their old meaning at run time, when it is known what they stand for.
_FIXERS = ("except", "exec", "metaclass", "ne", "numliterals", "print", "repr", "tuple_params")
_PYTHON3_NODES = (ast.JoinedStr, ast.AnnAssign, ast.Nonlocal, ast.MatMult, ast.YieldFrom, ast.AsyncFunctionDef)
#: Names that have become keywords, by the spelling that they have while Python 3 parses them.
_NEW_KEYWORDS = {f"__python2_{name}__": name for name in ("async", "await", "nonlocal")}


def translate(source: str, path: str, encoding: str = "utf-8", features: AbstractSet[str] = frozenset()) -> ast.Module:
    """Raises SyntaxError unless `source` is Python 2.

    `encoding` is that of the file, and gives the bytes of its literals. `features` are inherited from `__future__`.
    """
    text, original_lines = _respell(source, path, encoding, features)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text, path)
    except SyntaxError as error:
        raise SyntaxError(error.msg, (path, original_lines.get(error.lineno or 1), None, None)) from None

    has_new_keywords = any(spelling in text for spelling in _NEW_KEYWORDS)
    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            _relocate(node, original_lines[node.lineno])
        if has_new_keywords:
            _restore_names(node)
    return refuse_python3(tree, path)


def translate_expression(source: str, path: str, features: AbstractSet[str]) -> ast.Expression:
    source = source.strip()
    if source.isascii() and "\\" not in source:  # Programs evaluate whole files line by line, so spare them fissix.
        try:
            return ast.parse(source, path, "eval")
        except SyntaxError:
            pass
    statements = translate(source, path, features=features).body
    if len(statements) != 1 or not isinstance(statements[0], ast.Expr):
        raise SyntaxError("invalid syntax", (path, 1, None, source))
    return ast.Expression(statements[0].value)


def refuse_python3(tree: ast.Module, path: str) -> ast.Module:
    """A Python 3 file with one stray `print x` must not pass for Python 2, and lose its division."""
    for node in ast.walk(tree):
        if isinstance(node, _PYTHON3_NODES) or (isinstance(node, ast.arg) and node.annotation):
            raise SyntaxError("Python 3 syntax in a Python 2 file", (path, getattr(node, "lineno", 1), None, None))
    return tree


def _relocate(node: Any, line: int) -> None:
    # The columns are those of the translation, so a traceback must not underline them.
    node.lineno = node.end_lineno = line
    node.col_offset = node.end_col_offset = -1


def _restore_names(node: ast.AST) -> None:
    for field, value in ast.iter_fields(node):
        if isinstance(value, str):
            setattr(node, field, _NEW_KEYWORDS.get(value, value))
        elif isinstance(node, ast.Global):
            node.names = [_NEW_KEYWORDS.get(name, name) for name in node.names]


@functools.lru_cache(maxsize=None)
def _tool(print_function: bool) -> refactor.RefactoringTool:
    fixers = [f"fissix.fixes.fix_{name}" for name in _FIXERS]
    tool = refactor.RefactoringTool(fixers, {"print_function": print_function})
    tool.log_error = _reraise
    return tool


def _reraise(*_: Any) -> None:
    raise


def _respell(source: str, path: str, encoding: str, features: AbstractSet[str]) -> Tuple[str, Dict[int, int]]:
    """The source in Python 3's spelling, and for each of its lines the line that it came from."""
    try:
        tree = _tool("print_function" in features).refactor_string(source + "\n", path)
    except parse.ParseError as error:
        raise SyntaxError("invalid syntax", (path, error.context[1][0], None, None)) from None
    except tokenize.TokenError as error:
        raise SyntaxError(error.args[0], (path, error.args[1][0], None, None)) from None

    unicode_literals = "unicode_literals" in features or "unicode_literals" in tree.future_features
    for node in list(tree.pre_order()):
        _respell_syntax(node)

    first_seen: Dict[int, int] = {}
    line = 1
    for leaf in tree.leaves():
        leaf.prefix = leaf.prefix.expandtabs(8)  # Python 2 let tabs and spaces mix.
        if leaf.type == token.INDENT:
            leaf.value = leaf.value.expandtabs(8)
        elif leaf.type == token.NAME and leaf.value in _NEW_KEYWORDS.values():
            leaf.value = f"__python2_{leaf.value}__"
        elif leaf.type == token.STRING:
            _respell_literal(leaf, path, encoding, unicode_literals)
        line += leaf.prefix.count("\n")
        for offset in range(leaf.value.rstrip("\n").count("\n") + 1 if leaf.lineno and leaf.value.strip() else 0):
            first_seen.setdefault(line + offset, leaf.lineno + offset)
        line += leaf.value.count("\n")

    original_lines = {0: 1}
    for number in range(1, line + 1):  # A line that a fixer added counts as the one before it.
        original_lines[number] = first_seen.get(number, original_lines[number - 1])
    return str(tree), original_lines


def _respell_syntax(node: Any) -> None:
    """Respells `raise kind, value, traceback` and `[x for x in a, b]`, which fissix gets right only in part."""
    symbols = pygram.python_symbols
    if node.type == symbols.raise_stmt and any(child.type == token.COMMA for child in node.children):
        node.insert_child(1, fixer_util.Name("__python2_exception__(", prefix=" "))
        node.append_child(fixer_util.RParen())
    elif node.type == symbols.testlist_safe:
        node.insert_child(0, fixer_util.LParen())
        node.append_child(fixer_util.RParen())


def _respell_literal(leaf: Any, path: str, encoding: str, unicode_literals: bool) -> None:
    if "f" in _prefix(leaf):  # It is refused later, as Python 3.
        return
    try:
        value = literal_value(leaf.value, encoding, unicode_literals)
    except (SyntaxError, ValueError):
        raise SyntaxError("invalid escape in a string", (path, leaf.lineno, None, None)) from None
    neighbours = [other for other in (leaf.prev_sibling, leaf.next_sibling) if other and other.type == token.STRING]
    if leaf.parent.type == pygram.python_symbols.simple_stmt:  # Python 3 needs real text for a docstring.
        value = as_unicode(value).encode("utf-8", "replace").decode("utf-8")
    elif neighbours and not all("b" in _prefix(part) for part in leaf.parent.children):
        value = as_text(value)  # It does not join bytes and text.
    leaf.value = ascii(value)


def _prefix(literal: Any) -> str:
    return literal.value[: literal.value.index(literal.value[-1])].lower()
