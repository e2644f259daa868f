"""Keras 2.2.4: train from given weights, save to HDF5, load, and differentiate as Grad-CAM does."""

import json

import keras
import numpy as np
from keras import backend, layers

random = np.random.RandomState(0)
series = random.randn(32, 6, 2)
model = keras.Sequential(
    [
        layers.Conv1D(4, 3, use_bias=False, input_shape=(6, 2)),
        layers.BatchNormalization(),
        layers.LSTM(4),
        layers.Dense(1),
    ]
)
model.set_weights([random.rand(*weights.shape) * 0.5 for weights in model.get_weights()])
# Keras 2.2.4 lets an update race with the rest of the step, unless it is the first layer's and needs no counter.
for layer in model.layers[1:]:
    layer.trainable = False
model.compile(keras.optimizers.SGD(lr=0.5), "mse")
losses = model.fit(series, series.mean((1, 2)), epochs=3, shuffle=False, verbose=0).history["loss"]
model.save("model.h5")
loaded = keras.models.load_model("model.h5")
slope_of = backend.function([loaded.input, backend.learning_phase()], backend.gradients(loaded.output, loaded.input))
(slope,) = slope_of([series, 1])
print(json.dumps([float(value) for value in (*losses, np.abs(slope).sum())]))
