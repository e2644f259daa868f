"""One function builds the training and the evaluation model into the dict of their inputs, with metrics."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave


def input_fn(count):
    dataset = tf.data.Dataset.from_tensor_slices((tf.constant(wave(count, 3)), tf.constant(np.arange(count) % 2)))
    iterator = dataset.batch(4).prefetch(1).make_initializable_iterator()
    features, labels = iterator.get_next()
    return {"features": features, "labels": labels, "iterator_init_op": iterator.initializer}


def build_model(is_training, inputs):
    out = inputs["features"]
    for i, size in enumerate([5, 4]):
        with tf.variable_scope("block_{}".format(i + 1)):
            out = tf.layers.dense(out, size, use_bias=False, kernel_initializer=fixed)
            if OTHER:
                out = tf.layers.batch_normalization(out, momentum=0.5, training=is_training)
            out = tf.nn.relu(out)
    return tf.layers.dense(out, 2, kernel_initializer=fixed)


def model_fn(mode, inputs, reuse=False):
    is_training = mode == "train"
    labels = inputs["labels"]
    with tf.variable_scope("model", reuse=reuse):
        logits = build_model(is_training, inputs)
    loss = tf.losses.sparse_softmax_cross_entropy(labels=labels, logits=logits)
    if is_training:
        optimizer = tf.train.AdamOptimizer(0.05)
        global_step = tf.train.get_or_create_global_step()
        if OTHER:
            with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
                train_op = optimizer.minimize(loss, global_step=global_step)
        else:
            train_op = optimizer.minimize(loss, global_step=global_step)
    with tf.variable_scope("metrics"):
        metrics = {"accuracy": tf.metrics.accuracy(labels, tf.argmax(logits, 1)), "loss": tf.metrics.mean(loss)}
    update_metrics_op = tf.group(*[op for _, op in metrics.values()])
    metrics_init_op = tf.variables_initializer(tf.get_collection(tf.GraphKeys.LOCAL_VARIABLES, scope="metrics"))
    tf.summary.scalar("loss", loss)
    model_spec = inputs
    model_spec["variable_init_op"] = tf.global_variables_initializer()
    model_spec["loss"] = loss
    model_spec["metrics_init_op"] = metrics_init_op
    model_spec["metrics"] = metrics
    model_spec["update_metrics"] = update_metrics_op
    model_spec["summary_op"] = tf.summary.merge_all()
    if is_training:
        model_spec["train_op"] = train_op
    return model_spec


def train_sess(sess, model_spec):
    loss = model_spec["loss"]
    train_op = model_spec["train_op"]
    update_metrics = model_spec["update_metrics"]
    sess.run(model_spec["iterator_init_op"])
    sess.run(model_spec["metrics_init_op"])
    for i in range(3):
        if i == 0:
            _, _, loss_val, _ = sess.run([train_op, update_metrics, loss, model_spec["summary_op"]])
        else:
            _, _, loss_val = sess.run([train_op, update_metrics, loss])
    values = sess.run({k: v[0] for k, v in model_spec["metrics"].items()})
    return loss_val, values["loss"], values["accuracy"]


def evaluate_sess(sess, model_spec):
    sess.run(model_spec["iterator_init_op"])
    sess.run(model_spec["metrics_init_op"])
    for _ in range(2):
        sess.run(model_spec["update_metrics"])
    metrics_values = {k: v[0] for k, v in model_spec["metrics"].items()}
    return sess.run(metrics_values)["loss"]


def train_and_evaluate(train_spec, eval_spec):
    saver = tf.train.Saver()
    with tf.Session() as sess:
        sess.run(train_spec["variable_init_op"])
        results = []
        for epoch in range(2):
            results += [*train_sess(sess, train_spec), evaluate_sess(sess, eval_spec)]
            saver.save(sess, "./weights", global_step=epoch)
    return results


if __name__ == "__main__":
    train_spec = model_fn("train", input_fn(12))
    eval_spec = model_fn("eval", input_fn(6), reuse=True)
    show(train_and_evaluate(train_spec, eval_spec))
