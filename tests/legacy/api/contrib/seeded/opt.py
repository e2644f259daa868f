from tests.oracles.suites import scenario


def _sgd(tf):
    return tf.train.GradientDescentOptimizer(0.3)


def _loss(tf, resources=(False, True)):
    """A loss with dense and sparse gradients. It is linear, since weight decay raced with the gradient."""
    terms = []
    for resource in resources:
        dense = tf.get_variable(f"dense_{resource}", [3, 2], use_resource=resource)
        table = tf.get_variable(f"table_{resource}", [3, 2], use_resource=resource)
        terms.append(tf.reduce_sum(dense + tf.gather(table, [0, 0, 2])))
    return tf.add_n(terms)


@scenario(
    adam_w=lambda tf, opt: opt.AdamWOptimizer(0.1, 0.2),
    nadam=lambda tf, opt: opt.NadamOptimizer(0.2),
    lazy_adam=lambda tf, opt: opt.LazyAdamOptimizer(0.2),
    adamax=lambda tf, opt: opt.AdaMaxOptimizer(0.2),
    lars=lambda tf, opt: opt.LARSOptimizer(0.2, skip_list=["dense_True"]),
    clipping=lambda tf, opt: opt.VariableClippingOptimizer(
        _sgd(tf), dict.fromkeys(tf.trainable_variables(), (1,)), 0.3
    ),
    moving_average=lambda tf, opt: opt.MovingAverageOptimizer(_sgd(tf), 0.5),
)
def optimizer(tf, given, make):
    loss = _loss(tf)
    return make(tf, tf.contrib.opt).minimize(loss, tf.train.get_or_create_global_step())


@scenario(add=("AddSignOptimizer", None), power=("PowerSignOptimizer", lambda step: 0.5))
def sign_optimizer(tf, given, variant):
    name, decay = variant
    return getattr(tf.contrib.opt, name)(0.2, 2.0, sign_decay_fn=decay).minimize(_loss(tf, [False]))


@scenario()
def decay_of_some_variables(tf, given):
    optimizer = tf.contrib.opt.AdamWOptimizer(0.1)
    gradients = optimizer.compute_gradients(_loss(tf))
    return optimizer.apply_gradients(gradients, decay_var_list=tf.trainable_variables()[:1])


@scenario()
def swapping_saver(tf, given):
    optimizer = tf.contrib.opt.MovingAverageOptimizer(_sgd(tf), 0.5, sequential_update=False)
    return optimizer.minimize(_loss(tf, [False])), optimizer.swapping_saver()


@scenario(
    fixed=lambda scaling: scaling.FixedLossScaleManager(8),
    exponential=lambda scaling: scaling.ExponentialUpdateLossScaleManager(8.0, 2),
)
def loss_scaling(tf, given, make):
    scaling = tf.contrib.mixed_precision
    return scaling.LossScaleOptimizer(tf.train.AdamOptimizer(), make(scaling)).minimize(_loss(tf, [False]))


@scenario(all=slice(None), one=slice(1))
def scipy(tf, given, chosen):
    loss, unused = _loss(tf, [False]), tf.get_variable("unused", [2])
    tf.contrib.opt.ScipyOptimizerInterface(loss, tf.trainable_variables()[chosen], [unused[0]])
