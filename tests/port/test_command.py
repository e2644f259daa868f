import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.port.conftest import EXAMPLES
from tests.support.processes import run_module
from tf1compat._tf import IS_TF1

GUIDE = Path(__file__).parents[2] / "docs" / "porting.md"
PARTIAL_RUN = """
    import tensorflow as tf
    y, sess = tf.exp(1.0), tf.Session()
    sess.partial_run(sess.partial_run_setup([y], []), y)
    """


@pytest.mark.tf2_only
@pytest.mark.slow
def test_the_guide(cli, tmp_path):
    """Each command succeeds and prints the lines shown, and the code shown is what `port` wrote, and runs."""
    shutil.copytree(EXAMPLES, tmp_path / "legacy_examples")
    guide, folder = GUIDE.read_text("utf-8"), tmp_path
    commands = re.findall(r"^\$ (.+)\n((?:(?!\$|```).*\n)*)", guide, re.MULTILINE)
    assert [command.split()[0] for command, _ in commands] == ["tf1compat", "cd", "pytest"]
    for command, shown in commands:
        program, *arguments = shlex.split(command)
        if program == "cd":
            folder = tmp_path / arguments[0]
            continue
        finished = run_module(program, *arguments, cwd=folder)
        assert finished.status == 0, finished.stdout + finished.stderr
        assert [it for it in shown.splitlines() if it != "..." and it not in finished.stdout + finished.stderr] == []

    model, usage = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    assert model in (folder / "model.py").read_text("utf-8")
    (folder / "usage.py").write_text(usage)
    finished = run_module("usage", cwd=folder)
    assert finished.status == 0, finished.stderr


@pytest.mark.tf2_only
def test_one_error_lists_all_that_cannot_be_ported(cli, write, tmp_path):
    write(
        "lookup.py",
        """
        import threading
        import tensorflow as tf
        lock = threading.Lock()
        words = tf.placeholder(tf.string, [None])
        table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [1.0]), 0.0)
        numbers = table.lookup(words)
        doubled = tf.py_func(lambda x: x * 2 if lock else x, [numbers], tf.float32)
        with tf.Session() as sess:
            sess.run(tf.tables_initializer())
            sess.run(doubled, {words: ["a"]})
        """,
    )
    finished = cli("port", "-o", "out", "lookup.py")
    assert finished.status == 2
    assert re.search(r"lookup.py:6: LookupTableFindV2 .*\n.*lookup.py:7: .* uses lock", finished.stderr)
    assert [it.name for it in tmp_path.iterdir()] == ["lookup.py"]


@pytest.mark.tf2_only
def test_a_port_that_fails_its_test_replaces_nothing(cli, write, tmp_path):
    write(
        "noisy.py",
        """
        import numpy as np
        import tensorflow as tf
        x = tf.placeholder(tf.float64, [3])
        y = tf.py_func(lambda x: x + np.random.rand(3), [x], tf.float64)
        tf.Session().run(y, {x: [1, 2, 3]})
        """,
    )
    earlier = write("out/legacy_names.json", "{}")
    finished = cli("port", "--force", "-o", "out", "noisy.py")
    assert finished.status == 1
    assert "fails its test" in finished.stderr
    assert list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.tf2_only
@pytest.mark.parametrize(
    ("existing", "flags", "script", "status", "message"),
    [
        ("out/legacy_names.json", [], "", 2, "replace it with --force"),
        ("out/thesis.tex", ["--force"], "", 2, "holds no earlier port"),
        ("other", [], "import tensorflow", 2, "ran no model"),
        ("other", [], PARTIAL_RUN, 2, "only through Session.partial_run"),
        ("other", [], "raise ValueError('no data')", 1, "failed, so nothing was ported"),
    ],
)
def test_a_refusal_leaves_everything_as_it_was(cli, write, tmp_path, existing, flags, script, status, message):
    write(existing, "kept")
    write("script.py", script)
    before = sorted(tmp_path.rglob("*"))
    finished = cli("port", *flags, "-o", "out", "script.py")
    assert (finished.status, message in finished.stderr) == (status, True), finished.stderr
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.skipif(not IS_TF1, reason="needs TensorFlow 1.15")
def test_it_refuses_on_tensorflow_1(cli):
    finished = cli("port", "-o", "out", EXAMPLES / "override_map.py")
    assert finished.status == 2
    assert "TensorFlow 2.15 or later" in finished.stderr
