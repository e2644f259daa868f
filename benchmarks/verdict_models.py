"""verdict_models.py MODEL: trains an ordinary TF1 model for 200 steps, with no seed anywhere.

The variable FAULT, if set, names one of the faults in `verdicts.py`. Each model has a place for each of them.
"""

import os
import sys
import tempfile

import numpy as np
import tensorflow as tf

STEPS = 200
FAULT = os.environ.get("FAULT")
STDDEV = 0.11 if FAULT == "initializer" else 0.1
WHITE = 250.0 if FAULT == "input" else 255.0
slim = tf.contrib.slim


@tf.RegisterGradient("Halved")
def halved(op, grad):
    return grad * (0.505 if FAULT == "gradient" else 0.5)


def tapped(x):
    with tf.get_default_graph().gradient_override_map({} if FAULT == "override" else {"Identity": "Halved"}):
        return tf.identity(x)


def dense(x, units, activation=None, **options):
    initializer = tf.truncated_normal_initializer(stddev=STDDEV)
    return tf.layers.dense(x, units, activation, kernel_initializer=initializer, **options)


def minimize(optimizer, loss, **options):
    """Return a train op that also runs the update ops, among them a moving average of the loss."""
    tf.add_to_collection(tf.GraphKeys.UPDATE_OPS, tf.train.ExponentialMovingAverage(0.9).apply([loss]))
    updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS)
    tf.get_default_graph().clear_collection(tf.GraphKeys.UPDATE_OPS)
    train = optimizer.minimize(loss, **options)
    return tf.group(train, *(updates[1:] if FAULT == "update" else updates))


def digits(count, side=12):
    """Return images of bytes in which the label says which row is bright."""
    labels = np.random.randint(0, 10, count)
    images = np.random.randint(0, 160, (count, side, side, 1))
    images[np.arange(count), labels] += 90
    return images.astype(np.uint8), labels


def classified(logits, labels):
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    return loss, tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, 1), labels), tf.float32))


def started():
    session = tf.Session()
    session.run([tf.global_variables_initializer(), tf.local_variables_initializer()])
    return session


def train_classifier(network, optimizer):
    x, y = tf.placeholder(tf.float32, [None, 12, 12, 1]), tf.placeholder(tf.int64, [None])
    training = tf.placeholder_with_default(False, [])
    _, accuracy = classified(network(x, training), y)
    loss = tf.losses.get_total_loss()
    train = minimize(optimizer, loss, global_step=tf.train.get_or_create_global_step())
    session = started()
    for step in range(1, STEPS + 1):
        images, labels = digits(16)
        if step % 20:
            session.run([train, loss, accuracy], {x: images / WHITE, y: labels, training: True})
        else:
            print(session.run(accuracy, {x: images / WHITE, y: labels}))


def convolutions(x, training, channels=8):
    for _ in range(2):
        x = tf.layers.conv2d(x, channels, 3, padding="same")
        x = tf.layers.max_pooling2d(tf.nn.relu(tf.layers.batch_normalization(x, training=training)), 2, 2)
    return tapped(tf.layers.flatten(x))


def mlp():
    def network(x, training):
        x = tapped(dense(tf.layers.flatten(x), 64, tf.nn.relu))
        return dense(tf.layers.dropout(dense(x, 32, tf.nn.relu), 0.3, training=training), 10)

    train_classifier(network, tf.train.AdamOptimizer(1e-2))


def convnet():
    def network(x, training):
        return dense(tf.layers.dropout(convolutions(x, training), 0.2, training=training), 10)

    train_classifier(network, tf.train.AdamOptimizer(1e-2))


def wide_convnet():
    """Its variables are too large to be stored at each step."""

    def network(x, training):
        x = dense(convolutions(x, training, channels=32), 2048, tf.nn.relu)
        return dense(tf.layers.dropout(x, 0.4, training=training), 10)

    train_classifier(network, tf.train.AdamOptimizer(1e-3))


def residual():
    def network(x, training):
        normalized = {"normalizer_fn": slim.batch_norm, "normalizer_params": {"is_training": training, "scale": True}}
        with slim.arg_scope([slim.conv2d], weights_regularizer=slim.l2_regularizer(1e-3), **normalized):
            x = slim.conv2d(x, 8, 3)
            for _ in range(3):
                x = tf.nn.relu(x + slim.conv2d(slim.conv2d(x, 8, 3), 8, 3, activation_fn=None))
        return dense(tapped(tf.reduce_mean(x, [1, 2])), 10)

    rate = tf.train.piecewise_constant(tf.train.get_or_create_global_step(), [100], [0.1, 0.01])
    train_classifier(network, tf.train.MomentumOptimizer(rate, 0.9))


def bidirectional_gru():
    def network(x, training):
        keep = 1 - 0.3 * tf.cast(training, tf.float32)
        cells = [tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.GRUCell(12), keep, keep) for _ in range(2)]
        outputs, _ = tf.nn.bidirectional_dynamic_rnn(*cells, x[..., 0], dtype=tf.float32)
        return dense(dense(tapped(tf.reduce_max(tf.concat(outputs, 2), 1)), 32, tf.nn.relu), 10)

    train_classifier(network, tf.train.AdamOptimizer(1e-2))


