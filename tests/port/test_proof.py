"""A port's test finds each fault that is put into the port, and the port goes on from the old program's checkpoint."""

import json
import shutil

import numpy as np
import pytest

from tests.support.processes import run_module

pytestmark = pytest.mark.slow

STOCK = {"TF_USE_LEGACY_KERAS": "0"}
PROGRAM = """\
import json
import sys

import numpy as np
import tensorflow as tf


@tf.RegisterGradient("Halve")
def halve(op, upstream):
    return 0.5 * upstream


data = np.random.RandomState(0).randn(32, 5).astype(np.float32)
batch = tf.data.Dataset.from_tensor_slices(data / 2).repeat().batch(32).make_one_shot_iterator().get_next()
target = tf.placeholder(tf.float32, [])
keep = tf.placeholder_with_default(1.0, [])
hidden = tf.layers.dense(batch, 40, use_bias=False, kernel_initializer=tf.random_normal_initializer(stddev=0.5))
hidden = tf.nn.dropout(tf.layers.batch_normalization(hidden, training=True), keep)
with tf.get_default_graph().gradient_override_map({"Identity": "Halve"}):
    hidden = tf.identity(hidden)
loss = tf.reduce_mean(tf.square(tf.layers.dense(tf.tanh(hidden), 1) - target))
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    train = tf.train.AdamOptimizer(0.01).minimize(loss)
saver = tf.train.Saver()

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    if len(sys.argv) > 1:
        saver.restore(sess, sys.argv[1])
    losses = []
    for step in range(4):
        _, value = sess.run([train, loss], {target: 3.0, keep: 1.0 if len(sys.argv) > 1 else 0.8})
        losses.append(float(value))
    saver.save(sess, "./model")
print(json.dumps(losses))
"""


@pytest.fixture(scope="module")
def folder(keras_3, tmp_path_factory):
    folder = tmp_path_factory.mktemp("proof")
    (folder / "old").mkdir()
    (folder / "old/train.py").write_text(PROGRAM)
    finished = run_module("tf1compat", "port", "-o", "../new", "train.py", cwd=folder / "old")
    assert finished.status == 0, finished.stderr
    return folder


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("0.5 * upstream", "0.505 * upstream", "in the gradient of"),
        ("stddev=0.5", "stddev=0.2", "dense/kernel starts with"),
        ("data / 2", "data / 2 + data**2", "in the result"),
        ("train_step(3.0", "train_step(3.1", "is not given what"),
        ("rate=1 - keep", "rate=keep", "in the result"),
        ("Adam(0.01", "Adam(0.0101", "in the update of"),
        ("    update_moving_averages()\n", "", "the update of batch_normalization/moving_mean is missing"),
        ("range(4)", "range(3)", "the port ends without the step"),
    ],
)
def test_a_fault_is_found(folder, tmp_path, right, wrong, fault):
    port = shutil.copytree(folder / "new", tmp_path / "port")
    text = (port / "train.py").read_text()
    assert right in text
    (port / "train.py").write_text(text.replace(right, wrong))
    result = tmp_path / "result.json"
    run_module("port_test.command_line", port / "port_test/expected_1.npz", port, result, cwd=port, env=STOCK)
    faults = [text for _, _, text in json.loads(result.read_text())["faults"]]
    assert any(fault in text for text in faults), faults


def test_the_port_goes_on_from_an_old_checkpoint_with_its_optimizer(folder, tmp_path):
    old, new = (shutil.copytree(folder / name, tmp_path / name) for name in ("old", "new"))
    assert run_module("tf1compat", "run", "train.py", cwd=old).status == 0
    ported = run_module("train", old / "model", cwd=new, env=STOCK).answer
    np.testing.assert_allclose(ported, run_module("tf1compat", "run", "train.py", "./model", cwd=old).answer, rtol=1e-4)
