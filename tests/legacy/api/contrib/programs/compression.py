"""Quantization-aware training, pruning, and the transforms of a frozen graph."""

import numpy as np

from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario


def _fixed(tf):
    """Weights that depend on nothing but their shape."""
    return lambda shape, dtype=None, partition_info=None: tf.constant(0.5 * numbers(*shape))


def _trained(tf, loss, between=(), steps=4):
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        step = tf.train.GradientDescentOptimizer(0.05).minimize(loss, tf.train.get_or_create_global_step())

    def run(sess):
        for _ in range(steps):
            sess.run(step)
            sess.run(between)
        return sess.run({variable.op.name: variable for variable in tf.global_variables()})

    return run


def _network(tf, training, fused):
    slim = tf.contrib.slim
    norm = {"is_training": training, "fused": fused, "scale": True, "decay": 0.5}
    layers = [slim.conv2d, slim.separable_conv2d, slim.fully_connected]
    with slim.arg_scope(layers, weights_initializer=_fixed(tf), normalizer_fn=slim.batch_norm, normalizer_params=norm):
        first = slim.conv2d(tf.constant(numbers(4, 4, 4, 2)), 3, 3, activation_fn=tf.nn.relu6, scope="first")
        x = slim.separable_conv2d(first, None, 3, 1, scope="depthwise")
        with tf.variable_scope("block"):
            # TensorFlow 1.15 finds a bypass by this name.
            x = tf.nn.relu(tf.add(first, slim.conv2d(x, 3, 1, activation_fn=None, scope="project"), "AddV2"))
        x = slim.fully_connected(tf.reduce_mean(x, [1, 2]), 3, scope="hidden")
        return slim.fully_connected(x, 2, None, normalizer_fn=None, scope="logits")


def _quantized_training(tf, fused, **options):
    loss = tf.reduce_mean(tf.square(_network(tf, True, fused) - numbers(4, 2)))
    # With 8 bits, the last bit of a sum can move a value by a whole level.
    tf.contrib.quantize.experimental_create_training_graph(weight_bits=16, activation_bits=16, **options)
    return _trained(tf, loss, steps=2)


@scenario()
def quantized_training(tf):
    return _quantized_training(tf, False)


@scenario()
def quantized_training_with_fused_norms_that_freeze(tf):
    return _quantized_training(tf, True, freeze_bn_delay=2, quant_delay=2, symmetric=True)


@scenario()
def quantized_evaluation(tf):
    logits = tf.identity(_network(tf, False, True))
    tf.contrib.quantize.create_eval_graph()
    return logits, sorted(variable.op.name for variable in tf.global_variables())


@scenario(of_refs=False, of_resources=True)
def places_of_quantization(tf, use_resource):
    slim, image = tf.contrib.slim, tf.placeholder(tf.float32, [None, 8, 8, 3])
    tf.get_variable_scope().set_use_resource(use_resource)
    updating = {"normalizer_fn": slim.batch_norm, "normalizer_params": {"updates_collections": None}}
    with tf.variable_scope("block"):
        x = tf.nn.relu(slim.conv2d(image, 3, 3, activation_fn=None) + slim.conv2d(image, 3, 1, activation_fn=None))
    with tf.variable_scope("updating"):
        x = slim.conv2d(x, 3, 3, **updating) + x
    x = slim.separable_conv2d(x, None, 3, 1, rate=2, normalizer_fn=slim.batch_norm)
    x = slim.max_pool2d(x, 2) * 0.5
    x = slim.separable_conv2d(x, 4, 3, 1)
    for _ in range(2):
        x = slim.fully_connected(slim.flatten(x), 2, None, biases_initializer=None)
    tf.identity(x + 1)
    tf.contrib.quantize.experimental_create_training_graph(symmetric=True)
    ops = [op for op in tf.get_default_graph().get_operations() if op.type == "FakeQuantWithMinMaxVars"]
    return [f"{op.name} after {op.inputs[0].op.type}" for op in ops]


@scenario()
def pruning(tf):
    pruning = tf.contrib.model_pruning
    x = pruning.masked_conv2d(tf.constant(numbers(2, 3, 3, 2)), 4, 2, weights_initializer=_fixed(tf))
    x = pruning.masked_fully_connected(tf.reshape(x, [2, 36]), 4, None, weights_initializer=_fixed(tf), scope="last")
    settings = "pruning_frequency=2,sparsity_function_end_step=6,threshold_decay=0.2,weight_sparsity_map=[Conv:0.3]"
    spec = pruning.get_pruning_hparams().parse(settings + ",block_dims_map=[last:2x2]")
    update = pruning.Pruning(spec, tf.train.get_or_create_global_step()).conditional_mask_update_op()
    return _trained(tf, tf.reduce_mean(tf.square(x)), update, steps=5)


@scenario()
def graph_transforms(tf):
    try:
        from tensorflow.tools.graph_transforms import TransformGraph as transform
    except ImportError:
        transform = tf.tools.graph_transforms.TransformGraph
    with tf.Graph().as_default() as graph:
        x = tf.identity(tf.placeholder(tf.float32, [1, 3, 3, 2], "image") / 2, "input")
        x = tf.nn.conv2d(x, tf.identity(numbers(2, 2, 2, 4)), [1] * 4, "SAME") * tf.exp(numbers(4))
        x = tf.nn.conv2d(x, numbers(2, 2, 4, 4), [1] * 4, "SAME")
        statistics = dict(zip(["scale", "offset", "mean", "variance"], np.abs(numbers(4, 4))))
        x = tf.raw_ops.FusedBatchNorm(x=x, is_training=False, **statistics)[0]
        tf.add(tf.tanh(x), tf.tanh(x), "output")
    folding = "remove_nodes(op=Identity) fold_constants(ignore_errors=true) fold_batch_norms fold_old_batch_norms"
    results = {}
    for last in ("merge_duplicate_nodes", "round_weights(num_steps=16)", "quantize_weights(minimum_size=32)"):
        steps = ['strip_unused_nodes(type=float, shape="1,3,3,2")', *folding.split(), last, "sort_by_execution_order"]
        done = transform(graph.as_graph_def(), ["input"], ["output"], steps)
        output = tf.import_graph_def(done, {"input": tf.constant(numbers(1, 3, 3, 2))}, ["output:0"])
        results[last] = output, sorted(node.op for node in done.node)
    return results
