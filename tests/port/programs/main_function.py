"""Helper functions that return placeholders, logits and ops, and an evaluation that is handed them."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave


def placeholder_inputs(batch_size):
    images_placeholder = tf.placeholder(tf.float32, shape=(batch_size, 4))
    labels_placeholder = tf.placeholder(tf.int32, shape=(batch_size))
    return images_placeholder, labels_placeholder


def fill_feed_dict(step, images_pl, labels_pl):
    return {images_pl: wave(5, 4) * (step + 1), labels_pl: np.arange(5) % 3}


def inference(images, units):
    regularizer = tf.contrib.layers.l2_regularizer(0.05)
    with tf.name_scope("hidden1"):
        weights = tf.Variable(wave(4, units), name="weights")
        biases = tf.Variable(tf.zeros([units]), name="biases")
        hidden = tf.nn.relu(tf.matmul(images, weights) + biases)
    return tf.layers.dense(hidden, 3, kernel_initializer=fixed, kernel_regularizer=regularizer)


def loss(logits, labels):
    labels = tf.to_int64(labels)
    penalties = tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES)
    return tf.losses.sparse_softmax_cross_entropy(labels=labels, logits=logits) + sum(penalties)


def training(loss, learning_rate):
    tf.summary.scalar("loss", loss)
    optimizer = tf.train.GradientDescentOptimizer(learning_rate)
    global_step = tf.Variable(0, name="global_step", trainable=False)
    train_op = optimizer.minimize(loss, global_step=global_step)
    return train_op


def evaluation(logits, labels):
    return tf.reduce_sum(tf.cast(tf.nn.in_top_k(logits, labels, 1), tf.int32))


def do_eval(sess, eval_correct, images_placeholder, labels_placeholder):
    true_count = 0
    for step in range(2):
        feed_dict = fill_feed_dict(step, images_placeholder, labels_placeholder)
        true_count += sess.run(eval_correct, feed_dict=feed_dict)
    return true_count


def run_training():
    with tf.Graph().as_default():
        images_placeholder, labels_placeholder = placeholder_inputs(5)
        logits = inference(images_placeholder, 6 if OTHER else 3)
        total = loss(logits, labels_placeholder)
        train_op = training(total, 0.3)
        eval_correct = evaluation(logits, labels_placeholder)
        summary = tf.summary.merge_all()
        init = tf.global_variables_initializer()
        saver = tf.train.Saver()
        sess = tf.Session()
        summary_writer = tf.summary.FileWriter("logs", sess.graph)
        sess.run(init)
        results = []
        for step in range(4):
            feed_dict = fill_feed_dict(step, images_placeholder, labels_placeholder)
            _, loss_value = sess.run([train_op, total], feed_dict=feed_dict)
            if step % 2:
                summary_writer.add_summary(sess.run(summary, feed_dict=feed_dict), step)
                summary_writer.flush()
                saver.save(sess, "logs/model.ckpt", global_step=step)
                results.append([loss_value, do_eval(sess, eval_correct, images_placeholder, labels_placeholder)])
        show(results, sum(np.prod(v.get_shape().as_list()) for v in tf.trainable_variables()))


run_training()
