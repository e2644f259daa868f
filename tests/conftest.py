import collections
import os
import textwrap

import pytest

from tests.support.processes import run_module

# What `tf1compat run` sets before TensorFlow loads. Here it is loaded first, so they are set here.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ.setdefault("MPLBACKEND", "Agg")
# The tests' arrays are tiny, and more threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)  # Before -m and -k select.
def pytest_collection_modifyitems(items):
    """Mark as `quick` the first of every ten ordinary tests in each file, so that no part is left out."""
    by_file = collections.defaultdict(list)
    for item in items:
        if not any(item.get_closest_marker(name) for name in ("slow", "pypi", "packaging")):
            by_file[item.fspath].append(item)
    for tests in by_file.values():
        for item in tests[::10]:
            item.add_marker("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("packaging"):  # It brings its own TensorFlow.
        return
    from tf1compat._tf import IS_TF1, behaviour

    behaviour.hide_deprecation_notices()
    if IS_TF1 and item.get_closest_marker("tf2_only"):
        pytest.skip("needs TensorFlow 2")


@pytest.fixture
def graph():
    """A fresh default graph with TF1 behaviour, as old code has under `tf1compat run`."""
    from tf1compat._tf.behaviour import tf1_graph

    with tf1_graph() as graph:
        yield graph


@pytest.fixture
def sess(graph):
    """The default session, on `graph`."""
    import tf1compat.v1 as tf

    with tf.Session() as session:
        yield session


@pytest.fixture
def cli(tmp_path):
    """Runs `tf1compat ARGUMENTS` in a child process, in `tmp_path`."""
    return lambda *arguments, **options: run_module("tf1compat", *arguments, **{"cwd": tmp_path, **options})


@pytest.fixture
def write(tmp_path):
    """Writes dedented text to a file below `tmp_path` and returns its path."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture(autouse=True)
def _own_cache_folder(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
