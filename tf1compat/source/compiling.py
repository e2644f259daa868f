"""Compiling old source so that it keeps its meaning.

That is slow, so the code of a file is cached, and the translator is imported only when a file is not in the cache.
"""

import functools
import marshal
import sys
import warnings
from types import CodeType
from typing import Callable, FrozenSet

from tf1compat.source.caching import cached
from tf1compat.source.files import SourceText, decode
from tf1compat.source.reading import parse_python3
from tf1compat.source.rewriting import end_generators_on_stop_iteration, keep_old_array_operators, watch_divisions


def compile_python3(source: bytes, path: str, may_be_python2: bool) -> CodeType:
    """Compile a file with the meaning that it had in Python 3.6, on the NumPy of that time."""

    def compile_now() -> CodeType:
        try:
            tree = keep_old_array_operators(end_generators_on_stop_iteration(parse_python3(decode(source).text, path)))
            return compile(watch_divisions(tree) if may_be_python2 else tree, path, "exec", dont_inherit=True)
        except (RecursionError, UnicodeDecodeError):
            # Python's own compiler takes longer expressions, and has the usual message for a wrong encoding.
            return compile(source, path, "exec", dont_inherit=True)

    return _cached_code(("python3", path), (source, may_be_python2), compile_now)


def compile_python2(
    source: bytes, path: str, attributes: FrozenSet[str], features: FrozenSet[str] = frozenset()
) -> CodeType:
    """Compile a file for Python 2's runtime, which has rules for `attributes`. Raise SyntaxError for other source.

    `features` of `__future__` hold besides the file's own.
    """

    def compile_now() -> CodeType:
        from tf1compat.source.python2.semantics import add_prologue, keep_python2_meaning
        from tf1compat.source.python2.translation import translate

        tree = add_prologue(keep_python2_meaning(translate(decode(source), path, features), attributes, features))
        return compile(tree, path, "exec", dont_inherit=True)

    return _cached_code(("python2", path), (source, sorted(attributes), sorted(features)), compile_now)


@functools.lru_cache(maxsize=256)
def compile_python2_string(
    source: str, filename: str, mode: str, attributes: FrozenSet[str], features: FrozenSet[str]
) -> CodeType:
    """Compile the source of an `exec` or an `eval`, under these features of `__future__`."""
    from tf1compat.source.python2.semantics import keep_python2_meaning
    from tf1compat.source.python2.translation import translate, translate_expression

    if mode == "eval":
        expression = keep_python2_meaning(translate_expression(source, filename, features), attributes, features)
        return compile(expression, filename, mode, dont_inherit=True)
    statements = keep_python2_meaning(translate(SourceText(source), filename, features), attributes, features)
    return compile(statements, filename, mode, dont_inherit=True)


def _cached_code(slot: object, inputs: object, compile_now: Callable[[], CodeType]) -> CodeType:
    def compile_quietly() -> bytes:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Old Pythons had no objection to "\d" or to `x is "text"`.
            return marshal.dumps(compile_now())

    return marshal.loads(cached(slot, (inputs, sys.flags.optimize), compile_quietly))
