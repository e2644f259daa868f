"""Files that real old releases wrote, with the values that those computed. See programs/saved_files.py."""

from pathlib import Path

import pytest

import tf1compat.v1 as tf
from tests.legacy.saved_files.programs import saved_files
from tests.legacy.saved_files.suite import CONTRIB_OPS, MODELS
from tests.oracles import answers
from tests.oracles.comparison import assert_agrees, within
from tf1compat import versions
from tf1compat._tf.behaviour import tf1_graph

REAL_1_15 = MODELS["1.15"].stored_at
#: What `tf1compat run ../programs/saved_files.py checkpoints` wrote there on TensorFlow 2.
EMULATED = Path(__file__).with_name("emulated")


@pytest.fixture(params=MODELS)
def folder(request):
    return MODELS[request.param].stored_at


def assert_gives(value, folder, name):
    assert_agrees(answers.plain(value), answers.read(folder / "values.json")[name], within(1e-4, 1e-6))


@pytest.fixture(scope="module")
def recurrent():
    with tf1_graph() as graph:
        y, step = saved_files.recurrent(tf)
        saver = tf.train.Saver()
        graph.finalize()
        session = tf.Session()
    with session:
        yield session, saver, y, step


@pytest.mark.parametrize("file", ["recurrent_v1", "recurrent_v2"])
def test_checkpoint_restores_weights_and_slots(recurrent, folder, file):
    sess, saver, y, step = recurrent
    saver.restore(sess, str(folder / file))
    assert_gives(sess.run(y), folder, "restored")
    sess.run(step)
    assert_gives(sess.run(y), folder, "one step later")


@pytest.mark.parametrize("file", ["recurrent_v1", "recurrent_v2"])
def test_checkpoint_written_under_the_emulation_opens_in_real_1_15(recurrent, tmp_path, file):
    """Real 1.15 is among the versions that this runs on. With the same keys, no renaming can be helping."""
    sess, saver, y, _ = recurrent
    ours, real = str(EMULATED / file), str(REAL_1_15 / file)
    assert tf.train.list_variables(ours) == tf.train.list_variables(real)
    saver.restore(sess, ours)
    assert_gives(sess.run(y), EMULATED, "restored")
    written_now = saver.save(sess, str(tmp_path / "now"), write_meta_graph=False)
    assert tf.train.list_variables(written_now) == tf.train.list_variables(real)


def test_later_checkpoint_restores_under_the_earliest_names(sess):
    with versions.emulating("0.12"):
        y, _ = saved_files.recurrent(tf)
    tf.train.Saver(sharded=True).restore(sess, str(REAL_1_15 / "recurrent_v2"))
    assert_gives(y.eval(), REAL_1_15, "restored")


@pytest.mark.parametrize(
    ("stored", "wanted"),
    [
        (["fc/weights"], ["fc/kernel"]),
        (["rnn/fc_1/weights"], ["rnn/fc1/kernel"]),
        (["rnn/gru_cell/gates/weights", "RNN/GRUCell/Gates/Linear/Matrix"], ["rnn/gru_cell/gates/kernel"]),
        (["rnn/gru_cell/gates/weights"], ["rnn/gru_cell/gates/weights", "rnn/gru_cell/gates/kernel"]),
        (["rnn/gru_cell/gates/weights"], ["rnn/gru_cell/gates/kernel", "rnn/gru_cell/gates/bias"]),
    ],
    ids=["not an RNN", "another layer", "two candidates", "candidate in use", "another is missing"],
)
def test_no_guess_at_a_missing_key(sess, tmp_path, stored, wanted):
    saver = tf.train.Saver({key: tf.Variable(1.0) for key in stored})
    sess.run(tf.global_variables_initializer())
    path = saver.save(sess, str(tmp_path / "model"), write_meta_graph=False)
    with pytest.raises(tf.errors.NotFoundError):
        tf.train.Saver({key: tf.Variable(2.0) for key in wanted}).restore(sess, path)


def served(sess):
    return sess.run("y:0", {"x:0": saved_files.SEQUENCES})


def test_metagraph(sess, folder):
    sess.run(tf.constant(0))
    tf.train.import_meta_graph(str(folder / "served.meta")).restore(sess, str(folder / "served"))
    assert_gives(served(sess), folder, "served")
    assert [variable.name for variable in tf.trainable_variables()] == ["weights:0"]


def test_frozen_graph(sess, folder):
    tf.import_graph_def(tf.GraphDef.FromString((folder / "frozen.pb").read_bytes()), name="")
    assert_gives(served(sess), folder, "served")


def test_saved_model(sess, folder):
    tf.saved_model.loader.load(sess, ["serve"], str(folder / "saved_model"))
    assert_gives(served(sess), folder, "served")


@pytest.mark.tf2_only
def test_graph_with_op_types_of_contrib(sess):
    metagraph = tf.MetaGraphDef.FromString((CONTRIB_OPS.stored_at / "contrib.meta").read_bytes())
    tf.train.import_meta_graph(metagraph)
    for name in ("turned", "shifted", "resampled", "beams"):
        assert_gives(sess.run(f"{name}:0"), CONTRIB_OPS.stored_at, name)
    assert {"GatherTree", "ImageProjectiveTransform", "Resampler"} <= {node.op for node in metagraph.graph_def.node}
