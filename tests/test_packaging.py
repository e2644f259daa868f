"""The project as users install it, run outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.packaging
ROOT = Path(__file__).parent.parent


def output(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """An empty virtual environment. The tests share it, so that TensorFlow is installed and compiled once."""
    folder = tmp_path_factory.mktemp("environment")
    output("uv", "venv", "--python", sys.executable, folder, cwd=folder.parent)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installs_whole_and_runs_an_old_script(environment, tmp_path, write, source):
    requirement = f"tf1compat @ git+{ROOT.as_uri()}"
    if source == "wheel":
        output("uv", "build", "--out-dir", tmp_path, ROOT, cwd=tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    output("uv", "pip", "install", "--python", environment, "--reinstall-package=tf1compat", requirement, cwd=tmp_path)

    (site,) = environment.glob("lib/*/site-packages")
    committed = output("git", "ls-tree", "-r", "--name-only", "HEAD", "tf1compat", cwd=ROOT).splitlines()
    assert [name for name in committed if not (site / name).exists()] == []

    script = """
        import tensorflow as tf
        x = tf.constant([[3.0]])
        with tf.get_default_graph().gradient_override_map({"Sign": "Identity"}):
            y = tf.sign(tf.contrib.layers.flatten(x))
        print tf.Session().run(tf.gradients(tf.mul(y, 2.0), x))[0].tolist()
    """
    assert output(environment / "bin/tf1compat", "run", write("old.py", script), cwd=tmp_path) == "[[2.0]]\n"
