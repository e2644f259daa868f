# oracle: 1.15
# The usual tf.keras training script: fit_generator, callbacks that watch "val_acc", and the best file reloaded
# to train on.
# The convolution has no bias: before a batch norm its gradient is rounding noise, which Adam would magnify.
import glob
import json

import numpy as np
import tensorflow as tf
from tensorflow.keras import callbacks, layers
from tensorflow.keras.preprocessing.image import ImageDataGenerator

np.random.seed(20)
tf.set_random_seed(20)
x = np.random.rand(40, 6, 6, 1).astype("f")
y = tf.keras.utils.to_categorical(x[:, :3].mean((1, 2, 3)) > x[:, 3:].mean((1, 2, 3)))
model = tf.keras.Sequential(
    [
        layers.Conv2D(3, 3, activation="relu", use_bias=False, kernel_initializer="he_normal", input_shape=(6, 6, 1)),
        layers.BatchNormalization(),
        layers.MaxPooling2D(),
        layers.Dropout(0.25),
        layers.Flatten(),
        layers.Dense(2, activation="softmax"),
    ]
)
model.compile(tf.keras.optimizers.Adam(lr=0.02, decay=1e-3), "categorical_crossentropy", metrics=["accuracy"])
flow = ImageDataGenerator(horizontal_flip=True, rotation_range=10).flow(
    x[:30], y[:30], batch_size=8, shuffle=False, seed=20
)
history = model.fit_generator(
    flow,
    steps_per_epoch=4,
    epochs=4,
    verbose=0,
    workers=0,
    shuffle=False,
    class_weight={0: 1.0, 1: 2.0},
    validation_data=(x[30:], y[30:]),
    callbacks=[
        callbacks.ModelCheckpoint(
            "best-{epoch:02d}-{val_acc:.2f}.hdf5", monitor="val_acc", save_best_only=True, period=1
        ),
        callbacks.ReduceLROnPlateau("val_acc", factor=0.5, patience=1, epsilon=1e-4),
        callbacks.CSVLogger("log.csv"),
    ],
).history
files = sorted(glob.glob("best-*"))
best = tf.keras.models.load_model(files[-1])
best.train_on_batch(x[:8], y[:8])
print(
    json.dumps(
        {
            "history": {k: list(map(float, v)) for k, v in history.items()},
            "files": files,
            "resumed": list(map(float, best.evaluate(x[30:], y[30:], verbose=0))),
        }
    )
)
