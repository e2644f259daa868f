"""tf.keras: a layer of the user's, the backend's functions, an LSTM, a loss of its own and callbacks."""

import numpy as np
import tensorflow as tf
from common import OTHER, show, wave
from tensorflow.keras import backend as K
from tensorflow.keras.layers import LSTM, Dense, Input, Lambda
from tensorflow.keras.models import Model


class Scale(tf.keras.layers.Layer):
    def build(self, input_shape):
        self.scale = self.add_weight("scale", shape=(int(input_shape[-1]),), initializer="ones")
        super(Scale, self).build(input_shape)

    def call(self, x):
        return x * K.exp(self.scale - 1)


def loss(y_true, y_pred):
    return K.mean(K.square(y_true - y_pred), axis=-1) + 0.1 * K.sum(K.abs(y_pred), axis=-1)


inputs = Input(shape=(4, 2))
hidden = Scale()(LSTM(3)(inputs))
hidden = Lambda(lambda t: K.concatenate([t, tf.log(1 + t * t)]))(hidden)
outputs = Dense(2, activation="softmax", kernel_regularizer=tf.keras.regularizers.l2(0.01))(hidden)
model = Model(inputs, outputs)
model.set_weights([wave(*weight.shape) for weight in model.get_weights()])
optimizer = tf.keras.optimizers.SGD(lr=0.3, momentum=0.9, decay=0.1) if OTHER else tf.keras.optimizers.Adam(lr=0.05)
model.compile(optimizer=optimizer, loss=loss, metrics=["accuracy"])
x, y = wave(8, 4, 2), np.eye(2)[np.arange(8) % 2]
history = model.fit(x, y, batch_size=4, epochs=3, shuffle=False, verbose=0)
model.save_weights("weights.h5")
model.load_weights("weights.h5")
show(history.history["loss"], history.history["acc"], model.evaluate(x, y, verbose=0), model.predict(x[:2]))
