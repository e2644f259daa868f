"""TF1 programs for `speed.py`. Usage: workloads.py NAME...; prints one JSON object of measurements."""

import json
import resource
import sys
import time

import numpy as np
import tensorflow as tf

SECONDS = 1.5
random = np.random.RandomState(0)


def weights(*shape):
    return tf.Variable(random.randn(*shape).astype("float32") * 0.05)


def dense(x, units):
    return tf.matmul(x, weights(int(x.shape[-1]), units)) + weights(units)


def tiny():
    x, y = tf.placeholder(tf.float32, [None, 1]), tf.placeholder(tf.float32, [None, 1])
    loss = tf.reduce_mean(tf.square(x * weights(1) + weights(1) - y))
    feeds = {it: random.rand(16, 1).astype("float32") for it in (x, y)}
    return [tf.train.GradientDescentOptimizer(0.01).minimize(loss), loss], feeds


def classifier(network, *shape):
    x, labels = tf.placeholder(tf.float32, [None, *shape[1:]]), tf.placeholder(tf.int64, [None])
    loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=dense(network(x), 10)))
    feeds = {x: random.rand(*shape).astype("float32"), labels: random.randint(10, size=shape[0])}
    return [tf.train.AdamOptimizer(1e-4).minimize(loss), loss], feeds


def mlp():
    return classifier(lambda x: tf.nn.relu(dense(x, 128)), 64, 784)


def conv():
    def network(x):
        for channels in (32, 64):
            x = tf.nn.conv2d(x, weights(5, 5, int(x.shape[-1]), channels), [1, 1, 1, 1], "SAME")
            x = tf.nn.max_pool(tf.nn.relu(tf.nn.bias_add(x, weights(channels))), [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
        return tf.reshape(x, [-1, 7 * 7 * 64])

    return classifier(network, 64, 28, 28, 1)


def lstm():
    return classifier(lambda x: tf.nn.dynamic_rnn(tf.nn.rnn_cell.LSTMCell(64), x, dtype=tf.float32)[1].h, 32, 28, 28)


def started_session():
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return session


def steps_per_second(model):
    fetches, feeds = model()
    session = started_session()
    for _ in range(5):
        session.run(fetches, feeds)
    steps, start = 0, time.perf_counter()
    while time.perf_counter() < start + SECONDS:
        session.run(fetches, feeds)
        steps += 1
    return steps / (time.perf_counter() - start)


def first_run():
    """The clock time at which it returned; the caller knows when the process began."""
    tf.Session().run(tf.constant(1.0) * 2)
    return time.time()


def building():
    """Seconds to build a residual network of 100 blocks, with its training step."""

    def network(x):
        for block in range(100):
            with tf.variable_scope(f"block{block}"):
                hidden = tf.matmul(x, tf.get_variable("kernel", [32, 32]))
                mean, variance = tf.nn.moments(hidden, [0])
                hidden = tf.nn.batch_normalization(hidden, mean, variance, None, None, 1e-3)
                x = x + tf.nn.dropout(tf.nn.relu(hidden), keep_prob=0.9)
        return x

    start = time.perf_counter()
    classifier(network, 8, 32)
    return time.perf_counter() - start


def peak_mib():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def growth(step, count):
    """MiB by which peak memory grows from a tenth of the way to the end."""
    for index in range(count):
        if index == count // 10:
            early = peak_mib()
        step(index)
    return peak_mib() - early


def million_steps():
    fetches, feeds = tiny()
    session = started_session()
    return growth(lambda _: session.run(fetches, feeds), 10**6)


def fetch_lists():
    x = tf.placeholder(tf.float32, [])
    tensors = [x * float(factor) for factor in range(14)]
    session = tf.Session()
    return growth(lambda n: session.run([it for bit, it in enumerate(tensors) if n + 1 >> bit & 1], {x: 1}), 10**4)


if __name__ == "__main__":
    measured = {}
    for name in sys.argv[1:]:
        with tf.Graph().as_default():
            workload = globals()[name]
            measured[name] = steps_per_second(workload) if workload in (tiny, mlp, conv, lstm) else workload()
    print(json.dumps(measured))
