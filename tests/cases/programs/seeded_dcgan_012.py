# oracle: 0.12, no flags
# A seeded GAN with contrib's batch norm.
import json

import numpy as np
import tensorflow as tf

tf.set_random_seed(2)
rng = np.random.RandomState(2)


def bn(x, name):
    return tf.contrib.layers.batch_norm(x, decay=0.9, updates_collections=None, epsilon=1e-5, scale=True, scope=name)


def lin(x, n, name):
    with tf.variable_scope(name):
        return tf.matmul(
            x,
            tf.get_variable(
                "Matrix", [x.get_shape().as_list()[1], n], tf.float32, tf.random_normal_initializer(stddev=0.2)
            ),
        ) + tf.get_variable("bias", [n], initializer=tf.constant_initializer(0.0))


def D(im, reuse=False):
    with tf.variable_scope("d", reuse=reuse):
        h = bn(
            tf.nn.conv2d(
                im,
                tf.get_variable("w", [3, 3, 1, 2], initializer=tf.truncated_normal_initializer(stddev=0.2)),
                [1, 2, 2, 1],
                "SAME",
            ),
            "bn",
        )
        return lin(tf.reshape(tf.maximum(h, 0.2 * h), [4, -1]), 1, "out")


z = tf.placeholder(tf.float32, [4, 3])
real = tf.placeholder(tf.float32, [4, 4, 4, 1])
with tf.variable_scope("g"):
    h = tf.nn.relu(bn(tf.reshape(lin(z, 8, "h0"), [-1, 2, 2, 2]), "bn"))
    fake = tf.tanh(
        tf.nn.conv2d_transpose(
            h,
            tf.get_variable("w", [3, 3, 1, 2], initializer=tf.random_normal_initializer(stddev=0.2)),
            [4, 4, 4, 1],
            [1, 2, 2, 1],
        )
    )
a, b = D(real), D(fake, True)
ce = tf.nn.sigmoid_cross_entropy_with_logits
dl = tf.reduce_mean(ce(a, tf.ones_like(a))) + tf.reduce_mean(ce(b, tf.zeros_like(b)))
gl = tf.reduce_mean(ce(b, tf.ones_like(b)))
tf.scalar_summary("d", dl)
tf.histogram_summary("z", z)
ops = [
    tf.train.AdamOptimizer(0.01, beta1=0.5).minimize(
        loss, var_list=[v for v in tf.trainable_variables() if v.name[0] == k]
    )
    for loss, k in ((dl, "d"), (gl, "g"))
]
with tf.Session() as s:
    tf.initialize_all_variables().run()
    f = {z: rng.uniform(-1, 1, (4, 3)), real: rng.rand(4, 4, 4, 1)}
    for op in ops * 2:
        s.run(op, f)
    print(json.dumps([round(float(v), 3) for v in s.run([dl, gl], f)]))
