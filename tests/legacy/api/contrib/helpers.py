"""What the scenarios share."""

import importlib

import numpy as np


def numbers(*shape, seed=0):
    """Return fixed float32 values between -1 and 1."""
    return np.random.RandomState(seed).uniform(-1, 1, shape).astype(np.float32)


def deep(tf, path, package="contrib"):
    """Import a module below a package of `tf`, since real TensorFlow hides such paths from attribute access."""
    root = "tensorflow" if hasattr(tf.contrib, "__file__") else "tf1compat.v1"
    return importlib.import_module(f"{root}.{package}.{path}")
