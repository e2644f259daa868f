"""A Keras model that is trained by `fit`, whose steps are callables of the session."""

import numpy as np
import tensorflow as tf

net = tf.keras.Sequential([tf.keras.layers.Dense(4, activation="tanh", input_shape=(3,)), tf.keras.layers.Dense(1)])
net.compile("sgd", "mse")
x = np.random.RandomState(0).rand(32, 3)
net.fit(x, x[:, :1], batch_size=4, verbose=0)
