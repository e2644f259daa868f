"""Environments that `tf1compat setup` builds, with programs whose answers follow from their arithmetic."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.pypi

KERAS = """
    import json, keras, numpy as np
    from keras.layers import Dense, Lambda

    layers = [Lambda(lambda x: 2 * x, input_shape=[1]), Dense(1, use_bias=False, kernel_initializer="ones")]
    model = keras.Sequential(layers)
    model.compile(keras.optimizers.SGD(0.0625), "mse")
    model.fit(np.ones([1, 1]), np.zeros([1, 1]), verbose=0)
    model.save("model.h5")
    print(json.dumps([keras.__version__, keras.models.load_model("model.h5").predict(np.ones([1, 1])).item()]))
    """
OTHERS = """
    import json, gym, sonnet, tensorflow as tf, tensorflow_hub as hub, tensorflow_probability as tfp

    def doubling():
        x = tf.placeholder(tf.float32, [None, 1])
        hub.add_signature(inputs=x, outputs=x * tf.get_variable("factor", initializer=2.0))

    doubled = hub.Module(hub.create_module_spec(doubling))([[3.0]])
    mean = sonnet.Linear(1, initializers={"w": tf.ones_initializer(), "b": tf.ones_initializer()})(doubled)
    divergence = tfp.distributions.Normal(mean, 1.0).kl_divergence(tfp.distributions.Normal(5.0, 1.0))
    world = gym.make("CartPole-v0")
    world.seed(0)
    with tf.train.MonitoredSession() as session:
        print(json.dumps([session.run(divergence).item(), len(world.reset()), len(world.step(0))]))
    """


def run_after_setup(write, tmp_path, script, requirements):
    write("train.py", script)
    write("requirements.txt", requirements)
    subprocess.run([sys.executable, "-m", "tf1compat", "setup"], cwd=tmp_path, check=True)
    done = subprocess.run(
        [".venv-tf1compat/bin/tf1compat", "run", "train.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


@pytest.mark.parametrize("release", ["2.1.6", "2.2.4", "2.3.1"])
def test_standalone_keras(write, tmp_path, release):
    # The loss is (2w)**2, so one step takes w from 1 to 1 - 8 / 16.
    assert run_after_setup(write, tmp_path, KERAS, f"keras=={release}") == [release, 1.0]
    assert (next(tmp_path.glob(".venv-tf1compat/lib/*/site-packages")) / "keras" / "src").is_dir()


def test_hub_sonnet_probability_and_gym(write, tmp_path):
    assert run_after_setup(write, tmp_path, OTHERS, "") == [(7 - 5) ** 2 / 2, 4, 4]


def test_a_notebook_in_jupyter(tmp_path):
    import nbclient
    import nbformat

    cells = [
        "%load_ext tf1compat",
        "%tensorflow_version 1.x",
        "import tensorflow as tf\nprint 7 / 2",
        "tf.Session().run(tf.log(1.0)) + 1 / 2",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": tmp_path}}).execute()
    assert [it.text for it in notebook.cells[2].outputs if it.name == "stdout"] == ["3\n"]
    assert notebook.cells[3].outputs[-1].data["text/plain"] == "0.0"
