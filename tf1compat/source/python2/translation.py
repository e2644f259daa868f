"""Turning Python 2 source into a Python 3 syntax tree, with the old literals and the line numbers of the original."""

import ast
import functools
import warnings
from typing import Dict, FrozenSet, Tuple

from fissix import fixer_util, pygram
from fissix.pgen2 import token
from fissix.pytree import Leaf

from tf1compat.source.files import SourceText
from tf1compat.source.nodes import STAND_IN_NAMES, restore_names
from tf1compat.source.python2.syntax import fix_syntax, literal_value, prefix_of
from tf1compat.source.python2.text import as_text, as_unicode
from tf1compat.source.python3_features import refuse_python3


def translate(source: SourceText, path: str, features: FrozenSet[str] = frozenset()) -> ast.Module:
    """Parse Python 2, under these features of `__future__` besides its own. Raise SyntaxError for other source."""
    try:
        text, original_lines = _respell(source, features)
    except SyntaxError as error:
        raise SyntaxError(error.msg, (path, error.lineno, None, None)) from None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text, path)
    except SyntaxError as error:
        raise SyntaxError(error.msg, (path, original_lines.get(error.lineno or 1), None, None)) from None

    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            line = original_lines[node.lineno]
            # The columns are those of the translation, so a traceback must not underline them.
            vars(node).update(lineno=line, end_lineno=line, col_offset=-1, end_col_offset=-1)
    if any(stand_in in text for stand_in in STAND_IN_NAMES.values()):
        restore_names(tree)
    return refuse_python3(tree, path, made_metaclasses="__metaclass__" in source.as_saved)


def translate_expression(source: str, path: str, features: FrozenSet[str]) -> ast.Expression:
    source = source.strip()
    if source.isascii() and "\\" not in source:  # Programs evaluate whole files line by line, so spare them fissix.
        try:
            return ast.parse(source, path, "eval")
        except SyntaxError:
            pass
    statements = translate(SourceText(source), path, features).body
    if len(statements) != 1 or not isinstance(statements[0], ast.Expr):
        raise SyntaxError("invalid syntax", (path, 1, None, source))
    return ast.Expression(statements[0].value)


@functools.lru_cache(maxsize=256)  # A file is translated to date it, and again to run it.
def _respell(source: SourceText, features: FrozenSet[str]) -> Tuple[str, Dict[int, int]]:
    """Return the source in Python 3's spelling, and for each of its lines the line that it came from."""
    tree = fix_syntax(source.text, print_function="print_function" in features)
    unicode_literals = "unicode_literals" in features or "unicode_literals" in tree.future_features
    for node in list(tree.pre_order()):
        if node.type == pygram.python_symbols.raise_stmt and any(child.type == token.COMMA for child in node.children):
            # Only at run time is it known what `raise error_type, value, traceback` raises.
            node.insert_child(1, fixer_util.Name("__python2_exception__(", prefix=" "))
            node.append_child(fixer_util.RParen())

    first_seen: Dict[int, int] = {}
    line = 1
    for leaf in tree.leaves():
        if leaf.type == token.NAME and leaf.value in STAND_IN_NAMES:
            leaf.value = STAND_IN_NAMES[leaf.value]
        elif leaf.type == token.STRING:
            _respell_literal(leaf, source.encoding, unicode_literals)
        line += leaf.prefix.count("\n")
        if leaf.lineno and leaf.value.strip():
            for offset in range(leaf.value.rstrip("\n").count("\n") + 1):
                first_seen.setdefault(line + offset, leaf.lineno + offset)
        line += leaf.value.count("\n")

    original_lines = {0: 1}
    for number in range(1, line + 1):  # A line that a fixer added counts as the one before it.
        original_lines[number] = first_seen.get(number, original_lines[number - 1])
    return str(tree), original_lines


def _respell_literal(leaf: Leaf, encoding: str, unicode_literals: bool) -> None:
    if "f" in prefix_of(leaf.value):  # It is refused later, as Python 3.
        return
    try:
        value = literal_value(leaf.value, encoding, unicode_literals)
    except (SyntaxError, ValueError):
        raise SyntaxError("invalid escape in a string", (None, leaf.lineno, None, None)) from None
    neighbours = [other for other in (leaf.prev_sibling, leaf.next_sibling) if other and other.type == token.STRING]
    if leaf.parent.type == pygram.python_symbols.simple_stmt:  # Python 3 needs real text for a docstring.
        value = as_unicode(value).encode("utf-8", "replace").decode("utf-8")
    elif neighbours and not all("b" in prefix_of(part.value) for part in leaf.parent.children):
        value = as_text(value)  # It does not join bytes and text.
    leaf.value = ascii(value)