def language_model():
    """A two-layer LSTM with dropout and a sparse embedding, whose state is fed from batch to batch."""
    words, weights = tf.placeholder(tf.int64, [8, 11]), tf.placeholder(tf.float32, [8, 10, 1])
    cells = [tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.LSTMCell(16), output_keep_prob=0.7) for _ in range(2)]
    cell = tf.nn.rnn_cell.MultiRNNCell(cells)
    first = cell.zero_state(8, tf.float32)
    embedded = tf.nn.embedding_lookup(tf.get_variable("embedding", [50, 16]), words[:, :-1]) * weights
    outputs, last = tf.nn.dynamic_rnn(cell, embedded, initial_state=first)
    loss = tf.losses.sparse_softmax_cross_entropy(words[:, 1:], dense(tf.nn.relu(tapped(outputs)), 50))
    train = minimize(tf.train.AdamOptimizer(1e-2), loss)
    session = started()
    state = session.run(first)
    for _ in range(STEPS):
        batch = np.cumsum(np.random.randint(1, 3, (8, 11)), 1) % 50
        feeds = {words: batch, weights: np.random.randint(200, 256, (8, 10, 1)) / WHITE, first: state}
        _, _, state = session.run([train, loss, last], feeds)


def adversaries(critic):
    real, noise = tf.placeholder(tf.float32, [8, 12, 12, 1]), tf.placeholder(tf.float32, [8, 16])
    with tf.variable_scope("generator"):
        x = tf.nn.relu(tf.layers.batch_normalization(tf.reshape(dense(noise, 288), [8, 6, 6, 8]), training=True))
        fake = tf.sigmoid(tf.layers.conv2d_transpose(tapped(x), 1, 4, 2, "same"))
    critic = tf.make_template("critic", critic)

    def feeds():
        return {real: digits(8)[0] / WHITE, noise: np.random.uniform(-1, 1, (8, 16))}

    return critic(real), critic(fake), feeds


def dcgan():
    """Its critic's batch norm updates in place, once for each batch."""

    def critic(x):
        x = tf.contrib.layers.batch_norm(tf.layers.conv2d(x, 8, 4, 2), 0.9, scale=True, updates_collections=None)
        return dense(tf.layers.flatten(tf.nn.leaky_relu(x)), 1)

    real, fake, feeds = adversaries(critic)
    losses = {"generator": tf.reduce_mean(tf.nn.softplus(-fake))}
    losses["critic"] = tf.reduce_mean(tf.nn.softplus(-real) + tf.nn.softplus(fake))
    trains = [
        [loss, minimize(tf.train.AdamOptimizer(2e-3, 0.5), loss, var_list=tf.trainable_variables(name))]
        for name, loss in losses.items()
    ]
    session = started()
    for step in range(STEPS):
        session.run(trains[step % 2], feeds())


def wasserstein_gan():
    """It clips the critic's weights in the run that trains them."""
    real, fake, feeds = adversaries(lambda x: dense(dense(tf.layers.flatten(x), 32, tf.nn.relu), 1))
    generate = minimize(tf.train.RMSPropOptimizer(1e-3), -tf.reduce_mean(fake), var_list=tf.trainable_variables("gen"))
    weights, distance = tf.trainable_variables("critic"), tf.reduce_mean(fake - real)
    criticize = minimize(tf.train.RMSPropOptimizer(1e-3), distance, var_list=weights)
    clip = [weight.assign(tf.clip_by_value(weight, -0.05, 0.05)) for weight in weights]
    session = started()
    for step in range(STEPS):
        session.run([criticize, distance, clip] if step % 3 else generate, feeds())


