"""What `tf.keras` had in TensorFlow 1 that Keras 3 lacks, or computes otherwise."""

import shutil
import tempfile

import keras
import tensorflow as tf


def hard_sigmoid(x):
    """Keras 3's has another slope."""
    return tf.clip_by_value(0.2 * x + 0.5, 0.0, 1.0)


def decaying(learning_rate, decay):
    """Return the schedule that the `decay` of an optimizer stood for."""
    return keras.optimizers.schedules.InverseTimeDecay(learning_rate, 1, decay) if decay else learning_rate


def save_weights(model, filepath, **_):
    """Write a model's weights under any name. Keras 3 insists on one that ends with .weights.h5."""
    model.save_weights(f"{filepath}.weights.h5")
    tf.io.gfile.rename(f"{filepath}.weights.h5", str(filepath), overwrite=True)


def load_weights(model, filepath, **options):
    """Read what `save_weights` wrote, or an HDF5 file of the old program."""
    import h5py

    with h5py.File(filepath, "r") as file:
        is_old = "layer_names" in file.attrs or "model_weights" in file
    if is_old:
        return model.load_weights(filepath, **options)
    with tempfile.TemporaryDirectory() as folder:
        return model.load_weights(shutil.copy(filepath, f"{folder}/model.weights.h5"))


def train_on_batch(model, *args, **kwargs):
    """Return the scores of this batch alone."""
    model.reset_metrics()
    return model.train_on_batch(*args, **kwargs)


def test_on_batch(model, *args, **kwargs):
    model.reset_metrics()
    return model.test_on_batch(*args, **kwargs)


def int_shape(x):
    return tuple(x.shape)


def concatenate(tensors, axis=-1):
    return keras.ops.concatenate(tensors, axis)


def get_value(x):
    return keras.ops.convert_to_numpy(x)


def set_value(x, value):
    x.assign(value)
