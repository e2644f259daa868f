"""The networks of `tf.keras.applications`. 1.15 took them from the package Keras-Applications, and so do we.

tf-keras has copies of its own, in which some layers are missing or have other names.
"""

import importlib
from typing import Callable

from tf1compat.legacy.namespace import tf1


def from_package(network: Callable, *args: object, **kwargs: object) -> object:
    """Call the function of Keras-Applications that tf-keras's `network` was copied from."""
    family = network.__module__.rpartition(".")[2]
    original = getattr(importlib.import_module(f"keras_applications.{family}"), network.__name__)
    modules = {name: getattr(tf1.keras, name) for name in ("backend", "layers", "models", "utils")}
    return original(*args, **{**modules, **kwargs})
