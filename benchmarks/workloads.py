"""TF1 programs for `speed.py`. Usage: workloads.py NAME...; prints one JSON object of measurements."""

import importlib
import json
import resource
import sys
import time

import numpy as np
import tensorflow as tf

SECONDS, WARM_UP = 1.5, 5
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


def lstm(units):
    cell = tf.nn.rnn_cell.LSTMCell(units)
    return classifier(lambda x: tf.nn.dynamic_rnn(cell, x, dtype=tf.float32)[1].h, 32, 28, 28)


def resnet50():
    try:
        from tensorflow.contrib import slim
        from tensorflow.contrib.slim.nets import resnet_v1
    except ImportError:  # The recipe has no contrib, and tf-slim looks for the layers under another name.
        sys.modules["tf_keras.legacy_tf_layers"] = importlib.import_module("tf_keras.src.legacy_tf_layers")
        import tf_slim as slim
        from tf_slim.nets import resnet_v1

    def network(x):
        with slim.arg_scope(resnet_v1.resnet_arg_scope()):
            return tf.reshape(resnet_v1.resnet_v1_50(x)[0], [-1, 2048])

    fetches, feeds = classifier(network, 8, 64, 64, 3)
    return fetches + tf.get_collection(tf.GraphKeys.UPDATE_OPS), feeds


def bert(layers=2, width=128, heads=2, length=64):
    def normalized(x):
        mean, variance = tf.nn.moments(x, [1], keep_dims=True)
        return tf.nn.batch_normalization(x, mean, variance, weights(width), 1 + weights(width), 1e-12)

    def by_head(x):
        return tf.transpose(tf.reshape(dense(x, width), [-1, length, heads, width // heads]), [0, 2, 1, 3])

    def network(words):
        x = tf.gather(weights(1000, width), tf.cast(1000 * words, tf.int32)) + weights(length, width)
        x = tf.reshape(x, [-1, width])
        for _ in range(layers):
            scores = tf.nn.softmax(tf.matmul(by_head(x), by_head(x), transpose_b=True) / (width // heads) ** 0.5)
            mixed = tf.transpose(tf.matmul(tf.nn.dropout(scores, keep_prob=0.9), by_head(x)), [0, 2, 1, 3])
            x = normalized(x + dense(tf.reshape(mixed, [-1, width]), width))
            inner = dense(x, 4 * width)
            x = normalized(x + dense(inner * 0.5 * (1 + tf.erf(inner / 2**0.5)), width))
        return tf.reshape(x, [-1, length, width])[:, 0]

    return classifier(network, 16, length)


def agent():
    """One action for one observation."""
    observation = tf.placeholder(tf.float32, [None, 8])
    logits = dense(tf.tanh(dense(tf.tanh(dense(observation, 64)), 64)), 4)
    return tf.multinomial(logits, 1), {observation: random.rand(1, 8)}


def estimator():
    """Steps per second of an MLP on `tf.data`, inside the Estimator's own loop."""
    times = []

    class Timer(tf.train.SessionRunHook):
        def after_run(self, context, values):
            times.append(time.perf_counter())
            if len(times) > WARM_UP and times[-1] > times[WARM_UP] + SECONDS:
                context.request_stop()

    def examples():
        arrays = random.rand(1024, 100).astype("float32"), random.randint(10, size=1024)
        return tf.data.Dataset.from_tensor_slices(arrays).shuffle(1024).repeat().batch(64).prefetch(1)

    def model(features, labels, mode):
        loss = tf.losses.sparse_softmax_cross_entropy(labels, dense(tf.nn.relu(dense(features, 128)), 10))
        step = tf.train.AdamOptimizer().minimize(loss, tf.train.get_global_step())
        return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=step)

    if not hasattr(tf, "estimator"):  # The recipe has none since TensorFlow 2.16.
        return None
    tf.estimator.Estimator(model, "estimator").train(examples, [Timer()])
    return (len(times) - 1 - WARM_UP) / (times[-1] - times[WARM_UP])


def started_session():
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return session


def steps_per_second(model):
    fetches, feeds = model()
    session = started_session()
    for _ in range(WARM_UP):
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


STEPS = {"tiny": tiny, "mlp": mlp, "conv": conv, "lstm64": lambda: lstm(64), "lstm256": lambda: lstm(256)}
STEPS.update(resnet50=resnet50, bert=bert, agent=agent)

if __name__ == "__main__":
    measured = {}
    for name in sys.argv[1:]:
        with tf.Graph().as_default():
            measured[name] = steps_per_second(STEPS[name]) if name in STEPS else globals()[name]()
    print(json.dumps(measured))
