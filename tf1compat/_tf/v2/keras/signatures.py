"""Methods, parameters and defaults that tf-keras dropped or moved."""

from typing import Any, Callable

from tf1compat._tf.private import require
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.signatures import OldSignature, earlier_order

_keras = require("tf.keras", "tf_keras.api._v1.keras")
_GraphLayer = require("tf.keras", "tf_keras.src.engine.base_layer_v1:Layer")
_layers, _losses, _metrics = _keras.layers, _keras.losses, _keras.metrics
_cells, _text = _keras.__internal__.legacy.rnn_cell, _keras.preprocessing.text

# Parameters that were put in ahead of older ones.
_INSERTED = {
    "groups": (_layers.Conv1D, _layers.Conv2D, _layers.Conv3D),
    "dilation_rate": (_layers.Conv3DTranspose, _layers.DepthwiseConv2D),
    "return_state": (_layers.ConvLSTM2D,),
    "axis": (_losses.BinaryCrossentropy, _losses.CategoricalCrossentropy),
    "ignore_class": (_losses.SparseCategoricalCrossentropy, _metrics.SparseCategoricalCrossentropy),
    "class_id": (_metrics.SensitivityAtSpecificity, _metrics.SpecificityAtSensitivity),
}
# Parameters that are now taken by keyword only, and the one that each of them came before.
_REMOVED = {
    _layers.LSTM: ("implementation", "return_sequences"),
    _layers.GRU: ("implementation", "return_sequences"),
    _layers.LSTMCell: ("implementation", "kwargs"),
    _layers.GRUCell: ("implementation", "reset_after"),
}
_DEFAULTS = {
    _losses.KLDivergence: {"name": "kullback_leibler_divergence"},
    _losses.LogCosh: {"name": "logcosh"},
    _keras.experimental.LinearModel: {"kernel_initializer": "glorot_uniform"},
}


for _name, _classes in _INSERTED.items():
    for _class in _classes:
        wraps_calls(_class.__init__)(OldSignature(earlier_order(_class.__init__, without=_name)))
for _class, _removed in _REMOVED.items():
    wraps_calls(_class.__init__)(OldSignature(earlier_order(_class.__init__, adding=_removed)))
for _function in (_keras.utils.plot_model, _keras.utils.model_to_dot):
    wraps_calls(_function)(OldSignature(earlier_order(_function, without="show_dtype")))
_flow = _keras.preprocessing.image.ImageDataGenerator.flow
wraps_calls(_flow)(OldSignature(earlier_order(_flow, without="ignore_class_split")))
for _class, _defaults in _DEFAULTS.items():
    wraps_calls(_class.__init__)(OldSignature(defaults=_defaults))
for _class in (_cells.BasicRNNCell, _cells.GRUCell, _cells.BasicLSTMCell, _cells.LSTMCell):
    wraps_calls(_class.__init__)(OldSignature(ignored="input_size"))


@wraps_calls(_text.one_hot)
@wraps_calls(_text.text_to_word_sequence)
def _text_by_keyword(original: Callable, text: str, *args: Any, **kwargs: Any) -> Any:
    return original(text, *args, **kwargs)


@wraps_calls(_keras.utils.GeneratorEnqueuer.__init__)
def _sequence_by_keyword(
    original: Callable, enqueuer: object, sequence: object, *args: object, **kwargs: object
) -> None:
    original(enqueuer, sequence, *args, **kwargs)


@wraps_calls(_GraphLayer.add_update)
@wraps_calls(_layers.Layer.add_update)
def _update_with_inputs(original: Callable, layer: object, updates: object, inputs: object = None) -> None:
    """Accept `inputs`. 1.15 did too, but worked out by itself what an update depends on."""
    original(layer, updates)


# tf-keras would take a name that ends in .keras as a call for its new format.
replaces(require("tf.keras", "tf_keras.src.saving.saving_api:save_model"))(
    require("tf.keras", "tf_keras.src.saving.legacy.save:save_model")
)


def _apply(layer: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    return layer(inputs, *args, **kwargs)


def _predict_proba(model: Any, x: Any, batch_size: int = 32, verbose: int = 0) -> Any:
    return model.predict(x, batch_size=batch_size, verbose=verbose)


def _predict_classes(model: Any, x: Any, batch_size: int = 32, verbose: int = 0) -> Any:
    scores = _predict_proba(model, x, batch_size, verbose)
    return scores.argmax(axis=-1) if scores.shape[-1] > 1 else (scores > 0.5).astype("int32")


# A layer made in graph mode has the first class as its base in place of the second.
_GraphLayer.apply = _layers.Layer.apply = _apply
_keras.Sequential.predict_proba, _keras.Sequential.predict_classes = _predict_proba, _predict_classes


@wraps_calls(require("tf.keras", "tf_keras.src.engine.compile_utils:MetricsContainer._get_metric_object"))
def _old_history_keys(original: Callable, container: Any, metric: Any, *tensors: Any) -> Any:
    """Eager training names a metric as it was spelled. 1.15 wrote "acc", and otherwise the function's name."""
    if isinstance(metric, str) and metric not in ("ce", "crossentropy"):
        metric = "acc" if metric in ("acc", "accuracy") else _metrics.get(metric)
    return original(container, metric, *tensors)
