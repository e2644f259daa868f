import tempfile

import numpy as np

from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario


def _sgd(tf):
    return tf.train.GradientDescentOptimizer(0.3)


def _halving(step):
    return 0.5


def _train(tf, step, steps=3):
    def run(sess):
        for _ in range(steps):
            sess.run(step)
        return sess.run({variable.op.name: variable for variable in tf.global_variables()})

    return run


def _loss(tf, resources=(False, True)):
    """Dense and sparse gradients of both kinds of variable, which change from step to step.

    The loss is linear because in TensorFlow 1.15 weight decay races with the gradient's reading of the weights.
    """
    step = tf.train.get_or_create_global_step()
    rows, slopes = tf.stack([0, 0, 1 + step % 2]), tf.sin(3 * numbers(3, 1) + 2 * tf.to_float(step))
    terms = []
    for resource in resources:
        dense, table = (
            tf.get_variable(f"{name}_{resource}", [3, 1], use_resource=resource) for name in ("dense", "table")
        )
        terms.append(tf.reduce_sum(slopes * (dense + tf.gather(table, rows))))
    return tf.add_n(terms)


@scenario(
    adam_w=lambda tf, opt: opt.AdamWOptimizer(0.1, 0.2),
    momentum_w=lambda tf, opt: opt.MomentumWOptimizer(0.1, 0.2, 0.5, use_nesterov=True),
    extended=lambda tf, opt: opt.extend_with_decoupled_weight_decay(tf.train.AdagradOptimizer)(0.1, learning_rate=0.2),
    nadam=lambda tf, opt: opt.NadamOptimizer(0.2),
    lazy_adam=lambda tf, opt: opt.LazyAdamOptimizer(0.2),
    adamax=lambda tf, opt: opt.AdaMaxOptimizer(0.2),
    lars=lambda tf, opt: opt.LARSOptimizer(0.2, weight_decay=0.1, eeta=0.5, skip_list=["dense_True"]),
    clipping=lambda tf, opt: opt.VariableClippingOptimizer(
        _sgd(tf), dict.fromkeys(tf.trainable_variables(), (1,)), 0.3
    ),
)
def optimizer(tf, make):
    loss = _loss(tf)
    return _train(tf, make(tf, tf.contrib.opt).minimize(loss, tf.train.get_global_step()))


@scenario(add="AddSignOptimizer", power="PowerSignOptimizer")
def sign_optimizer(tf, name):
    optimizer = getattr(tf.contrib.opt, name)(0.2, 2.0, sign_decay_fn=_halving)
    return _train(tf, optimizer.minimize(_loss(tf, [False]), tf.train.get_global_step()))


@scenario(apply_gradients=True, minimize=False)
def decay_of_some_variables(tf, in_two_calls):
    loss, optimizer = _loss(tf, [False]), tf.contrib.opt.AdamWOptimizer(0.1)
    some = {"decay_var_list": tf.trainable_variables()[:1]}
    if in_two_calls:
        return _train(tf, optimizer.apply_gradients(optimizer.compute_gradients(loss), **some))
    return _train(tf, optimizer.minimize(loss, **some))


@scenario()
def moving_average(tf):
    optimizer = tf.contrib.opt.MovingAverageOptimizer(_sgd(tf), 0.5)
    weights = tf.get_variable("weights", initializer=numbers(2), use_resource=True)
    train, saver = _train(tf, optimizer.minimize(tf.reduce_sum(weights**2))), optimizer.swapping_saver()

    def run(sess):
        trained = train(sess)
        with tempfile.TemporaryDirectory() as folder:
            return trained, tf.train.load_variable(
                saver.save(sess, f"{folder}/model", write_meta_graph=False), "weights"
            )

    return run


@scenario()
def loss_scaling(tf):
    scaling, factor = tf.contrib.mixed_precision, tf.placeholder(tf.float32, [])
    manager = scaling.ExponentialUpdateLossScaleManager(8.0, 2)
    weight = tf.get_variable("weight", [])
    step = scaling.LossScaleOptimizer(_sgd(tf), manager).minimize(factor * weight**2)

    def run(sess):
        for value in (1, 1, np.inf, 1, np.inf, 1, np.inf):
            sess.run(step, {factor: value})
            yield sess.run([weight, manager.get_loss_scale()])

    return lambda sess: list(run(sess))


@scenario(bounded="L-BFGS-B", constrained="SLSQP")
def scipy(tf, method):
    vector, scalar = tf.get_variable("vector", [2]), tf.get_variable("scalar", [])
    target = tf.placeholder(tf.float32, [2])
    loss = tf.reduce_sum((vector - target) ** 2) + (scalar - 2) ** 2
    limits = {"var_to_bounds": {vector: ([-5, -5], 1.5)}}
    if method == "SLSQP":
        limits = {"equalities": [vector[0] + scalar], "inequalities": [1 - vector[1]], "tol": 1e-9}
    optimizer = tf.contrib.opt.ScipyOptimizerInterface(loss, method=method, **limits)

    def run(sess):
        losses = []
        optimizer.minimize(sess, {target: [1, 3]}, [loss], loss_callback=losses.append)
        return losses[0], [np.round(value, 2) for value in sess.run([vector, scalar])]

    return run
