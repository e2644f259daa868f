"""A Wasserstein GAN with a gradient penalty: two optimizers, shared variables and a second derivative."""

import numpy as np
import tensorflow as tf
import tensorflow.contrib.slim as slim

tf.set_random_seed(0)


def generator(z):
    with tf.variable_scope("generator"):
        h = slim.fully_connected(z, 2 * 2 * 4, normalizer_fn=slim.batch_norm)
        h = tf.reshape(h, [-1, 2, 2, 4])
        h = slim.conv2d_transpose(h, 3, 3, stride=2, normalizer_fn=slim.batch_norm)
        return slim.conv2d(h, 1, 3, activation_fn=tf.tanh)


def critic(x):
    with tf.variable_scope("critic", reuse=tf.AUTO_REUSE):
        h = tf.nn.leaky_relu(tf.layers.conv2d(x, 4, 3, strides=2, padding="same", name="conv"))
        h = tf.layers.dense(slim.flatten(h), 8, tf.tanh, name="hidden")
        return tf.layers.dense(h, 1, name="score")


real = tf.placeholder(tf.float32, [None, 4, 4, 1])
z = tf.placeholder(tf.float32, [None, 5])
fake = generator(z)
real_score = critic(real)
fake_score = critic(fake)

share = tf.random_uniform([tf.shape(real)[0], 1, 1, 1])
mixed = share * real + (1 - share) * fake
slopes = tf.sqrt(tf.reduce_sum(tf.square(tf.gradients(critic(mixed), [mixed])[0]), [1, 2, 3]))
d_loss = tf.reduce_mean(fake_score) - tf.reduce_mean(real_score) + 10 * tf.reduce_mean((slopes - 1) ** 2)
g_loss = -tf.reduce_mean(fake_score)

d_train = tf.train.AdamOptimizer(1e-2, beta1=0.5).minimize(d_loss, var_list=tf.trainable_variables("critic"))
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    g_train = tf.train.AdamOptimizer(1e-2, beta1=0.5).minimize(g_loss, var_list=tf.trainable_variables("generator"))

random = np.random.RandomState(0)
sess = tf.InteractiveSession()
tf.global_variables_initializer().run()
for _ in range(1000):
    for _ in range(2):
        sess.run([d_train, d_loss], {real: random.rand(8, 4, 4, 1), z: random.randn(8, 5)})
    g_train.run({z: random.randn(8, 5)})
