import os
import tempfile

import numpy as np

from tests.legacy.api.libraries.helpers import numbers, observe, submodule
from tests.oracles.suites import scenario

IMAGE = (2, 3, 3, 2)
LAYERS = {
    "conv2d": lambda S, x: S.conv2d(x, 2, 2, stride=2, weights_regularizer=S.l2_regularizer(0.1)),
    "normalized": lambda S, x: S.conv2d(x, 2, 1, normalizer_fn=S.batch_norm, normalizer_params={"decay": 0.5}),
    "in_place": lambda S, x: S.batch_norm(x[0, 0], decay=0.5, scale=True, updates_collections=None),
    "transposed": lambda S, x: S.conv2d_transpose(x[:1], 1, 2),
    "separable": lambda S, x: S.separable_conv2d(x[:1], 2, 2, 1),
    "pooled": lambda S, x: S.avg_pool2d(S.max_pool2d(x, 2, 1), 2),
    "repeated": lambda S, x: S.stack(S.repeat(S.flatten(x), 2, S.fully_connected, 2), S.fully_connected, [2, 1]),
    "layer_norm": lambda S, x: S.softmax(S.layer_norm(x[:, 0])),
}


@scenario("1.15", "1.4", "0.12", **LAYERS)
def layer(tf, case):
    return observe(tf, case(tf.contrib.slim, tf.constant(numbers(*IMAGE))))


@scenario("1.4", "0.12")
def conv2d_of_a_sequence(tf):
    return observe(tf, tf.contrib.layers.conv2d(tf.constant(numbers(1, 4, 2)), 2, 2))


@scenario()
def later_layers(tf):
    L, x = tf.contrib.layers, tf.constant(numbers(*IMAGE))
    scaled = L.scale_gradient(x, 0.5)
    outputs = [L.instance_norm(x[:1]), L.group_norm(x[:1], 2), L.maxout(x[:1], 1), L.gdn(x[:1]), L.spatial_softmax(x)]
    return observe(tf, [outputs, tf.gradients(scaled, x)[0][0, 0], L.dropout(x[0], 0.6, seed=2)])


@scenario()
def recomputed_gradients(tf):
    x = tf.constant(numbers(2, 3))
    with tf.variable_scope("block", use_resource=True):
        y = tf.contrib.layers.recompute_grad(lambda x: tf.tanh(tf.layers.dense(x, 2)))(x)
    return observe(tf, tf.gradients(y, [x, *tf.trainable_variables()]))


@scenario("1.15", "0.12")
def initializers(tf):
    L = tf.contrib.layers
    made = [L.xavier_initializer(seed=1), L.xavier_initializer(False, seed=1), L.variance_scaling_initializer(seed=1)]
    return observe(tf, [initializer([2, 3]) for initializer in made])


@scenario()
def encoders(tf):
    L, ids = tf.contrib.layers, tf.constant([[2, 1, 2], [3, 0, 0]], tf.int64)
    unique = L.embed_sequence(ids, 4, 2, unique=True, scope="words")
    bags = [L.bow_encoder(ids, 4, 2, sparse) for sparse in (True, False)]
    return observe(tf, [unique, L.embed_sequence(ids, scope="words", reuse=True), bags])


@scenario()
def optimize_loss(tf):
    weights = tf.Variable(numbers(3))
    step = tf.contrib.layers.optimize_loss(
        tf.reduce_sum(weights**2), tf.contrib.framework.get_or_create_global_step(), 0.1, "Adam", clip_gradients=1.0
    )
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [
            [session.run(step) for _ in range(3)],
            session.run({variable.op.name: variable for variable in tf.global_variables()}),
        ]


@scenario()
def resnet(tf):
    nets = submodule(tf, "contrib.slim.nets")
    blocks = [nets.resnet_v1.resnet_v1_block("block", 1, 1, 2)]
    with tf.contrib.slim.arg_scope(nets.resnet_v1.resnet_arg_scope()):
        logits, ends = nets.resnet_v1.resnet_v1(
            tf.constant(numbers(*IMAGE)), blocks, 2, False, include_root_block=False
        )
    return [observe(tf, logits), sorted(ends)]


