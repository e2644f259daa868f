"""Compiling Python 2 source, with a cache in the user's cache folder: translation is slow."""

import contextlib
import hashlib
import importlib.util
import marshal
import os
from pathlib import Path
from types import CodeType

import tf1compat
from tf1compat.errors import UsageError
from tf1compat.files import atomic_path


def compile_python2(source: bytes, path: str) -> CodeType:
    """Raises SyntaxError unless `source` is Python 2."""
    entry = _cache_entry(source, path)
    with contextlib.suppress(OSError, EOFError, ValueError):
        return marshal.loads(entry.read_bytes())

    from tf1compat.environment.python2.semantics import keep_python2_meaning
    from tf1compat.environment.python2.translation import translate

    tree = keep_python2_meaning(translate(importlib.util.decode_source(source), path))
    code = compile(tree, path, "exec", dont_inherit=True)
    with contextlib.suppress(OSError, UsageError):  # A read-only home only makes the next start slower.
        entry.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(entry) as partial:
            partial.write_bytes(marshal.dumps(code))
    return code


def _cache_entry(source: bytes, path: str) -> Path:
    key = hashlib.sha256(repr((tf1compat.__version__, importlib.util.MAGIC_NUMBER, path, source)).encode())
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tf1compat", key.hexdigest())
