"""`tf.keras.applications`. 1.15 took its networks from the package Keras-Applications, and so do we."""

import importlib
from typing import Any

from tf1compat.aliases import Function, Layer
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_NETWORKS = {
    "densenet": ("DenseNet121", "DenseNet169", "DenseNet201"),
    "inception_resnet_v2": ("InceptionResNetV2",),
    "inception_v3": ("InceptionV3",),
    "mobilenet": ("MobileNet",),
    "mobilenet_v2": ("MobileNetV2",),
    "nasnet": ("NASNetLarge", "NASNetMobile"),
    "resnet": ("ResNet50", "ResNet101", "ResNet152"),
    "resnet50": ("ResNet50",),
    "resnet_v2": ("ResNet50V2", "ResNet101V2", "ResNet152V2"),
    "vgg16": ("VGG16",),
    "vgg19": ("VGG19",),
    "xception": ("Xception",),
}


def from_package(network: Function, *args: Any, **kwargs: Any) -> Layer:
    """Build the network with Keras-Applications. In tf-keras's copy, some layers are missing or have other names."""
    family = network.__module__.rpartition(".")[2]
    original = getattr(importlib.import_module(f"keras_applications.{family}"), network.__name__)
    modules = {name: getattr(tf1.keras, name) for name in ("backend", "layers", "models", "utils")}
    return original(*args, **{**modules, **kwargs})


_PATHS = [path for family, networks in _NETWORKS.items() for name in networks for path in (name, f"{family}.{name}")]
register(NameTable(under="keras.applications", wrappers=dict.fromkeys(_PATHS, from_package)))
