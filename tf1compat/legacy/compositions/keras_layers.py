"""The layers of tf-keras, which `tf.layers` and slim stand on. This module is loaded when tf-keras is."""

import functools
import weakref
from typing import Any, Callable, Optional

from tf_keras import layers

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import nn_ops
from tf1compat._tf.swapping import before_call, replaces, wraps_calls
from tf1compat._tf.v2 import old_keras
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as, lose_count

_convolutions: "weakref.WeakKeyDictionary[Any, Callable]" = weakref.WeakKeyDictionary()


def _channels_first(layer: Any) -> bool:
    return layer.data_format == "channels_first"


def _data_format(layer: Any) -> str:
    spatial = "DHW"[-layer.rank :]
    return f"NC{spatial}" if _channels_first(layer) else f"N{spatial}C"


@wraps_calls(layers.Conv2D.build)
def build_convolution(original: Callable, layer: Any, input_shape: Any) -> None:
    original(layer, input_shape)
    # The kernel's shape was a constant too.
    count_unbuilt(0 if changes.CONVOLUTION_NAMED_CONV2D.happened else 1)
    shape, causal = tf.TensorShape(input_shape), layer.padding == "causal"
    if layer.groups == 1 and shape.ndims == layer.rank + 2:
        if causal:
            batch, steps, channels = shape.as_list()
            padding = layer.dilation_rate[0] * (layer.kernel_size[0] - 1)
            shape = tf.TensorShape([batch, steps and steps + padding, channels])
        _convolutions[layer] = nn_ops.Convolution(
            shape,
            layer.kernel.shape,
            "VALID" if causal else layer.padding.upper(),
            layer.strides,
            layer.dilation_rate,
            None if changes.CONVOLUTION_NAMED_CONV2D.happened else "convolution",
            _data_format(layer),
        )


@replaces(layers.Conv2D.convolution_op)
def convolve(layer: Any, inputs: Any, kernel: Any) -> Any:
    convolution: Any = _convolutions.get(layer)
    if convolution is None or not convolution.input_shape[1:].is_compatible_with(inputs.shape[1:]):
        return NotImplemented
    return convolution(inputs, kernel)


@replaces(layers.Conv2DTranspose.call)
def convolve_transposed(layer: Any, inputs: Any) -> Any:
    """The size of the output is computed in the graph, even when it is known."""
    shape = v1.shape(inputs)
    batch, *sizes = (shape[axis] for axis in ((0, 2, 3) if _channels_first(layer) else (0, 1, 2)))
    extras = layer.output_padding or (None, None)
    sizes = [
        old_keras.transposed_length(size, window, layer.padding, extra, stride, dilation)
        for size, window, extra, stride, dilation in zip(
            sizes, layer.kernel_size, extras, layer.strides, layer.dilation_rate
        )
    ]
    shape = v1.stack([batch, layer.filters, *sizes] if _channels_first(layer) else [batch, *sizes, layer.filters])
    # Without a GPU, only the backend's function takes channels first: it transposes them.
    if changes.TRANSPOSED_LAYER_THROUGH_BACKEND.happened or tuple(layer.dilation_rate) != (1, 1):
        outputs = old_keras.backend.conv2d_transpose(
            inputs, layer.kernel, shape, layer.strides, layer.padding, layer.data_format, layer.dilation_rate
        )
    else:
        strides, padding = list(layer.strides), layer.padding.upper()
        outputs = v1.nn.conv2d_transpose(inputs, layer.kernel, shape, strides, padding, _data_format(layer))
    outputs.set_shape(layer.compute_output_shape(inputs.shape))
    if layer.use_bias:
        outputs = v1.nn.bias_add(outputs, layer.bias, _data_format(layer))
    return outputs if layer.activation is None else layer.activation(outputs)


@replaces(layers.Flatten.call)
def flatten(layer: Any, inputs: Any) -> Any:
    rank = inputs.shape.ndims
    if not rank:
        return NotImplemented
    if _channels_first(layer) and rank > 1:
        inputs = v1.transpose(inputs, [0, *range(2, rank), 1])
    known = inputs.shape.as_list()[0] if changes.FLATTEN_STATIC_BATCH.happened else None
    outputs = v1.reshape(inputs, (known or v1.shape(inputs)[0], -1))
    outputs.set_shape(layer.compute_output_shape(inputs.shape))
    return outputs


