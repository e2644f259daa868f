"""`tf.keras` and its private paths, from tf-keras.

The files here undo what changed between 1.15 and tf-keras. They build the ops that 1.15 built even where the values are
the same, since the seeds of random ops depend on how many there are. They are loaded when old code first uses Keras,
but for `old_ops.py`, which is loaded as soon as anyone imports tf-keras.
"""

import importlib
from typing import Any, Optional, Tuple

from tf1compat import changes
from tf1compat._tf.behaviour import is_tf1
from tf1compat._tf.swapping import add_condition, wraps_calls
from tf1compat.aliases import Function
from tf1compat.legacy.api.keras import applications  # noqa: F401
from tf1compat.legacy.registry import adapts, import_after, import_all, register
from tf1compat.name_tables import NameTable, moved, submodules
from tf1compat.signatures import OldSignature, earlier_order

_SOURCE = "tf_keras.src"
_SCHEDULES = f"{_SOURCE}.optimizers.schedules.learning_rate_schedule"
_SERIALIZATION = f"{_SOURCE}.saving.legacy.serialization"
_FIRST_OPTIMIZERS = f"{_SOURCE}.optimizers.optimizer_v1"
#: These files change nothing in tf-keras, so each is loaded when one of its names is used.
_ONLY_NAMES = "conv_recurrent hdf5_matrix replicas scikit_learn"
_DECONVOLUTIONS = """Deconv2D=Conv2DTranspose Deconv3D=Conv3DTranspose Deconvolution2D=Conv2DTranspose
    Deconvolution3D=Conv3DTranspose"""
#: The module of tf-keras that holds each base class of the layers.
_BASES = {
    "convolutional.SeparableConv": "convolutional.base_separable_conv",
    "convolutional_recurrent.DropoutRNNCellMixin": "rnn.dropout_rnn_cell_mixin",
    "dense_attention.BaseDenseAttention": "attention.base_dense_attention",
    "normalization.BatchNormalizationBase": "normalization.batch_normalization",
    **{f"pooling.Pooling{rank}D": f"pooling.base_pooling{rank}d" for rank in "123"},
    **{f"pooling.GlobalPooling{rank}D": f"pooling.base_global_pooling{rank}d" for rank in "123"},
}


def repair() -> None:
    """Load tf-keras, and put the behaviour of 1.15 in place. `tf.layers`, slim and estimators need it too."""
    importlib.import_module("tf_keras")
    import_all(__name__, without=_ONLY_NAMES.split())


def restore_order(*functions: Function, without: str = "", adding: Optional[Tuple[str, str]] = None) -> None:
    """Make functions take their positional arguments in the old order. The keywords are those of `earlier_order`."""
    for function in functions:
        wraps_calls(function, stacklevel=2)(OldSignature(earlier_order(function, without, adding)))


@adapts("enable_eager_execution")
def enable_eager_execution(original: Function, *args: Any, **kwargs: Any) -> None:
    """Keep the old behaviour on in eager code, since the program still expects the old Keras."""
    original(*args, **kwargs)
    add_condition(is_tf1)


import_after("tf_keras", ".old_ops")
register(
    NameTable(
        under="keras",
        on_first_use=".:repair",
        modules={"": ["tf_keras.api._v1.keras"]},
        names={
            **moved("experimental", _SCHEDULES, "LinearCosineDecay NoisyLinearCosineDecay"),
            "experimental.PeepholeLSTMCell": ".experimental:PeepholeLSTMCell",
            "utils.HDF5Matrix": ".hdf5_matrix:HDF5Matrix",
            "utils.multi_gpu_model": ".replicas:multi_gpu_model",
            **moved("wrappers.scikit_learn", ".scikit_learn", "BaseWrapper KerasClassifier KerasRegressor"),
            "metrics.cosine_similarity": "tf.keras.metrics.cosine_proximity",
            "models.save_model": f"{_SOURCE}.saving.legacy.save:save_model",
            **moved("regularizers", ".regularizers", "l1 l2"),
            **moved("utils", _SERIALIZATION, "deserialize_keras_object serialize_keras_object"),
        },
    ),
    NameTable(
        under="keras.optimizers",
        before=changes.KERAS_OPTIMIZERS_REWRITTEN,
        on_first_use=".:repair",
        names=moved("", _FIRST_OPTIMIZERS, "Adadelta Adagrad Adam Adamax Nadam Optimizer RMSprop SGD"),
    ),
    # TensorFlow still has most of these modules, but as a frozen copy whose layers do not mix with those of `tf.keras`.
    NameTable(
        under="python.keras",
        on_first_use=".:repair",
        modules={
            "": ["tf.keras", _SOURCE],
            **submodules("layers", "advanced_activations convolutional_recurrent core", "tf.keras.layers"),
            **submodules("layers", "dense_attention embeddings local noise normalization pooling", "tf.keras.layers"),
            **submodules("layers", "cudnn_recurrent wrappers", "tf.keras.layers"),
            "layers.convolutional": ["tf.keras.layers", f"{_SOURCE}.layers.convolutional.base_conv"],
            "layers.normalization_v2": [f"{_SOURCE}.layers.normalization.batch_normalization"],
            "layers.merge": ["tf.keras.layers", f"{_SOURCE}.layers.merging.base_merge"],
            "layers.recurrent": ["tf.keras.layers", f"{_SOURCE}.layers.rnn.dropout_rnn_cell_mixin"],
            "layers.recurrent_v2": [f"{_SOURCE}.layers.rnn.lstm", f"{_SOURCE}.layers.rnn.gru"],
            "engine": [f"{_SOURCE}.engine"],
            "engine.network": [f"{_SOURCE}.engine.functional"],
            "engine.saving": ["tf.keras.models", f"{_SOURCE}.saving.legacy.hdf5_format"],
            "optimizers": [_FIRST_OPTIMIZERS, f"{_SOURCE}.optimizers"],
            "optimizer_v2": [f"{_SOURCE}.optimizers.legacy"],
            "saving": [f"{_SOURCE}.saving.legacy"],
            "utils.generic_utils": ["tf.keras.utils", f"{_SOURCE}.utils.generic_utils"],
        },
        names={
            **moved("engine", "tf.keras.layers", "Layer InputSpec InputLayer"),
            "engine.Input": "tf.keras.Input",
            "engine.base_layer.InputSpec": "tf.keras.layers.InputSpec",
            "utils.io_utils.HDF5Matrix": "tf.keras.utils.HDF5Matrix",
            "utils.multi_gpu_utils.multi_gpu_model": "tf.keras.utils.multi_gpu_model",
            "engine.network.Network": "tf.keras.Model",
            **moved("models", "tf.keras.layers", "Input InputLayer Layer"),
            "models.CustomObjectScope": "tf.keras.utils.CustomObjectScope",
            "models.Network": "tf.keras.Model",
            **{f"layers.{path}": f"{_SOURCE}.layers.{home}:{path.partition('.')[2]}" for path, home in _BASES.items()},
            **moved("layers.convolutional", "tf.keras.layers", _DECONVOLUTIONS),
            **moved("layers.convolutional_recurrent", ".conv_recurrent", "ConvLSTM2DCell ConvRNN2D"),
            **moved("layers", "tf.keras.experimental", "PeepholeLSTMCell"),
            **moved("layers.recurrent", "tf.keras.experimental", "PeepholeLSTMCell"),
            "optimizer_v2.learning_rate_schedule": _SCHEDULES,
        },
    ),
    # Where Keras lived until 1.8.
    NameTable(names={"python.keras._impl.keras": "tf.python.keras"}, on_tf1=True),
)
