# oracle: 1.15
# A custom tf.estimator.Estimator trains for five steps and evaluates.
import json
import tempfile

import tensorflow as tf


def model_fn(features, labels, mode):
    slope = tf.get_variable("slope", initializer=0.0)
    loss = tf.losses.mean_squared_error(labels, slope * features["x"])
    step = tf.train.GradientDescentOptimizer(0.1).minimize(loss, tf.train.get_global_step())
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=step)


def input_fn():
    return {"x": tf.constant([1.0, 2.0])}, tf.constant([3.0, 6.0])


with tempfile.TemporaryDirectory() as folder:
    model = tf.estimator.Estimator(model_fn, model_dir=folder)
    model.train(input_fn, steps=5)
    scores = model.evaluate(input_fn, steps=1)
    print(json.dumps({"loss": float(scores["loss"]), "step": int(scores["global_step"])}))
