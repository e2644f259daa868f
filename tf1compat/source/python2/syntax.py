"""Respelling Python 2's syntax with fissix, which keeps comments and layout, and reading its string literals."""

import ast
import codecs
import functools
import re
import warnings
from typing import Tuple, Union

from fissix import fixer_util, pygram, refactor
from fissix.pgen2 import parse, token, tokenize
from fissix.pytree import Node

from tf1compat.source.python2.text import as_text

# Syntax only. Names and methods get their old meaning at run time, when it is known what they stand for.
_FIXERS = ("except", "exec", "metaclass", "ne", "numliterals", "print", "repr", "tuple_params")

_LITERAL = re.compile(r"""([a-zA-Z]*)('''|\"\"\"|'|")(.*)\2""", re.DOTALL)


def python3_text(text: str, more_fixers: Tuple[str, ...] = (), keep_tabs: bool = False) -> str:
    """Return Python 2 source as text that Python 3 parses, for people to read and edit.

    Without `more_fixers`, only the syntax changes: `/`, `xrange` and the like are left as they are.
    """
    tree = fix_syntax(text, fixers=(*_FIXERS, "raise", *more_fixers), keep_tabs=keep_tabs)
    for leaf in tree.leaves():
        if leaf.type == token.STRING and prefix_of(leaf.value) == "ur":
            leaf.value = repr(literal_value(leaf.value, "utf-8", unicode_literals=True))
    return str(tree)[:-1]


def fix_syntax(
    text: str, print_function: bool = False, fixers: Tuple[str, ...] = _FIXERS, keep_tabs: bool = False
) -> Node:
    """Return fissix's tree of the source, with one more line end. Raise SyntaxError unless it is Python 2."""
    try:
        tree = _tool(fixers, print_function).refactor_string(text + "\n", "<source>")
    except parse.ParseError as error:
        raise SyntaxError("invalid syntax", (None, error.context[1][0], None, None)) from None
    except tokenize.TokenError as error:
        raise SyntaxError(error.args[0], (None, error.args[1][0], None, None)) from None

    for node in list(tree.pre_order()):
        if node.type == pygram.python_symbols.testlist_safe:  # `[x for x in a, b]`
            space, node.prefix = node.prefix, ""
            node.insert_child(0, fixer_util.Name("(", prefix=space))
            node.append_child(fixer_util.RParen())
    for leaf in () if keep_tabs else tree.leaves():
        leaf.prefix = leaf.prefix.expandtabs(8)  # Python 2 let tabs and spaces mix.
        if leaf.type == token.INDENT:
            leaf.value = leaf.value.expandtabs(8)
    return tree


@functools.lru_cache(maxsize=None)
def _tool(fixers: Tuple[str, ...], print_function: bool) -> refactor.RefactoringTool:
    tool = refactor.RefactoringTool([f"fissix.fixes.fix_{name}" for name in fixers], {"print_function": print_function})
    tool.log_error = _reraise
    return tool


def _reraise(*_: object) -> None:
    raise


def prefix_of(literal: str) -> str:
    """Return the letters before the quotes of a literal, in lower case."""
    return literal[: literal.index(literal[-1])].lower()


def literal_value(literal: str, encoding: str, unicode_literals: bool) -> Union[str, bytes]:
    """Return the value of a literal in a file of this encoding. It is bytes only with the prefix `b`.

    A broken escape raises ValueError or SyntaxError.
    """
    prefix, quote, body = _LITERAL.fullmatch(literal).groups()  # type: ignore[union-attr]
    prefix = prefix.lower()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python 2 had no objection to "\d".
        if "u" in prefix or (unicode_literals and "b" not in prefix):
            if "r" in prefix:  # Even here, `\u` was an escape.
                return body.encode("raw_unicode_escape").decode("raw_unicode_escape")
            return ast.literal_eval(quote + body + quote)
        data = body.encode("utf-8" if encoding == "utf-8-sig" else encoding, "surrogateescape")
        if "r" not in prefix:
            data = codecs.escape_decode(data)[0]
    return data if "b" in prefix else as_text(data)
