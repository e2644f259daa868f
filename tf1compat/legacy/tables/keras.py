"""`tf.keras` and its private paths, from tf-keras."""

from tf1compat import changes
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_SOURCE = "tf_keras.src"
_SCHEDULES = f"{_SOURCE}.optimizers.schedules.learning_rate_schedule"
_SERIALIZATION = f"{_SOURCE}.saving.legacy.serialization"
_LAYER_MODULES = (
    *("advanced_activations", "convolutional_recurrent", "core", "cudnn_recurrent", "dense_attention"),
    *("embeddings", "local", "noise", "normalization", "pooling", "wrappers"),
)

# Modules below tensorflow.python.keras that tf-keras has under another name. TensorFlow still has most of them
# itself, but those are a frozen copy whose layers and optimizers do not mix with the ones in `tf.keras`.
_MOVED = {
    **{f"layers.{name}": ["tf.keras.layers"] for name in _LAYER_MODULES},
    "layers.convolutional": ["tf.keras.layers", f"{_SOURCE}.layers.convolutional.base_conv"],
    "layers.merge": ["tf.keras.layers", f"{_SOURCE}.layers.merging.base_merge"],
    "layers.recurrent": ["tf.keras.layers", f"{_SOURCE}.layers.rnn.dropout_rnn_cell_mixin"],
    "layers.recurrent_v2": [f"{_SOURCE}.layers.rnn.lstm", f"{_SOURCE}.layers.rnn.gru"],
    "engine": [f"{_SOURCE}.engine"],
    "engine.network": [f"{_SOURCE}.engine.functional"],
    "engine.saving": ["tf.keras.models", f"{_SOURCE}.saving.legacy.hdf5_format"],
    "optimizers": [f"{_SOURCE}.optimizers.optimizer_v1", f"{_SOURCE}.optimizers"],
    "optimizer_v2": [f"{_SOURCE}.optimizers.legacy"],
    "saving": [f"{_SOURCE}.saving.legacy"],
    "utils.generic_utils": ["tf.keras.utils", f"{_SOURCE}.utils.generic_utils"],
}
_PRIVATE_NAMES = {
    "engine.Layer": "tf.keras.layers.Layer",
    "engine.InputSpec": "tf.keras.layers.InputSpec",
    "engine.Input": "tf.keras.Input",
    "engine.InputLayer": "tf.keras.layers.InputLayer",
    "engine.base_layer.InputSpec": "tf.keras.layers.InputSpec",
    "engine.network.Network": "tf.keras.Model",
    "optimizer_v2.learning_rate_schedule": _SCHEDULES,
}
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

register(
    NameTable(
        on_first_use="tf1compat._tf.v2.keras:repair",
        modules={
            "keras": ["tf_keras.api._v1.keras"],
            "python.keras": ["tf.keras", _SOURCE],
            **{f"python.keras.{path}": sources for path, sources in _MOVED.items()},
        },
        names={
            "keras.experimental.LinearCosineDecay": f"{_SCHEDULES}:LinearCosineDecay",
            "keras.experimental.NoisyLinearCosineDecay": f"{_SCHEDULES}:NoisyLinearCosineDecay",
            "keras.experimental.PeepholeLSTMCell": ".layers.keras_extras:PeepholeLSTMCell",
            "keras.metrics.cosine_similarity": "tf.keras.metrics.cosine_proximity",
            "keras.models.save_model": f"{_SOURCE}.saving.legacy.save:save_model",
            "keras.regularizers.l1": ".layers.keras_extras:l1",
            "keras.regularizers.l2": ".layers.keras_extras:l2",
            "keras.utils.deserialize_keras_object": f"{_SERIALIZATION}:deserialize_keras_object",
            "keras.utils.serialize_keras_object": f"{_SERIALIZATION}:serialize_keras_object",
            **{f"python.keras.{path}": target for path, target in _PRIVATE_NAMES.items()},
            "contrib.keras.api.keras": "tf.keras",
        },
        wrappers={
            f"keras.applications.{path}": ".layers.keras_networks:from_package"
            for family, networks in _NETWORKS.items()
            for network in networks
            for path in (network, f"{family}.{network}")
        },
    ),
    NameTable(
        before=changes.KERAS_OPTIMIZERS_REWRITTEN,
        on_first_use="tf1compat._tf.v2.keras:repair",
        names={
            f"keras.optimizers.{name}": f"{_SOURCE}.optimizers.optimizer_v1:{name}"
            for name in ("Adadelta", "Adagrad", "Adam", "Adamax", "Nadam", "Optimizer", "RMSprop", "SGD")
        },
    ),
    NameTable(
        modules={"contrib.keras": ["tf.keras"]},
        wrappers={"enable_eager_execution": ".layers.eager:keeping_old_behaviour"},
    ),
    # Where Keras lived until 1.8.
    NameTable(
        names={"contrib.keras.python.keras": "tf.python.keras", "python.keras._impl.keras": "tf.python.keras"},
        on_tf1=True,
    ),
)
