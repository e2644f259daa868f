"""What stored answers cannot show: errors, warnings, eager execution, and what needed a GPU."""

import numpy as np
import pytest

import tf1compat.v1 as tf
from tests.legacy.api.contrib.helpers import numbers
from tf1compat._tf.behaviour import eager_mode
from tf1compat.errors import KnownDifferenceWarning, UnsupportedError
from tf1compat.versions import emulating

tf2_only = pytest.mark.tf2_only


@pytest.mark.parametrize(
    "loss",
    [
        lambda labels, logits: logits - labels,
        lambda inputs, labels: inputs - labels,
        lambda labels, inputs: inputs - labels,
        lambda **given: given["logits"] - given["labels"],
        lambda first, second: second - first,
    ],
)
def test_a_loss_function_gets_labels_and_logits_where_it_expects_them(sess, loss):
    steps = [[tf.constant([value])] for value in (5.0, 2.0, 1.0)]
    assert sess.run(tf.nn.seq2seq.sequence_loss(*steps, softmax_loss_function=loss)) == 3


def test_buckets_can_share_one_cell(graph):
    """On real 1.15, copying the cell for the second bucket's encoder fails."""
    symbols, cell = tf.unstack([[1], [2]]), tf.nn.rnn_cell.BasicRNNCell(2)

    def model(source, target):
        return tf.nn.seq2seq.embedding_rnn_seq2seq(source, target, cell, 3, 3, 2)

    _, losses = tf.nn.seq2seq.model_with_buckets(symbols, symbols, symbols, [[1.0]] * 2, [(1, 1), (2, 2)], model)
    assert len([weight for weight in tf.trainable_variables() if "basic_rnn_cell/kernel" in weight.name]) == 2
    assert all(gradient is not None for gradient in tf.gradients(losses[1], tf.trainable_variables()))


@tf2_only
def test_beam_search_warns_where_the_emulated_one_differed(graph):
    with emulating("1.4"), pytest.warns(KnownDifferenceWarning, match="pads with the end token"):
        tf.contrib.seq2seq.BeamSearchDecoder(tf.nn.rnn_cell.GRUCell(2), tf.eye(2), [0], 1, tf.zeros([3, 2]), 3)


@tf2_only
def test_beam_search_says_how_to_repeat_the_first_state(graph):
    with pytest.raises(ValueError, match="tile_batch"):
        tf.contrib.seq2seq.BeamSearchDecoder(tf.nn.rnn_cell.GRUCell(2), tf.eye(2), [0], 1, tf.zeros([1, 2]), 3)


@tf2_only
def test_hparams_name_the_way_out_of_protocol_buffers():
    with pytest.raises(UnsupportedError, match="to_json"):
        tf.contrib.training.HParams(n=1).to_proto()


@tf2_only
@pytest.mark.parametrize("kind", ["LSTM", "GRU"])
def test_a_cudnn_layer_computes_what_the_cells_of_its_checkpoint_do(sess, tmp_path, kind):
    steps, lengths, cudnn = numbers(3, 2, 5), [3, 2], tf.contrib.cudnn_rnn
    layer = getattr(cudnn, f"Cudnn{kind}")(
        2, 4, direction="bidirectional", bias_initializer=tf.random_normal_initializer(), name="rnn"
    )
    outputs, _ = layer(tf.constant(steps), sequence_lengths=lengths)
    step = tf.train.AdamOptimizer().minimize(tf.reduce_sum(outputs))
    sess.run(tf.global_variables_initializer())
    sess.run(step)
    saver = tf.train.Saver()
    path, expected = saver.save(sess, str(tmp_path / "model")), sess.run(outputs)
    assert tf.train.load_variable(path, "rnn/opaque_kernel/Adam").shape == layer.kernel.shape
    sess.run(tf.global_variables_initializer())
    tf.train.Saver([layer.saveable]).restore(sess, path)
    np.testing.assert_allclose(sess.run(outputs), expected, atol=1e-5)

    with tf.Graph().as_default(), tf.Session() as other, tf.variable_scope("rnn"):
        cells = [[getattr(cudnn, f"CudnnCompatible{kind}Cell")(4) for _ in range(2)] for _ in range(2)]
        options = {"dtype": tf.float32, "sequence_length": lengths, "time_major": True}
        outputs, _, _ = tf.contrib.rnn.stack_bidirectional_dynamic_rnn(*cells, tf.constant(steps), **options)
        tf.train.Saver().restore(other, path)
        np.testing.assert_allclose(other.run(outputs), expected, atol=1e-5)


