"""A TF2 program that prints what it can observe of each patch that acts outside TF1 graphs."""

import inspect
import json
import sys
import tempfile
import warnings

import tensorflow as tf
from tensorflow.python.framework import function

v1 = tf.compat.v1


def attempt(compute):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            result = repr(compute())
        except Exception as error:
            result = type(error).__name__
    return [result, [str(warning.message) for warning in caught if issubclass(warning.category, UserWarning)]]


def op_types(graph):
    return [op.type for op in graph.get_operations()]


def network(x):
    x = tf.nn.dropout(tf.nn.leaky_relu(tf.concat([x, x], 0)), 0.5) + tf.random.uniform([4, 3])
    return tf.reduce_mean(tf.nn.softmax(tf.transpose(x)) * tf.zeros([3, 4]) + tf.nn.moments(x, [0, 1])[1])


def eager_gradient():
    tf.random.set_seed(1)
    x = tf.Variable([[1.0, -2.0, 3.0], [0.5, 0.0, -1.0]])
    with tf.GradientTape() as tape:
        y = network(x)
    return tape.gradient(y, x).numpy().tolist()


def traced_ops():
    traced = tf.function(lambda x: tf.gradients(network(x), x), autograph=False)
    return op_types(traced.get_concrete_function(tf.TensorSpec([2, 3])).graph)


def seeded_graph():
    with tf.Graph().as_default() as graph, v1.Session() as session:
        v1.set_random_seed(1)
        return session.run(network(tf.ones([2, 3]))), op_types(graph)


def eager_override():
    x = tf.constant(0.4)
    with tf.GradientTape() as tape, v1.get_default_graph().gradient_override_map({"Round": "Identity", "Odd": "Neg"}):
        tape.watch(x)
        y = tf.round(x)
    return tape.gradient(y, x)


def raw_defun():
    with tf.Graph().as_default() as graph:
        x = tf.constant(2.0)
        tf.gradients(function.Defun(tf.float32, func_name="square")(lambda x: x * x)(x), x)
    return op_types(graph)


def saved_override():
    def rounded(x):
        with v1.get_default_graph().gradient_override_map({"Round": "Identity"}):
            return tf.round(x)

    module = tf.Module()
    module.rounded = tf.function(rounded, input_signature=[tf.TensorSpec([])], autograph=False)
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder)
        return op_types(tf.saved_model.load(folder).rounded.get_concrete_function().graph)


def slots_under_reuse():
    with tf.Graph().as_default():
        loss = v1.get_variable("w", [])
        with v1.variable_scope("scope", reuse=True):
            return v1.train.MomentumOptimizer(0.1, 0.9).minimize(loss).name


def introspection():
    relu = tf.nn.leaky_relu
    return inspect.getsource(relu), inspect.signature(relu), inspect.getfullargspec(tf.concat), relu.__doc__


OBSERVATIONS = {
    "eager gradient": eager_gradient,
    "traced ops": traced_ops,
    "seeded graph": seeded_graph,
    "eager override": eager_override,
    "raw Defun": raw_defun,
    "saved override": saved_override,
    "slots under reuse": slots_under_reuse,
    "introspection": introspection,
    "variable class": lambda: [isinstance(tf.Variable(1.0), v1.Variable), issubclass(tf.Variable, v1.Variable)],
    "variable order": lambda: v1.Variable(1.0, True, True, None, "named").name,
    "tensor class": lambda: type(tf.function(tf.abs).get_concrete_function(tf.TensorSpec([])).outputs[0]).__name__,
    "boolean size": lambda: (tf.TensorShape([True]), tf.TensorShape([True]).dims),
    "sparse tensor": lambda: (tf.SparseTensor([[0]], [1], [2]).shape, inspect.signature(tf.SparseTensor)),
    "modes": lambda: (tf.executing_eagerly(), v1.resource_variables_enabled(), v1.control_flow_v2_enabled()),
    "names": lambda: (dir(tf), dir(v1), dir(tf.nn), dir({})),
}

if __name__ == "__main__":
    for name in sys.argv[1:]:
        __import__(name)
    print(json.dumps({label: attempt(observe) for label, observe in OBSERVATIONS.items()}))
