"""Private names at work. That each one resolves is in ../test_tables.py."""

import numpy as np
import pytest

import tf1compat.v1 as tf
from tf1compat.legacy.namespace import resolve


@pytest.mark.parametrize(
    ("private", "public"),
    [
        ("framework.ops.Tensor", "Tensor"),
        ("framework.ops.IndexedSlices", "IndexedSlices"),
        ("ops.control_flow_ops.cond", "cond"),
        ("ops.array_ops.stack", "stack"),
        ("ops.array_ops.concat", "concat"),
        ("ops.math_ops.reduce_sum", "reduce_sum"),
        ("ops.standard_ops.split", "split"),
        ("ops.rnn.rnn_cell_impl.BasicLSTMCell", "nn.rnn_cell.BasicLSTMCell"),
        ("pywrap_tensorflow.NewCheckpointReader", "train.NewCheckpointReader"),
        ("training.training.AdamOptimizer", "train.AdamOptimizer"),
    ],
)
def test_private_name_is_the_public_one(private, public):
    assert resolve(f"python.{private}") is resolve(public)


def test_hidden_op_with_its_underscore(sess):
    gradient = tf.python.ops.gen_nn_ops._relu_grad([5.0, 6.0], [-1.0, 1.0])
    assert (gradient.op.type, gradient.eval().tolist()) == ("ReluGrad", [0, 6])


def test_hidden_op_takes_its_attributes_in_the_old_order(sess):
    image, window = np.array([[[[1.0], [3.0]]]], "float32"), [1, 1, 2, 1]
    pooled = tf.nn.max_pool(image, window, window, "VALID")
    gradient = tf.python.ops.gen_nn_ops._max_pool_grad(image, pooled, pooled * 2, window, window, "VALID", "NHWC")
    assert gradient.eval().ravel().tolist() == [0, 6]


def test_training_ops(sess):
    weight = tf.Variable([1.0])
    sess.run(weight.initializer)
    assert tf.python.training.training_ops.apply_gradient_descent(weight, 0.25, [2.0]).eval() == [0.5]


def test_op_def_library(sess):
    library = tf.python.framework.op_def_library.OpDefLibrary()
    registered = tf.python.framework.op_def_registry.get_registered_ops()
    library.add_op(registered["Square"])
    assert library.apply_op("Square", x=3.0, name="nine").eval() == 9


def test_helpers_without_an_heir(graph):
    python = tf.python
    assert python.util.nest.is_sequence((1, 2)) and not python.util.nest.is_sequence("12")
    assert python.framework.tensor_shape.matrix(2, None).as_list() == [2, None]
    assert python.framework.ops.is_dense_tensor_like(tf.Variable(1.0))
    assert not python.framework.ops.is_dense_tensor_like(np.ones(1))
    assert isinstance(tf.ones([1]), python.framework.ops._TensorLike)
    assert python.eager.context.in_graph_mode()
    assert "/job:localhost/replica:0/task:0/device:CPU:0" in tf.config.experimental_list_devices()


@pytest.mark.parametrize("use_resource", [False, True])
def test_every_variable_is_a_variable(graph, use_resource):
    variable = tf.get_variable("v", [], use_resource=use_resource)
    assert isinstance(variable, tf.Variable) and isinstance(variable, tf.python.ops.variables.Variable)


def test_private_variable_class_takes_collections(graph):
    variable = tf.python.ops.variables.Variable(1.0, collections=["mine"])
    assert tf.get_collection("mine") == [variable]
