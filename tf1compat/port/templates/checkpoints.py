"""Loading weights into the model."""

import json
from pathlib import Path

import tensorflow as tf

HERE = Path(__file__).resolve().parent


def load_weights(model, path=HERE / "weights" / "model"):
    """Restores a TensorFlow 2 checkpoint; by default, the state of the old script before its first training step."""
    tf.train.Checkpoint(model=model).read(str(path)).assert_consumed()
    return model


def load_legacy_checkpoint(model, path):
    """Restores what the old script's `tf.train.Saver` wrote. `path` is a checkpoint's prefix, or its folder.

    Returns the names of the variables that it lacks, such as the optimizer's. A missing trainable one is an error.
    """
    reader = tf.train.load_checkpoint(str(path))
    old_names = json.loads((HERE / "legacy_names.json").read_text("utf-8"))
    pairs = [(variable, old_names[variable.name[:-2]]) for variable in model.variables]
    missing = [name for variable, name in pairs if variable.trainable and not reader.has_tensor(name)]
    if missing:
        raise ValueError(f"the checkpoint {path} lacks {', '.join(missing)}")
    for variable, name in pairs:
        if reader.has_tensor(name):
            variable.assign(reader.get_tensor(name))
    return [name for _, name in pairs if not reader.has_tensor(name)]
