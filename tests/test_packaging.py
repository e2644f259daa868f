"""The project as users install it, run outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.packaging
ROOT = Path(__file__).parent.parent


def output(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installs_whole_and_runs_an_old_script(tmp_path, write, source):
    requirement = f"tf1compat @ git+{ROOT.as_uri()}"
    if source == "wheel":
        output("uv", "build", "--out-dir", tmp_path, ROOT, cwd=tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    output("uv", "venv", "--python", sys.executable, cwd=tmp_path)
    output("uv", "pip", "install", "--python", ".venv/bin/python", requirement, cwd=tmp_path)

    (site,) = tmp_path.glob(".venv/lib/*/site-packages")
    committed = output("git", "ls-tree", "-r", "--name-only", "HEAD", "tf1compat", cwd=ROOT).splitlines()
    assert [name for name in committed if not (site / name).exists()] == []

    script = """
        import tensorflow as tf
        x = tf.constant([[3.0]])
        with tf.get_default_graph().gradient_override_map({"Sign": "Identity"}):
            y = tf.sign(tf.contrib.layers.flatten(x))
        print tf.Session().run(tf.gradients(tf.mul(y, 2.0), x))[0].tolist()
    """
    assert output(tmp_path / ".venv/bin/tf1compat", "run", write("old.py", script), cwd=tmp_path) == "[[2.0]]\n"
