"""Compiling Python 2 source, with a cache in the user's cache folder: translation is slow."""

import ast
import contextlib
import functools
import hashlib
import importlib.util
import io
import marshal
import os
import tokenize
import warnings
from pathlib import Path
from types import CodeType
from typing import FrozenSet

from tf1compat.errors import UsageError
from tf1compat.files import atomic_path


def compile_python2(source: bytes, path: str) -> CodeType:
    """Raises SyntaxError unless `source` is Python 2."""
    entry = _cache_entry(source, path)
    with contextlib.suppress(OSError, EOFError, ValueError):
        return marshal.loads(entry.read_bytes())

    from tf1compat.environment.python2.semantics import keep_python2_meaning
    from tf1compat.environment.python2.translation import translate

    encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
    tree = keep_python2_meaning(translate(importlib.util.decode_source(source), path, encoding))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)  # Such as that about `is "text"`.
        code = compile(tree, path, "exec", dont_inherit=True)
    with contextlib.suppress(OSError, UsageError):  # A read-only home only makes the next start slower.
        entry.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(entry) as partial:
            partial.write_bytes(marshal.dumps(code))
    return code


@functools.lru_cache(maxsize=256)
def compile_string(source: str, filename: str, mode: str, features: FrozenSet[str]) -> CodeType:
    """Compiles the source of an `exec` or an `eval`, under these features of `__future__`."""
    from tf1compat.environment.python2.semantics import keep_meaning_of_expression, keep_meaning_of_statements
    from tf1compat.environment.python2.translation import translate, translate_expression

    if mode == "eval":
        tree: ast.AST = keep_meaning_of_expression(translate_expression(source, filename, features), features)
    else:
        tree = keep_meaning_of_statements(translate(source, filename, features=features), features)
    return compile(tree, filename, mode, dont_inherit=True)  # type: ignore[call-overload]


def _cache_entry(source: bytes, path: str) -> Path:
    key = hashlib.sha256(repr((_translator_digest(), importlib.util.MAGIC_NUMBER, path, source)).encode())
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tf1compat", key.hexdigest())


@functools.lru_cache(maxsize=None)
def _translator_digest() -> str:
    """A digest of `environment`, which holds all the code that rewrites a module."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