@tf2_only
@pytest.mark.filterwarnings("ignore::tf1compat.errors.KnownDifferenceWarning")
def test_cudnn_gru_drops_out_between_layers_only_in_training(sess):
    layers, steps = tf.contrib.cudnn_rnn.CudnnGRU(2, 8, dropout=0.5), tf.constant(numbers(3, 2, 2))
    (_, (trained,)), (_, (tested,)) = layers(steps), layers(steps, training=False)
    sess.run(tf.global_variables_initializer())
    trained, tested = sess.run([trained, tested])
    assert [np.array_equal(*layer) for layer in zip(trained, tested)] == [True, False]


def test_the_eager_tools_train_and_restore(tmp_path):
    tfe = tf.contrib.eager
    with eager_mode():
        weight, seen = tfe.Variable(3.0, name="weight"), tfe.metrics.Mean()
        saver = tfe.Saver([weight])
        start = saver.save(str(tmp_path / "model"))
        for target in tfe.Iterator(tf.data.Dataset.from_tensor_slices([1.0, 4.0])):
            loss, pairs = tfe.implicit_value_and_gradients(lambda target: (weight - target) ** 2)(target)
            tf.train.GradientDescentOptimizer(0.25).apply_gradients(pairs)
            seen(loss)
        assert seen.result().numpy() == 4
        weight.assign(0)
        saver.restore(start)
        assert weight.numpy() == 3
        assert tfe.gradients_function(tfe.defun(lambda x: x**3))(2.0)[0].numpy() == pytest.approx(12)


def test_a_mirrored_strategy_takes_a_number_of_gpus(graph):
    assert tf.contrib.distribute.MirroredStrategy(num_gpus=0).extended.worker_devices[0].endswith("CPU:0")


@tf2_only
def test_memory_statistics_are_those_of_the_allocator(sess, monkeypatch):
    monkeypatch.setattr("tensorflow.config.experimental.get_memory_info", lambda device: {"current": 3, "peak": 8})
    assert sess.run([tf.contrib.memory_stats.BytesInUse(), tf.contrib.memory_stats.MaxBytesInUse()]) == [3, 8]


def test_a_copy_of_a_distribution_keeps_the_parameters_that_are_not_replaced(sess):
    copied = tf.contrib.distributions.MultivariateNormalDiag([0.0], [2.0]).copy(loc=[1.0])
    assert np.ravel(sess.run([copied.mean(), copied.stddev()])).tolist() == [1, 2]


def test_chained_and_inverted_bijectors_change_the_event_shape_as_their_parts_do(sess):
    bijectors = tf.contrib.distributions.bijectors
    chain = bijectors.Chain([bijectors.SoftmaxCentered(), bijectors.SoftmaxCentered()])
    for bijector, size in (chain, 6), (bijectors.Invert(chain), 2):
        assert bijector.forward_event_shape(tf.TensorShape([4])).as_list() == [size]
        assert sess.run(bijector.forward_event_shape_tensor([4])).tolist() == [size]


@pytest.mark.parametrize("name", ["Bahdanau", "Luong", "BahdanauMonotonic", "LuongMonotonic"])
def test_a_subclass_of_an_attention_mechanism_can_skip_to_the_base_constructor(sess, name):
    parent = getattr(tf.contrib.seq2seq, f"{name}Attention")

    class OwnLayers(parent):
        def __init__(self, memory):
            layer = tf.layers.Dense(5, dtype=tf.float32)
            super(parent, self).__init__(query_layer=None, memory=memory, probability_fn=print, memory_layer=layer)

    assert OwnLayers(tf.ones([2, 3, 4])).keys.shape.as_list() == [2, 3, 5]


def test_the_checkpoint_readers_take_their_old_keywords(sess, tmp_path):
    weight, framework = tf.Variable([3.0], name="weight"), tf.contrib.framework
    sess.run(weight.initializer)
    path = tf.train.Saver().save(sess, str(tmp_path / "model"))
    assert framework.list_variables(checkpoint_dir=path) == [("weight", [1])]
    assert framework.load_variable(checkpoint_dir=path, name="weight") == [3]
    assert framework.load_checkpoint(filepattern=path).has_tensor("weight")
