"""Compiling Python 2 source, with a cache in the user's cache folder: translation is slow."""

import ast
import functools
import importlib.util
import io
import marshal
import sys
import tokenize
import warnings
from types import CodeType
from typing import FrozenSet

from tf1compat.caching import cached


def compile_python2(source: bytes, path: str) -> CodeType:
    """Raises SyntaxError unless `source` is Python 2."""
    inputs = (source, sys.flags.optimize)
    return marshal.loads(cached(("python2", path), inputs, lambda: marshal.dumps(_compile_file(source, path))))


def _compile_file(source: bytes, path: str) -> CodeType:
    from tf1compat.old_libs.python2.semantics import keep_python2_meaning
    from tf1compat.old_libs.python2.translation import translate

    encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
    tree = keep_python2_meaning(translate(importlib.util.decode_source(source), path, encoding))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)  # Such as that about `is "text"`.
        return compile(tree, path, "exec", dont_inherit=True)


@functools.lru_cache(maxsize=256)
def compile_string(source: str, filename: str, mode: str, features: FrozenSet[str]) -> CodeType:
    """Compiles the source of an `exec` or an `eval`, under these features of `__future__`."""
    from tf1compat.old_libs.python2.semantics import keep_meaning_of_expression, keep_meaning_of_statements
    from tf1compat.old_libs.python2.translation import translate, translate_expression

    if mode == "eval":
        tree: ast.AST = keep_meaning_of_expression(translate_expression(source, filename, features), features)
    else:
        tree = keep_meaning_of_statements(translate(source, filename, features=features), features)
    return compile(tree, filename, mode, dont_inherit=True)  # type: ignore[call-overload]
