import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.processes import run_module
from tf1compat.cli.port import has_keras_3

ROOT = Path(__file__).parents[2]
STOCK = {"TF_USE_LEGACY_KERAS": "0"}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_the_guide(keras_3, tmp_path):
    """The commands print what the page shows, and the code that it shows is what `port` wrote, or runs."""
    guide, old = (ROOT / "docs" / "porting.md").read_text("utf-8"), tmp_path / "project"
    script, step, usage = re.findall(r"(?s)```python\n(.*?)```", guide)
    old.mkdir()
    (old / "train.py").write_text(script)
    command, shown = re.search(r"(?s)\$ (tf1compat port .*?)\n(.*?)[$`]", guide).groups()
    before = files_in(old)
    finished = run_module(*shlex.split(command), cwd=old)
    assert (finished.status, finished.stdout) == (0, shown), finished.stderr
    assert files_in(old) == before

    new = tmp_path / "ported"
    assert step in (new / "train.py").read_text("utf-8")
    assert run_module("pytest", "port_test", cwd=new, env=STOCK).status == 0
    (new / "usage.py").write_text(usage)
    finished = run_module("usage", cwd=new, env=STOCK)
    assert finished.status == 0, finished.stderr


@pytest.mark.slow
def test_a_partial_port_is_written_with_its_places_marked(keras_3, cli, write, tmp_path):
    script = write(
        "my [old] code/lookup.py",
        """
        import sys
        import tensorflow as tf
        x = tf.placeholder(tf.float32, [])
        print(tf.Session().run(tf.exp(x), {x: 1}))
        if "--graph" in sys.argv:
            tf.train.import_meta_graph("model.meta")
            print(tf.log(2.0))
        """,
    )
    write("other/program.py", "import tensorflow as tf\ntf.Session()")
    finished = cli("port", "-o", "out [1]", script)
    assert finished.status == 1
    lines = (tmp_path / "out [1]/my [old] code/lookup.py").read_text().splitlines()
    (number,) = map(int, re.findall(r"lookup.py:(\d+): tf.train.import_meta_graph has no rule", finished.stderr))
    assert lines[number - 2 : number] == [
        "    # TODO(port): tf.train.import_meta_graph has no rule",
        '    tf.train.import_meta_graph("model.meta")',
    ]
    report = (tmp_path / "out [1]/PORT_REPORT.md").read_text()
    assert f"never run\n\n    my [old] code/lookup.py: {number + 1}\n" in report
    assert "`pytest port_test` passes" in report
    assert "belong to other programs.\n\n    other/program.py\n" in report
    assert not (tmp_path / "out [1]/other/program.py").exists()


@pytest.mark.slow
def test_a_notebook_in_python_2_comes_out_as_a_notebook(keras_3, cli, write, tmp_path):
    sources = [
        "%matplotlib inline\nimport tensorflow as tf",
        "x = tf.placeholder(tf.float32, [])\ny = tf.log(x) * (7 / 2)",
        "print tf.Session().run(y, {x: 2})",
    ]
    cells = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": 1, "source": [text]} for text in sources
    ]
    prose = {"cell_type": "markdown", "metadata": {}, "source": ["# Logarithms"]}
    write("old/log.ipynb", json.dumps({"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": [prose, *cells]}))
    finished = cli("port", "-o", "out", "old/log.ipynb")
    assert finished.status == 0, finished.stderr
    first, *code = json.loads((tmp_path / "out/old/log.ipynb").read_text())["cells"]
    texts = ["".join(cell["source"]) for cell in code]
    assert first == prose
    assert texts[0].startswith("%matplotlib inline\n")
    assert "tf.math.log(x) * (7 // 2)" in "".join(texts)
    assert texts[-1].endswith("print(evaluate_y(2))")


@pytest.mark.slow
def test_the_values_can_come_from_the_real_old_tensorflow(keras_3, cli, tmp_path):
    (tmp_path / "old").mkdir()
    shutil.copy(ROOT / "tests/released/programs/regression.py", tmp_path / "old")
    finished = cli("port", "-o", "out", "--recording", ROOT / "tests/released/regression.rec", "old/regression.py", "1")
    assert finished.status == 0, finished.stderr
    assert "with the old program on TensorFlow 1.15" in (tmp_path / "out/PORT_REPORT.md").read_text()


@pytest.mark.parametrize(
    ("existing", "flags", "script", "status", "message"),
    [
        ("out/thesis.tex", ["--force"], "", 2, "holds no earlier port"),
        ("other", [], "print('no model')", 2, "ran no model"),
        ("other", [], "raise ValueError('no data')", 1, "failed, so nothing was ported"),
        ("other", [], "def (", 2, "script.py:1"),
    ],
)
def test_a_refusal_leaves_everything_as_it_was(keras_3, cli, write, tmp_path, existing, flags, script, status, message):
    write(existing, "kept")
    write("old/script.py", script)
    before = sorted(tmp_path.rglob("*"))
    finished = cli("port", *flags, "-o", "out", "old/script.py")
    assert (finished.status, message in finished.stderr) == (status, True), finished.stderr
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.skipif(has_keras_3(), reason="needs a TensorFlow with Keras 2")
def test_it_refuses_without_keras_3(cli):
    finished = cli("port", "-o", "out", ROOT / "legacy_examples/override_map.py")
    assert finished.status == 2
    assert "TensorFlow 2.16 or later" in finished.stderr
