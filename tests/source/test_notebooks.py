import json
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.fuzzing import JSON, with_a_part_replaced
from tf1compat.errors import UsageError
from tf1compat.source import files, notebooks, reading

CELLS = ["%matplotlib inline\nx = 1", "%%time\ny = x", "!echo {x}\n%cd 'a b'"]
NOTEBOOK = {"cells": [{"cell_type": "code", "source": text.splitlines(keepends=True)} for text in CELLS]}


@pytest.mark.parametrize(
    "cell, expected",
    [
        ("%matplotlib inline\nx = 1", 1),
        ("%%time\nx = 2", 2),
        ("%time x = 3", 3),
        ("if True:\n    x = %time 2 + 2", 4),
        ("n = 5\nx = !echo {n}% $n", ["5% 5"]),
        ("x = (7\n%len('ab'))", 1),
        ("x = '''\n!important\n'''", "\n!important\n"),
        ("%env TF1COMPAT_TEST=a b\nimport os\nx = os.environ.pop('TF1COMPAT_TEST')", "a b"),
        ("x = 0\n!pip install tensorflow==1.15\nlen?", 0),
    ],
)
def test_a_cell_becomes_plain_python_with_the_same_lines(cell, expected):
    text, namespace = notebooks.plain_python(cell, "cell"), {}
    exec(text, namespace)
    assert namespace["x"] == expected and text.count("\n") == cell.count("\n") + 1 and "pip" not in text


@pytest.mark.parametrize("cell", ["%%cython\nx = 1", "%store x"])
def test_a_magic_that_needs_ipython_is_named(cell):
    with pytest.raises(UsageError, match=f"{cell.split()[0]} needs IPython"):
        notebooks.plain_python(cell, "cell")


@settings(max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data(), JSON)
def test_a_notebook_with_any_part_changed_is_read_or_refused(tmp_path, data, value):
    path = tmp_path / "notebook.ipynb"
    path.write_text(json.dumps(with_a_part_replaced(data, NOTEBOOK, value)))
    _, faults = reading.read(path)
    try:
        notebooks.runnable_cells(path)
    except UsageError as error:
        assert faults or "cannot read" not in str(error)


def test_a_deeply_nested_notebook_is_a_finding(tmp_path):
    (tmp_path / "deep.ipynb").write_text("[" * 10**6)
    assert "cannot be read" in reading.read(tmp_path / "deep.ipynb")[1][0].message


def test_what_is_no_regular_file_is_skipped(tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    (tmp_path / "gone.py").symlink_to("nowhere")
    (tmp_path / "script.py").touch()
    assert [file.name for file in files.find_files([str(tmp_path)])] == ["script.py"]
