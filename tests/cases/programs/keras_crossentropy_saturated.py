# oracle: 1.15
# Keras's cross entropies either clip probabilities or reach back to the logits; with saturated outputs the two
# are far apart.
import json

import numpy as np
import tensorflow as tf
from tensorflow.keras import backend as K
from tensorflow.keras import layers

x = np.float32([[30.0, -30.0], [-25.0, 40.0]])
y = np.float32([[0, 1], [1, 0]])
heads = {
    "dense": lambda kind: [layers.Dense(2, activation=kind, kernel_initializer="identity", input_shape=(2,))],
    "activation": lambda kind: [layers.Activation(kind, input_shape=(2,))],
    "lambda": lambda kind: [layers.Lambda(getattr(tf.nn, kind), input_shape=(2,))],
    "then_dropout": lambda kind: [layers.Activation(kind, input_shape=(2,)), layers.Dropout(0.1)],
    "then_flatten": lambda kind: [layers.Activation(kind, input_shape=(2,)), layers.Flatten()],
    "per_step": lambda kind: [layers.Reshape((1, 2), input_shape=(2,)), layers.Activation(kind)],
    "distributed": lambda kind: [
        layers.Reshape((1, 2), input_shape=(2,)),
        layers.TimeDistributed(layers.Activation(kind)),
    ],
    "per_pixel": lambda kind: [layers.Reshape((1, 1, 2), input_shape=(2,)), layers.Activation(kind)],
}
answer = {}
for name, head in sorted(heads.items()):
    for kind, loss in [("sigmoid", "binary_crossentropy"), ("softmax", "categorical_crossentropy")]:
        model = tf.keras.Sequential(head(kind))
        model.compile("sgd", loss)
        answer[name + " " + kind] = float(model.evaluate(x, y.reshape((2,) + model.output_shape[1:]), verbose=0))
sess = K.get_session()
answer["by hand"] = float(sess.run(K.mean(K.categorical_crossentropy(tf.constant(y), tf.identity(tf.nn.softmax(x))))))
print(json.dumps(answer))
