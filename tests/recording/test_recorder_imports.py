"""The recorder must stay loadable where only Python 2.7 or 3.6, NumPy and an old TensorFlow are."""

import ast
import sys

import pytest

from tf1compat.recording import travelling

FILES = travelling.recorder_files()
IN_OLD_PYTHON = {
    *("abc", "builtins", "collections", "contextlib", "enum", "errno", "functools", "hashlib", "heapq", "importlib"),
    *("itertools", "json", "math", "multiprocessing", "os", "pathlib", "platform", "random", "re", "runpy", "shutil"),
    *("signal", "sys", "sysconfig", "tempfile", "threading", "time", "types", "typing", "uuid", "warnings", "weakref"),
    *("copy", "zlib", "numpy"),
}
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")


@each_file
def test_it_needs_nothing_newer(path):
    tree = ast.parse(path.read_text("utf-8"), **({"feature_version": (3, 6)} if sys.version_info >= (3, 8) else {}))
    imported = [it.name for node in tree.body if isinstance(node, ast.Import) for it in node.names]
    imported += [
        f"{node.module}.{it.name}" for node in tree.body if isinstance(node, ast.ImportFrom) for it in node.names
    ]
    ours = tuple(f"tf1compat.{name}" for name in ["recording.recorder", *travelling.SHARED])
    assert [name for name in imported if name.split(".")[0] not in IN_OLD_PYTHON and not name.startswith(ours)] == []


@pytest.mark.skipif(sys.version_info < (3, 9), reason="needs ast.unparse")
@each_file
def test_it_is_lowered_to_python_2(path):
    from tf1compat.recording.python2 import lowering
    from tf1compat.source.python3_features import refuse_python3

    tree = refuse_python3(ast.parse(lowering.lowered(path.read_text("utf-8"))), str(path))
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == lowering.BACKPORTS]
    assert [it.name for node in imports for it in node.names if it.name not in lowering.backports()] == []