@scenario()
def trained_restored_and_evaluated(tf):
    S = tf.contrib.slim
    guess = S.fully_connected(tf.constant(numbers(4, 2)), 1, None, weights_initializer=tf.ones_initializer())
    S.losses.mean_squared_error(guess, tf.ones([4, 1]))
    step = S.learning.create_train_op(S.losses.get_total_loss(), tf.train.GradientDescentOptimizer(0.1))
    with tempfile.TemporaryDirectory() as folder:
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            session.run(step)
            path = tf.train.Saver().save(session, os.path.join(folder, "model"))
        with tf.Session() as session:
            S.assign_from_checkpoint_fn(path, S.get_model_variables())(session)
            restored = session.run(guess)
        values, updates = S.metrics.aggregate_metric_map({"mean": S.metrics.streaming_mean(guess)})
        scores = S.evaluation.evaluate_once("", path, folder, eval_op=updates, final_op=values, summary_op=None)
        return [restored, scores, tf.contrib.framework.list_variables(path)]


@scenario()
def training_loop(tf):
    step = tf.contrib.slim.learning.create_train_op(tf.Variable(2.0) ** 2, tf.train.GradientDescentOptimizer(0.1))
    return tf.contrib.slim.learning.train(step, None, number_of_steps=3)


@scenario()
def decoded_examples(tf):
    D = tf.contrib.slim.tfexample_decoder
    with tf.Session() as session:
        png = session.run(tf.image.encode_png(np.arange(12, dtype=np.uint8).reshape(2, 2, 3)))
    example = tf.train.Example()
    example.features.feature["image/encoded"].bytes_list.value.append(png)
    example.features.feature["image/format"].bytes_list.value.append(b"png")
    spec = {name: tf.FixedLenFeature([], tf.string) for name in example.features.feature}
    return observe(tf, D.TFExampleDecoder(spec, {"image": D.Image()}).decode(example.SerializeToString()))


@scenario("1.15", "0.12")
def losses(tf):
    L, guess, truth = tf.contrib.losses, tf.constant(numbers(2, 3)), tf.constant([[1.0, 0, 0], [0, 0, 1]])
    names = "absolute_difference mean_squared_error sigmoid_cross_entropy softmax_cross_entropy".split()
    return observe(tf, [[getattr(L, name)(guess, truth, 0.5) for name in names], L.get_total_loss()])


@scenario("0.12")
def early_loss_keywords(tf):
    return observe(tf, tf.contrib.losses.mean_squared_error(tf.ones([3]), targets=tf.constant(numbers(3)), weight=2.0))


@scenario("1.15", "0.12")
def confusion_by_keyword(tf):
    return observe(tf, tf.contrib.metrics.confusion_matrix(labels=[0, 1, 2], predictions=[1, 1, 0]))


@scenario()
def metrics(tf):
    M, guess, truth = tf.contrib.metrics, tf.constant(abs(numbers(6))), tf.constant([1.0, 0, 0, 1, 1, 0])
    names = "streaming_auc streaming_root_mean_squared_error f1_score".split()
    updates = [getattr(M, name)(predictions=guess, labels=truth)[1] for name in names]
    triplets = tf.contrib.losses.metric_learning.triplet_semihard_loss([0, 1, 0, 1], tf.constant(numbers(4, 2)))
    return observe(tf, [updates, triplets])


@scenario()
def framework(tf):
    F, x = tf.contrib.framework, tf.constant(numbers(2, 1))
    nested = F.py_func(lambda a, b: {"sum": a + b}, [x], {"b": 2 * x}, {"sum": tf.float32}, {"sum": [2, 1]})
    checked = [F.with_shape([2, 1], x), F.with_same_shape(x, -x), F.assert_scalar_int(3)]
    squeezed = F.remove_squeezable_dimensions(x, tf.ones([2]))
    outputs = [nested, checked, squeezed, F.reduce_sum_n([x, x * x]), F.sort(x, 0), F.zero_initializer(tf.Variable(x))]
    with tf.Session() as session:
        return [session.run(outputs), nested["sum"].shape.as_list(), F.nest.is_sequence([1])]
