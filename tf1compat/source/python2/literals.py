"""The values of Python 2's string literals."""

import ast
import codecs
import re
import warnings
from typing import Union

from tf1compat.source.python2.text import as_text

_LITERAL = re.compile(r"""([a-zA-Z]*)('''|\"\"\"|'|")(.*)\2""", re.DOTALL)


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
