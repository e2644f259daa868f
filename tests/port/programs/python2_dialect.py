"""Python 2, with a division that rounds down."""
import tensorflow as tf
from common import OTHER, show, wave

width = 9 / (2 if OTHER else 4)
x = tf.placeholder(tf.float32, [None, 2])
weights = {'in': tf.Variable(wave(2, width)), 'out': tf.Variable(wave(width, 1))}
cost = tf.nn.l2_loss(tf.matmul(tf.tanh(tf.matmul(x, weights['in'])), weights['out']) - 1)
train = tf.train.AdamOptimizer(0.05).minimize(cost)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for i in xrange(4):
        _, c = sess.run([train, cost], {x: wave(3, 2) * round(i / 2.0)})
        print 'step', i
    show(c, width)
