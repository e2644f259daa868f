"""Methods, parameters and defaults that tf-keras dropped or moved."""

import inspect
from typing import Any, Callable, Optional

from tf1compat._tf.private import require
from tf1compat._tf.v2.rerouting import replaces, surrounds

_keras = require("tf.keras", "tf_keras.api._v1.keras")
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
_DEFAULTS = {
    _losses.KLDivergence: {"name": "kullback_leibler_divergence"},
    _losses.LogCosh: {"name": "logcosh"},
    _keras.experimental.LinearModel: {"kernel_initializer": "glorot_uniform"},
}


def _restore(
    function: Callable, inserted: Optional[str] = None, ignored: Optional[str] = None, **defaults: Any
) -> None:
    old_order = [name for name in inspect.signature(function).parameters if name != inserted]

    @surrounds(function)
    def by_name(stock: Callable, *args: Any, **kwargs: Any) -> Any:
        kwargs.pop(ignored or "", None)
        positional = dict(zip(old_order, args))
        unsaid = {name: value for name, value in defaults.items() if name not in positional}
        return stock(**positional, **{**unsaid, **kwargs})


for _name, _classes in _INSERTED.items():
    for _class in _classes:
        _restore(_class.__init__, inserted=_name)
for _class, _defaults in _DEFAULTS.items():
    _restore(_class.__init__, **_defaults)
for _class in (_cells.BasicRNNCell, _cells.GRUCell, _cells.BasicLSTMCell, _cells.LSTMCell):
    _restore(_class.__init__, ignored="input_size")


@surrounds(_text.one_hot)
@surrounds(_text.text_to_word_sequence)
def _text_by_keyword(stock: Callable, text: str, *args: Any, **kwargs: Any) -> Any:
    return stock(text, *args, **kwargs)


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
require("tf.keras", "tf_keras.src.engine.base_layer_v1:Layer").apply = _layers.Layer.apply = _apply
_keras.Sequential.predict_proba, _keras.Sequential.predict_classes = _predict_proba, _predict_classes


@surrounds(require("tf.keras", "tf_keras.src.engine.compile_utils:MetricsContainer._get_metric_object"))
def _old_history_keys(stock: Callable, container: Any, metric: Any, *tensors: Any) -> Any:
    """Eager training names a metric as it was spelled. 1.15 wrote "acc", and otherwise the function's name."""
    if isinstance(metric, str) and metric not in ("ce", "crossentropy"):
        metric = "acc" if metric in ("acc", "accuracy") else _metrics.get(metric)
    return stock(container, metric, *tensors)
