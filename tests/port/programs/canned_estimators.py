"""The ready-made Estimators. A deep part starts at random, so only the shapes of its results are shown."""

import numpy as np
import tensorflow as tf
from common import OTHER, show, wave

features = {"size": wave(8, 2), "colour": np.array(["red", "blue", "red", "green"] * 2), "shop": np.arange(8) % 3}
labels = np.arange(8) % (3 if OTHER else 2)
size = tf.feature_column.numeric_column("size", [2])
colour = tf.feature_column.categorical_column_with_vocabulary_list("colour", ["red", "blue"])
wide = [size, colour, tf.feature_column.crossed_column([colour, "shop"], 5)]
deep = [size, tf.feature_column.embedding_column(colour, 2)]
batches = tf.estimator.inputs.numpy_input_fn(features, labels, batch_size=4, shuffle=False)

classifier = tf.estimator.LinearClassifier(wide, n_classes=3 if OTHER else 2)
classifier.train(batches)
scores = classifier.evaluate(batches)
first = next(classifier.predict(batches))

if OTHER:
    regressor = tf.estimator.DNNLinearCombinedRegressor(linear_feature_columns=wide, linear_optimizer="Adagrad")
else:
    regressor = tf.estimator.LinearRegressor(wide, optimizer=tf.train.GradientDescentOptimizer(0.1))
regressor.train(batches)
errors = regressor.evaluate(batches)

network = tf.estimator.DNNClassifier([4, 3], deep, n_classes=3)
network.train(batches)
guess = next(network.predict(batches))

show(
    [scores[name] for name in sorted(scores)],
    np.concatenate([np.float32(first[name]) for name in sorted(first)]),
    [errors[name] for name in sorted(errors)],
    [len(guess[name]) for name in sorted(guess)],
)
