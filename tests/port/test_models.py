"""Whole programs. The expected numbers come from the old graph, through the generated test."""

import inspect
import json
import re
import shutil

import pytest

from tests.port.conftest import EXAMPLES, PROGRAMS
from tests.support.processes import run_module
from tf1compat.numerics import closeness

pytestmark = pytest.mark.tf2_only

# What each program's model.py must have, beyond the right numbers.
FEATURES = {
    "convnet": ["BatchNorm(", "dropout(net, 0.3, training)", "exponential_decay(", "def accuracy(", "training=False"],
    "gan": ["def d_train_step(", "def g_train_step(", "def critic(self, x)", "tape.watch(mixed)"],
    "language_model": ["LSTMCell(", "dynamic_rnn(", "initial_state)", "tf.clip_by_global_norm(gradients, 0.1)"],
    "vae": ["def train_step(self, x)", "def reconstruction(self, z)", " in gradients]", "self.bias_average"],
    "control_flow": ["tf.scan(", "tf.map_fn(", "tf.while_loop(", "tf.cond("],
    "unrolled": ["unroll(lambda t, state: self.lstm(x[:, t, :], state), range(20), state)"],
    "quantized": ["def flip(x, scale)", "def fractional(", "SLOPE = 0.7"],
    "every_optimizer": ["Ftrl(", "Adadelta(", "tf.nn.nce_loss("],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FEATURES)
def test_a_model_ports_to_short_and_clean_code(ported, name):
    script = PROGRAMS / f"{name}.py"
    port = ported(script)
    assert [it for it in FEATURES[name] if it not in port.source] == [], port.source
    assert port.summary["raw_ops"] == {}
    assert re.search(rf"# {name}\.py:\d+", port.source)
    if name != "every_optimizer":
        assert len(port.source.splitlines()) <= 3 * len(script.read_text().splitlines())
    lint = run_module("ruff", "check", "--isolated", "--no-cache", "--select=F", cwd=port.folder)
    assert lint.status == 0, lint.stdout


@pytest.mark.slow
def test_block_cells_become_ops_that_have_gradients(ported):
    port = ported(PROGRAMS / "block_cells.py")
    assert "block_lstm_step(" in port.source and "block_gru_step(" in port.source
    assert port.summary["raw_ops"] == {}


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("monitored", ["train_step", "reset_padding_step"]),
        pytest.param("keras_fit", ["train_step"], marks=pytest.mark.slow),
        pytest.param("estimator", ["train_step"], marks=pytest.mark.slow),
    ],
)
def test_each_way_to_change_variables_becomes_a_step(ported, name, steps):
    methods = ported(PROGRAMS / f"{name}.py").summary["methods"]
    assert [method for method in methods if method.endswith("_step")] == steps


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_a_legacy_example_keeps_its_gradients(ported, script):
    port = ported(script)
    assert port.summary["custom_gradients"] >= 1
    for file in port.folder.glob("*.py"):
        assert not re.search(r"tf1compat|compat\.v1|raw_ops", file.read_text("utf-8")), file
    assert (port.folder / "closeness.py").read_text("utf-8") == inspect.getsource(closeness)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "file", "old", "new", "failing"),
    [
        (EXAMPLES / "gradient_reversal.py", "model.py", "return -dy", "return -1.01 * dy", "gradients"),
        (EXAMPLES / "binarised_net.py", "model.py", "@tf.custom_gradient", "@lambda f: lambda x: f(x)[0]", "gradients"),
        (EXAMPLES / "py_func_gradient.py", "model.py", "np.exp(-x)", "np.exp(x)", "gradients"),
        (PROGRAMS / "convnet.py", "model.py", "update_statistics=True", "update_statistics=False", "training"),
        (PROGRAMS / "convnet.py", "model.py", "dropout(net, 0.3", "dropout(net, 0.25", "outputs"),
        (PROGRAMS / "vae.py", "optimizers.py", "tf.sqrt(total)", "tf.sqrt(total + 1e-2)", "training"),
        (
            PROGRAMS / "vae.py",
            "checkpoints.py",
            "    return model\n",
            "    model.bias[0].assign(model.bias[0] + 1e-4)\n    return model\n",
            "weights",
        ),
    ],
)
def test_the_generated_test_fails_when_the_port_is_broken(ported, tmp_path, script, file, old, new, failing):
    folder = shutil.copytree(ported(script).folder, tmp_path / "port", ignore=shutil.ignore_patterns("__pycache__"))
    source = (folder / file).read_text("utf-8")
    assert old in source
    (folder / file).write_text(source.replace(old, new), "utf-8")
    test = run_module("pytest", "-qx", "-k", f"test_{failing} and not function", cwd=folder)
    assert test.status == 1
    assert "AssertionError" in test.stdout


@pytest.mark.slow
def test_a_checkpoint_of_the_old_script_loads(ported, write, cli, tmp_path):
    script = write(
        "train.py",
        """
        import json
        import tensorflow as tf
        x = tf.placeholder(tf.float32, [None, 2])
        y = tf.layers.dense(x, 1, name="out")
        with tf.name_scope("training"):
            train = tf.train.AdamOptimizer(0.1).minimize(tf.reduce_sum((y - 3) ** 2))
        with tf.Session() as sess:
            sess.run(tf.global_variables_initializer())
            for _ in range(10):
                sess.run(train, {x: [[1, 2]]})
            tf.train.Saver().save(sess, "./trained/model")
            sess.run(train, {x: [[1, 2]]})
            print(json.dumps(float(sess.run(y, {x: [[1, 2]]})[0, 0])))
        """,
    )
    after_one_more_step = cli("run", script).answer
    folder = ported(script).folder
    (folder / "resume.py").write_text(
        "import tensorflow as tf, checkpoints, model\n"
        "model, x = model.Model(), tf.constant([[1.0, 2.0]])\n"
        f"assert checkpoints.load_legacy_checkpoint(model, {str(tmp_path / 'trained')!r}) == []\n"
        "model.train_step(x)\n"
        "print(float(model(x)[0, 0]))\n"
    )
    assert run_module("resume", cwd=folder).answer == pytest.approx(after_one_more_step, rel=1e-5)


def test_names_and_strings_stay_data_and_other_ops_fall_back(ported, write):
    message = '"""\'); raise SystemExit(3) #\n\\ \x000\x00 {0}'
    script = write(
        'my "odd" script.py',
        f"""
        import tensorflow as tf
        x = tf.placeholder(tf.float32, [2], name="lambda")
        a = tf.get_variable("class", initializer=[1.0, 2.0])
        b = tf.get_variable("1.variables-x", initializer=[3.0, 4.0])
        c = tf.get_variable("variables", initializer=[5.0, 6.0])
        tf_ = tf.check_numerics(tf.igamma(a, x * b * c), {message!r})
        with tf.Session() as sess:
            sess.run(tf.global_variables_initializer())
            sess.run([tf_, tf.constant({message!r}) + "!"], {{x: [0.1, 0.2]}})
        """,
    )
    port = ported(script)
    assert port.summary["raw_ops"] == {"Igamma": 1}
    old_names = json.loads((port.folder / "legacy_names.json").read_text())
    assert sorted(old_names.values()) == ["1.variables-x", "class", "variables"]
