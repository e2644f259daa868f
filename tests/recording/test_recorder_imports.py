"""The recorder must stay loadable where only Python 3.6, NumPy and an old TensorFlow are."""

import ast
import sys
from pathlib import Path

import pytest

import tf1compat

ROOT = Path(tf1compat.__file__).parent
# All that the recorder may import from the rest of the package. Keep this list short.
SHARED = [
    *("aliases", "errors", "files", "locations", "patching", "targets"),
    *(
        "session.arguments",
        "session.handlers",
        "session.op_types",
        "session.seeds",
        "session.variables",
        "session.walks",
    ),
]
FILES = [
    *ROOT.glob("recording/recorder/*.py"),
    *(ROOT / package / "__init__.py" for package in (".", "recording", "session")),
    *(ROOT / f"{module.replace('.', '/')}.py" for module in SHARED),
]
IN_PYTHON_36 = {
    *("abc", "collections", "contextlib", "functools", "gzip", "hashlib", "importlib", "json", "math", "os", "pathlib"),
    *("platform", "random", "re", "runpy", "sys", "sysconfig", "tempfile", "threading", "typing", "enum"),
    *("warnings", "weakref", "zlib", "heapq", "numpy"),
}


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(ROOT)))
def test_it_needs_nothing_newer(path):
    tree = ast.parse(path.read_text("utf-8"), **({"feature_version": (3, 6)} if sys.version_info >= (3, 8) else {}))
    imported = [it.name for node in tree.body if isinstance(node, ast.Import) for it in node.names]
    imported += [
        f"{node.module}.{it.name}" for node in tree.body if isinstance(node, ast.ImportFrom) for it in node.names
    ]
    ours = tuple(f"tf1compat.{name}" for name in ["recording.recorder", *SHARED])
    assert [name for name in imported if name.split(".")[0] not in IN_PYTHON_36 and not name.startswith(ours)] == []
