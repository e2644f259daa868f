"""What the table of calls cannot show: who gets the old ops, and the warnings."""

import inspect
import warnings

import numpy as np
import pytest

import tf1compat
import tf1compat.v1 as tf
from tf1compat import KnownDifferenceWarning, versions
from tf1compat._tf import tf as modern

pytestmark = pytest.mark.tf2_only


def op_types(function):
    traced = modern.function(function).get_concrete_function(modern.TensorSpec([2]))
    return {op.type for op in traced.graph.get_operations()}


def test_tf2_code_keeps_its_own_ops():
    with versions.emulating("1.4"):
        assert {"AddV2", "LeakyRelu"} <= op_types(lambda x: modern.nn.leaky_relu(modern.add(x, x)))


def test_a_rerouted_function_keeps_its_signature():
    assert list(inspect.signature(modern.nn.dropout).parameters) == ["x", "rate", "noise_shape", "seed", "name"]


@pytest.mark.parametrize(
    ("version", "op_type", "function"),
    [
        ("1.15", "Add", lambda x: tf.add(x, 1.0)),
        ("1.4", "Add", lambda x: x + 1.0),
        ("1.4", "Maximum", tf.nn.leaky_relu),
    ],
)
def test_an_eager_override_meets_the_old_op(version, op_type, function):
    name = f"Triple{op_type}In{version.replace('.', '_')}"
    tf.RegisterGradient(name)(lambda op, upstream: [3 * upstream if tensor is x else None for tensor in op.inputs])
    x = modern.constant([-1.0, 2.0])
    with versions.emulating(version), modern.GradientTape() as tape:
        tape.watch(x)
        with tf1compat.gradient_override_map({op_type: name}):
            y = function(x)
    assert tape.gradient(y, x).numpy().tolist() == [3.0, 3.0]


@pytest.mark.parametrize(
    ("before", "since", "call", "op_type"),
    [
        ("0.12", "1.0", lambda x: tf.concat([x, x], 0), "ConcatV2"),
        ("1.7", "1.8", lambda x: tf.gather(x, [0]), "GatherV2"),
        ("1.12", "1.13", tf.nn.leaky_relu, "LeakyRelu"),
        ("1.14", "1.15", lambda x: x + x, "AddV2"),
    ],
)
def test_an_op_type_comes_with_its_release(graph, before, since, call, op_type):
    for version in (before, since):
        with versions.emulating(version):
            assert (call(tf.ones([2])).op.type == op_type) == (version == since)


def test_a_lost_count_is_reported_once_and_only_where_it_matters(graph):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", KnownDifferenceWarning)
        tf.is_non_decreasing(tf.ones([2]))
        tf.random_normal([2])
        tf.set_random_seed(1)
        tf.random_normal([2], seed=2)
        assert not caught
        tf.random_normal([2])
        tf.random_normal([2])
    [warning] = caught
    assert "is_non_decreasing" in str(warning.message)
    assert warning.filename == __file__


def elements(sess, dataset):
    following, found = dataset.make_one_shot_iterator().get_next(), []
    with pytest.raises(tf.errors.OutOfRangeError):
        while True:
            found.append(sess.run(following))
    return found


@pytest.mark.parametrize("size", [1, 3, 7, 50])
def test_each_epoch_of_a_fused_shuffle_has_each_element_once(sess, size):
    data = tf.data.Dataset.from_tensor_slices({"number": np.arange(7), "text": list("0123456")})
    epochs = elements(sess, data.shuffle(size, seed=1).repeat(3).batch(7))
    assert [sorted(epoch["number"]) for epoch in epochs] == [list(range(7))] * 3
    assert all(epoch["text"].astype(int).tolist() == epoch["number"].tolist() for epoch in epochs)


def test_an_endless_repeat_of_an_empty_shuffle_ends(sess):
    assert elements(sess, tf.data.Dataset.range(0).shuffle(3, seed=1).repeat()) == []


def test_a_fused_shuffle_of_varying_shapes_warns(graph):
    data = tf.data.Dataset.range(4).map(tf.range).shuffle(4, seed=1).repeat()
    with pytest.warns(KnownDifferenceWarning, match="vary in shape"):
        data.make_one_shot_iterator()


def test_a_loop_draws_in_the_order_of_its_iterations(sess):
    looped = tf.map_fn(lambda x: x + tf.random_normal([], seed=1), tf.zeros([20]), parallel_iterations=32)
    single = tf.random_normal([], seed=1)
    assert sess.run(looped).tolist() == [sess.run(single) for _ in range(20)]
    assert {op.get_attr("parallel_iterations") for op in sess.graph.get_operations() if op.type == "Enter"} == {1}


@pytest.mark.parametrize(
    ("devices", "use_resource", "ops_in_1_15"),
    [([""], True, 24), (["", "", ""], True, 34), (["/cpu:0"], True, 19), (["", ""], False, 27)],
)
def test_the_seed_after_writing_a_checkpoint_of_objects(sess, tmp_path, devices, use_resource, ops_in_1_15):
    tf.set_random_seed(1)
    weights = {}
    for index, device in enumerate(devices):
        with tf.device(device):
            weights[f"w{index}"] = tf.Variable(1.0, use_resource=use_resource)
    sess.run(tf.global_variables_initializer())
    tf.train.Checkpoint(**weights).write(str(tmp_path / "objects"))
    assert tf.get_seed(None)[1] == ops_in_1_15