@wraps_calls(old_keras.BatchNormalization.__init__, before=changes.BATCH_NORM_FUSED)
def make_batch_normalization(original: Callable, *args: Any, fused: Any = None, **kwargs: Any) -> None:
    lose_count("batch normalization")
    original(*args, fused=bool(fused), **kwargs)


def _missing_parameters(layer: layers.BatchNormalization) -> int:
    """Count the constants that stand in for a fused layer's scale and offset."""
    return [layer.scale, layer.center].count(False) if layer.fused else 0


@wraps_calls(old_keras.BatchNormalization.build)
def build_batch_normalization(
    original: Callable, layer: layers.BatchNormalization, input_shape: tf.TensorShape
) -> None:
    """Count the stand-ins for missing parameters here. tf-keras makes them at each call instead."""
    original(layer, input_shape)
    count_unbuilt(_missing_parameters(layer))


@wraps_calls(old_keras.fused_batch_norm)
def fused_batch_normalization(
    original: Callable, layer: layers.BatchNormalization, inputs: tf.Tensor, mask: None, training: object
) -> tf.Tensor:
    count_unbuilt(-_missing_parameters(layer))
    known = old_keras.known_condition(training)
    if known is not None and not known:
        # The momentum was made a constant even when nothing used it.
        count_unbuilt(1)
    elif not changes.BATCH_NORM_LAYER_CONDS.happened:
        count_unbuilt(1 if known is None or not layer.trainable else -2)
    return original(layer, inputs, mask, training)


@wraps_calls(old_keras.BatchNormalization.call, before=changes.BATCH_NORM_LAYER_CONDS)
def batch_normalization(
    original: Callable, layer: Any, inputs: Any, training: Any = None, *args: Any, **kwargs: Any
) -> Any:
    if tf.is_tensor(training) and not layer.fused:
        lose_count("batch normalization with a tensor for `training`")
    return original(layer, inputs, training, *args, **kwargs)


@replaces(layers.TimeDistributed.compute_mask)
def mask_of_each_step(
    layer: layers.TimeDistributed, inputs: tf.Tensor, mask: Optional[tf.Tensor] = None
) -> Optional[tf.Tensor]:
    """Ask the inner layer for its mask, unless the batch size is known."""
    if not tf.is_tensor(inputs):
        return NotImplemented
    batch, steps, *_ = inputs.shape.as_list()
    if batch:
        return mask

    def reshape(tensor: tf.Tensor, prefix: tuple, first_kept_axis: int) -> tf.Tensor:
        return tf.reshape(tensor, old_keras.shape_with_prefix(layer, prefix, tensor, first_kept_axis))

    inner_mask = None if mask is None else reshape(mask, (-1,), 2)
    # The tensor that `call` had made was used again.
    with counted_as(0):
        inner_inputs = reshape(inputs, (-1,), 2)
    inner_mask = layer.layer.compute_mask(inner_inputs, inner_mask)
    if inner_mask is not None:
        return reshape(inner_mask, (-1, steps or tf.shape(inputs)[1]), 1)
    while mask is not None and mask.shape.ndims > 2:
        mask = tf.reduce_any(mask, -1)
    return mask


@wraps_calls(old_keras.Layer.__call__, before=changes.KERAS_AS_IN_1_15)
def call_layer(original: Callable, layer: Any, *args: Any, **kwargs: Any) -> Any:
    if not isinstance(layer, old_keras.ScopedLayer):
        lose_count("tf.keras layers")
    return original(layer, *args, **kwargs)


for _build in (layers.Dense.build, layers.Conv2D.build, layers.Conv2DTranspose.build):
    before_call(_build, functools.partial(lose_count, "contrib's layers"), changes.SLIM_ON_LAYERS)
before_call(layers.Flatten.call, functools.partial(lose_count, "flatten"), changes.FLATTEN_LAYER)
