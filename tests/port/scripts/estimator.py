"""An Estimator that is trained on a dataset."""

import numpy as np
import tensorflow as tf


def model_fn(features, labels, mode):
    loss = tf.reduce_mean((tf.layers.dense(features, 1) - labels) ** 2)
    train = tf.train.AdamOptimizer(0.1).minimize(loss, tf.train.get_global_step())
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train)


def input_fn():
    x = np.random.RandomState(0).rand(32, 3).astype(np.float32)
    return tf.data.Dataset.from_tensor_slices((x, x[:, :1])).repeat().batch(4)


tf.estimator.Estimator(model_fn, "checkpoints").train(input_fn, steps=6)