def dqn():
    """What it is fed depends on what it has computed."""
    state, action, goal = (tf.placeholder(*it) for it in [(tf.float32, [None, 4]), (tf.int32, [None]), (tf.float32,)])
    values = {}
    for name in ("online", "target"):
        with tf.variable_scope(name):
            values[name] = dense(tapped(dense(state, 32, tf.nn.relu)), 3)
    copy = list(map(tf.assign, tf.trainable_variables("target"), tf.trainable_variables("online")))
    loss = tf.losses.huber_loss(goal, tf.reduce_sum(values["online"] * tf.one_hot(action, 3), 1))
    train = minimize(tf.train.RMSPropOptimizer(1e-2), loss)
    session, pixels = started(), np.random.randint(0, 256, (16, 4))
    for step in range(STEPS // 3):
        actions = session.run(values["online"], {state: pixels / WHITE}).argmax(1)
        following = (pixels + actions[:, None] * np.random.randint(0, 40, (16, 4))) % 256
        goals = following[:, 0] / 255 + 0.9 * session.run(values["target"], {state: following / WHITE}).max(1)
        session.run([train, loss], {state: pixels / WHITE, action: actions, goal: goals})
        pixels = following
        if step % 10 == 0:
            session.run(copy)


def ddpg():
    """The actor, the critic and the target networks are all updated in one run."""
    state, following, reward = (tf.placeholder(tf.float32, [None, size]) for size in (4, 4, 1))

    def networks(x, scope):
        with tf.variable_scope(f"{scope}/actor"):
            action = dense(tapped(dense(x, 16, tf.nn.relu)), 2, tf.tanh)
        with tf.variable_scope(f"{scope}/critic"):
            return action, dense(dense(tf.concat([x, action], 1), 16, tf.nn.relu), 1)

    (action, value), (_, later) = networks(state, "online"), networks(following, "target")
    pairs = zip(tf.trainable_variables("target"), tf.trainable_variables("online"))
    follow = [target.assign(0.99 * target + 0.01 * online) for target, online in pairs]
    losses = {"actor": -tf.reduce_mean(value), "critic": tf.reduce_mean((reward + 0.9 * later - value) ** 2)}
    trains = [
        minimize(tf.train.AdamOptimizer(1e-2), loss, var_list=tf.trainable_variables(f"online/{name}"))
        for name, loss in losses.items()
    ]
    session = started()
    for _ in range(STEPS // 2):
        feeds = {state: np.random.randint(0, 256, (16, 4)) / WHITE, following: np.random.rand(16, 4)}
        feeds[reward] = session.run(action, feeds).sum(1, keepdims=True)
        session.run([trains, follow, losses], feeds)


def augmented(image, label):
    image = tf.image.random_flip_left_right(tf.cast(image, tf.float32) / WHITE)
    return tf.image.random_brightness(image, 0.1), label


def train_on_pipeline(images, labels):
    loss, accuracy = classified(dense(convolutions(images, True), 10), labels)
    train = minimize(tf.train.MomentumOptimizer(0.02, 0.9), loss, global_step=tf.train.get_or_create_global_step())
    with tf.train.MonitoredTrainingSession(hooks=[tf.train.StopAtStepHook(STEPS)]) as session:
        while not session.should_stop():
            session.run([train, loss, accuracy])


def queues():
    with tempfile.TemporaryDirectory() as folder:
        files = [os.path.join(folder, f"{index}.bin") for index in range(3)]
        for file in files:
            images, labels = digits(100)
            np.column_stack([labels.astype(np.uint8), images.reshape(100, -1)]).tofile(file)
        record = tf.decode_raw(tf.FixedLengthRecordReader(145).read(tf.train.string_input_producer(files))[1], tf.uint8)
        example = augmented(tf.reshape(record[1:], [12, 12, 1]), tf.cast(record[0], tf.int64))
        train_on_pipeline(*tf.train.shuffle_batch(example, 16, capacity=200, min_after_dequeue=50, num_threads=4))


def dataset():
    examples = tf.data.Dataset.from_tensor_slices(digits(500)).shuffle(200).repeat()
    batches = examples.map(augmented, num_parallel_calls=4).batch(16).prefetch(2)
    train_on_pipeline(*batches.make_one_shot_iterator().get_next())


def estimator():
    def model(features, labels, mode):
        training = mode == tf.estimator.ModeKeys.TRAIN
        logits = dense(tf.layers.dropout(convolutions(features, training), 0.2, training=training), 10)
        loss, _ = classified(logits, labels)
        train = training and minimize(tf.train.AdagradOptimizer(0.05), loss, global_step=tf.train.get_global_step())
        metrics = {"accuracy": tf.metrics.accuracy(labels, tf.argmax(logits, 1))}
        return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train or None, eval_metric_ops=metrics)

    images, labels = digits(160)
    data = (images / WHITE).astype(np.float32), labels
    with tempfile.TemporaryDirectory() as folder:
        classifier = tf.estimator.Estimator(model, folder)
        for _ in range(2):
            classifier.train(tf.estimator.inputs.numpy_input_fn(*data, 16, None, shuffle=True), steps=STEPS // 2 - 5)
            print(classifier.evaluate(tf.estimator.inputs.numpy_input_fn(*data, 40, shuffle=False)))


def keras():
    layers = tf.keras.layers
    norm = layers.BatchNormalization()
    head = layers.Dense(10, "softmax", kernel_initializer=tf.keras.initializers.RandomNormal(stddev=STDDEV))
    first = layers.Conv2D(8, 3, input_shape=(12, 12, 1))
    rest = [layers.ReLU(), layers.MaxPool2D(), layers.Flatten(), layers.Lambda(tapped), layers.Dropout(0.2), head]
    if FAULT == "update":
        norm.add_update = lambda *args, **kwargs: None
    model = tf.keras.Sequential([first, norm, *rest])
    model.compile("adam", "sparse_categorical_crossentropy", ["accuracy"])
    images, labels = digits(400)
    model.fit(images / WHITE, labels, 16, epochs=8, verbose=0, validation_split=0.2)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
