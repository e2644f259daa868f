from tests.legacy.api.libraries.helpers import numbers, observe
from tests.oracles.suites import scenario

# The input's shape, and what is done to it with `tf.layers`.
CALLS = {
    "dense": ((2, 3), lambda L, x: L.dense(L.dense(x, 2), 2, use_bias=False)),
    "dense_3d": ((2, 2, 3), lambda L, x: L.Dense(2, name="head").apply(x)),
    "conv1d": ((1, 5, 2), lambda L, x: L.conv1d(x, 2, 2, dilation_rate=2, padding="same")),
    "conv2d": ((1, 4, 4, 2), lambda L, x: L.conv2d(x, 2, 3, 2, "same")),
    "conv3d": ((1, 2, 3, 3, 1), lambda L, x: L.conv3d(x, 1, 2)),
    "transposed": ((1, 2, 2, 2), lambda L, x: L.conv2d_transpose(x, 1, 3, 2, "same")),
    "separable": ((1, 3, 3, 2), lambda L, x: L.separable_conv2d(x, 2, 2, depth_multiplier=2)),
    "pooling": ((1, 5, 5, 1), lambda L, x: L.average_pooling2d(L.max_pooling2d(x, 2, 1), 3, 2, "same")),
    "flatten": ((2, 2, 2), lambda L, x: L.flatten(x)),
    "dropout": ((2, 4), lambda L, x: L.dropout(x, 0.4, seed=3, training=True)),
    "norm_2d": ((3, 2), lambda L, x: L.batch_normalization(x, momentum=0.5, training=True)),
    "norm_4d": ((2, 2, 1, 2), lambda L, x: L.batch_normalization(x, momentum=0.5, training=True)),
    "norm_5d": ((2, 1, 2, 1, 2), lambda L, x: L.batch_normalization(x, momentum=0.5, training=True)),
    "norm_inference": ((2, 2, 1, 2), lambda L, x: L.batch_normalization(x, scale=False)),
    "norm_frozen": ((3, 2), lambda L, x: L.batch_normalization(x, momentum=0.5, training=True, trainable=False)),
}


@scenario("1.15", "1.4", **CALLS)
def call(tf, case):
    shape, function = case
    tf.set_random_seed(1)
    return observe(tf, function(tf.layers, tf.constant(numbers(*shape))))


@scenario()
def renormalization(tf):
    return observe(tf, tf.layers.batch_normalization(tf.constant(numbers(3, 2)), training=True, renorm=True))


@scenario("1.15", "1.4")
def scopes_and_penalties(tf):
    x = tf.constant(numbers(2, 3))
    penalty = tf.contrib.layers.l2_regularizer(0.1)
    with tf.variable_scope("net"):
        first = tf.layers.dense(x, 2, kernel_regularizer=penalty, activity_regularizer=penalty)
    with tf.variable_scope("net", reuse=True):
        second = tf.layers.dense(2 * x, 2, kernel_regularizer=penalty)
    return observe(tf, [first, second])


@scenario()
def one_dropout_layer_twice(tf):
    layer = tf.layers.Dropout(0.5, seed=3)
    return observe(tf, [layer(tf.ones([8]), training=True) for _ in range(2)])


@scenario()
def own_layer(tf):
    class Scale(tf.layers.Layer):
        def build(self, shape):
            self.factor = self.add_variable("factor", [shape[-1].value])

        def call(self, inputs):
            return inputs * self.factor

    layer = Scale()
    return [observe(tf, layer.apply(tf.constant(numbers(2, 3)))), layer.scope_name, len(layer.get_losses_for(None))]
