"""The layers of tf-keras, which `tf.layers` and slim stand on. This module is loaded when tf-keras is."""

import functools
import weakref
from typing import Any, Callable

import tf_keras

from tf1compat._tf import tf, v1
from tf1compat._tf.v2 import internals, old_keras
from tf1compat._tf.v2.rerouting import precedes, replaces, surrounds
from tf1compat.legacy.compositions import changes
from tf1compat.legacy.compositions.seeds import count_unbuilt, lose_count

_layers = tf_keras.layers
_convolutions: "weakref.WeakKeyDictionary[Any, Callable]" = weakref.WeakKeyDictionary()


def _channels_first(layer: Any) -> bool:
    return layer.data_format == "channels_first"


def _data_format(layer: Any) -> str:
    spatial = "DHW"[-layer.rank :]
    return f"NC{spatial}" if _channels_first(layer) else f"N{spatial}C"


@surrounds(_layers.Conv2D.build)
def build_convolution(stock: Callable, layer: Any, input_shape: Any) -> None:
    stock(layer, input_shape)
    # The kernel's shape was a constant too.
    count_unbuilt(0 if changes.CONVOLUTION_NAMED_CONV2D.happened else 1)
    shape = tf.TensorShape(input_shape)
    if layer.groups == 1 and shape.ndims == layer.rank + 2 and layer.padding != "causal":
        _convolutions[layer] = internals.Convolution(
            shape,
            layer.kernel.shape,
            layer.padding.upper(),
            layer.strides,
            layer.dilation_rate,
            None if changes.CONVOLUTION_NAMED_CONV2D.happened else "convolution",
            _data_format(layer),
        )


@replaces(_layers.Conv2D.convolution_op)
def convolve(layer: Any, inputs: Any, kernel: Any) -> Any:
    convolution: Any = _convolutions.get(layer)
    if convolution is None or not convolution.input_shape[1:].is_compatible_with(inputs.shape[1:]):
        return NotImplemented
    return convolution(inputs, kernel)


@replaces(_layers.Conv2DTranspose.call)
def convolve_transposed(layer: Any, inputs: Any) -> Any:
    """The size of the output is computed in the graph, even when it is known."""
    if layer.output_padding is not None or tuple(layer.dilation_rate) != (1, 1):
        return NotImplemented
    shape = v1.shape(inputs)
    batch, *sizes = (shape[axis] for axis in ((0, 2, 3) if _channels_first(layer) else (0, 1, 2)))
    for index, (window, stride) in enumerate(zip(layer.kernel_size, layer.strides)):
        sizes[index] *= stride
        if layer.padding == "valid":
            sizes[index] += max(window - stride, 0)
    output_shape = [batch, layer.filters, *sizes] if _channels_first(layer) else [batch, *sizes, layer.filters]
    output_shape = v1.stack(output_shape)
    if changes.TRANSPOSED_LAYER_THROUGH_BACKEND.happened:
        _ = output_shape[0]
    outputs = v1.nn.conv2d_transpose(
        inputs, layer.kernel, output_shape, list(layer.strides), layer.padding.upper(), _data_format(layer)
    )
    outputs.set_shape(layer.compute_output_shape(inputs.shape))
    if layer.use_bias:
        outputs = v1.nn.bias_add(outputs, layer.bias, _data_format(layer))
    return outputs if layer.activation is None else layer.activation(outputs)


@replaces(_layers.Flatten.call)
def flatten(layer: Any, inputs: Any) -> Any:
    if _channels_first(layer) or not inputs.shape.ndims:
        return NotImplemented
    known = inputs.shape.as_list()[0] if changes.FLATTEN_STATIC_BATCH.happened else None
    outputs = v1.reshape(inputs, (known or v1.shape(inputs)[0], -1))
    outputs.set_shape(layer.compute_output_shape(inputs.shape))
    return outputs


@surrounds(old_keras.BatchNormalization.__init__, before=changes.BATCH_NORM_FUSED)
def make_batch_normalization(stock: Callable, *args: Any, fused: Any = None, **kwargs: Any) -> None:
    lose_count("batch normalization")
    stock(*args, fused=bool(fused), **kwargs)


@surrounds(old_keras.BatchNormalization.call)
def batch_normalization(
    stock: Callable, layer: Any, inputs: Any, training: Any = None, *args: Any, **kwargs: Any
) -> Any:
    switched = tf.is_tensor(training)
    if layer.fused and not (switched or (training and layer.trainable)):
        # The momentum was made a constant even when nothing used it.
        count_unbuilt(1)
    elif layer.fused and not changes.BATCH_NORM_LAYER_CONDS.happened:
        count_unbuilt(1 if switched else -2)
    elif switched and not changes.BATCH_NORM_LAYER_CONDS.happened:
        lose_count("batch normalization with a tensor for `training`")
    return stock(layer, inputs, training, *args, **kwargs)


@surrounds(old_keras.Layer.__call__, before=changes.KERAS_AS_IN_1_15)
def call_layer(stock: Callable, layer: Any, *args: Any, **kwargs: Any) -> Any:
    if not isinstance(layer, old_keras.ScopedLayer):
        lose_count("tf.keras layers")
    return stock(layer, *args, **kwargs)


precedes(_layers.Embedding.call, functools.partial(count_unbuilt, 1))
precedes(old_keras.cells.RNNCell.__init__, functools.partial(lose_count, "RNN cells"), changes.CELLS_ARE_LAYERS)
for _cell in (old_keras.cells.GRUCell, old_keras.cells.LSTMCell):
    precedes(_cell.build, functools.partial(lose_count, _cell.__name__), changes.CELLS_BUILD_FIRST)
for _build in (_layers.Dense.build, _layers.Conv2D.build, _layers.Conv2DTranspose.build):
    precedes(_build, functools.partial(lose_count, "contrib's layers"), changes.SLIM_ON_LAYERS)
precedes(_layers.Flatten.call, functools.partial(lose_count, "flatten"), changes.FLATTEN_LAYER)
