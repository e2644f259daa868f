"""An Estimator with feature columns, hooks, batch norm, metrics and train_and_evaluate."""

import tempfile

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave

FEATURES = {"size": wave(12, 2), "color": np.arange(12) % 3}
LABELS = np.arange(12) % 2


def network(features, params, training):
    net = tf.feature_column.input_layer(features, params["columns"])
    for units in params["hidden_units"]:
        net = tf.layers.dense(net, units=units, use_bias=False, kernel_initializer=fixed)
        net = tf.nn.relu(tf.layers.batch_normalization(net, momentum=0.5, training=training))
    return tf.layers.dense(net, 2, kernel_initializer=fixed)


def model_fn(features, labels, mode, params):
    logits = network(features, params, mode == tf.estimator.ModeKeys.TRAIN)
    predictions = {"classes": tf.argmax(input=logits, axis=1), "p": tf.nn.softmax(logits, name="softmax_tensor")}
    if mode == tf.estimator.ModeKeys.PREDICT:
        return tf.estimator.EstimatorSpec(mode=mode, predictions=predictions)
    loss = tf.losses.sparse_softmax_cross_entropy(labels=labels, logits=logits)
    accuracy = tf.metrics.accuracy(labels=labels, predictions=predictions["classes"], name="acc_op")
    tf.summary.scalar("accuracy", accuracy[1])
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        train_op = tf.train.MomentumOptimizer(0.2, 0.5).minimize(loss, global_step=tf.train.get_global_step())
    metrics = {"accuracy": accuracy, "recall": tf.metrics.recall(labels, predictions["classes"])}
    return tf.estimator.EstimatorSpec(mode=mode, loss=loss, train_op=train_op, eval_metric_ops=metrics)


def train_input_fn():
    dataset = tf.data.Dataset.from_tensor_slices((FEATURES, LABELS)).repeat().batch(4)
    features, labels = dataset.make_one_shot_iterator().get_next()
    return features, labels


def main(argv):
    color = tf.feature_column.categorical_column_with_identity("color", 3)
    columns = [tf.feature_column.numeric_column("size", [2]), tf.feature_column.indicator_column(color)]
    classifier = tf.estimator.Estimator(
        model_fn=model_fn,
        config=tf.estimator.RunConfig(model_dir=tempfile.mkdtemp(), save_summary_steps=2),
        params={"columns": columns, "hidden_units": [4, 3] if OTHER else [5]},
    )
    classifier.train(input_fn=train_input_fn, steps=3, hooks=[tf.train.LoggingTensorHook({"p": "softmax_tensor"}, 2)])
    eval_input_fn = tf.estimator.inputs.numpy_input_fn(x=FEATURES, y=LABELS, batch_size=5, shuffle=False)
    train_spec = tf.estimator.TrainSpec(train_input_fn, max_steps=5)
    scores, _ = tf.estimator.train_and_evaluate(classifier, train_spec, tf.estimator.EvalSpec(eval_input_fn))
    rows = [row["p"] for row in classifier.predict(input_fn=eval_input_fn)]
    show([scores[key] for key in ("loss", "accuracy", "recall", "global_step")], rows)


if __name__ == "__main__":
    tf.logging.set_verbosity(tf.logging.ERROR)
    tf.app.run(main)
