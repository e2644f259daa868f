"""tf.layers with batch norm and dropout, weight decay, a decaying rate and momentum."""

import numpy as np
import tensorflow as tf

tf.set_random_seed(0)

images = tf.placeholder(tf.float32, [None, 8, 8, 3], name="images")
labels = tf.placeholder(tf.int64, [None], name="labels")
training = tf.placeholder_with_default(False, [], name="training")


def block(x, filters, name):
    with tf.variable_scope(name):
        x = tf.layers.conv2d(x, filters, 3, padding="same", kernel_regularizer=tf.contrib.layers.l2_regularizer(1e-3))
        x = tf.layers.batch_normalization(x, momentum=0.9, training=training)
        x = tf.nn.relu(x)
        return tf.layers.max_pooling2d(x, 2, 2)


net = block(images, 4, "block1")
net = block(net, 6, "block2")
net = tf.layers.flatten(net)
net = tf.layers.dense(net, 16, activation=tf.nn.relu, name="hidden")
net = tf.layers.batch_normalization(net, training=training, name="hidden_norm")
net = tf.layers.dropout(net, 0.3, training=training)
logits = tf.layers.dense(net, 3, name="logits")

loss = tf.losses.sparse_softmax_cross_entropy(labels, logits) + tf.losses.get_regularization_loss()
accuracy = tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, 1), labels), tf.float32))
tf.summary.scalar("loss", loss)
summaries = tf.summary.merge_all()

step = tf.train.get_or_create_global_step()
rate = tf.train.exponential_decay(0.1, step, 2, 0.5, staircase=True)
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    train_op = tf.train.MomentumOptimizer(rate, 0.9, use_nesterov=True).minimize(loss, global_step=step)

random = np.random.RandomState(0)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(1000):
        batch = {images: random.randn(16, 8, 8, 3), labels: random.randint(3, size=16), training: True}
        sess.run([train_op, loss, summaries], batch)
