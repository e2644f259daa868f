"""The ops of the layers that `tf.layers`, `tf.keras` and slim share: dense, convolution, flatten, batch norm."""

import weakref
from typing import Any, Optional

from tf_keras import backend, layers

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import nn_ops
from tf1compat._tf.swapping import before_call, replaces, wraps_calls
from tf1compat._tf.v2.keras_ops import BatchNormalizationBase, constant_value, deconv_output_length, fused_batch_norm
from tf1compat.aliases import Function, Layer, Shape, Tensor, TensorShape, Variable
from tf1compat.legacy.seeds.op_counts import count_unbuilt, lose_count, unknown_op_count

_convolutions: "weakref.WeakKeyDictionary[Layer, Any]" = weakref.WeakKeyDictionary()

for _layer in (layers.Dense, layers.Conv2D, layers.Conv2DTranspose):
    unknown_op_count(_layer.build, before=changes.SLIM_ON_LAYERS, cause="contrib's layers")
unknown_op_count(layers.Flatten.call, before=changes.FLATTEN_LAYER, cause="flatten")


def _channels_first(layer: Layer) -> bool:
    return layer.data_format == "channels_first"


def _data_format(layer: Layer) -> str:
    spatial = "DHW"[-layer.rank :]
    return f"NC{spatial}" if _channels_first(layer) else f"N{spatial}C"


@wraps_calls(layers.Conv2D.build)
def build_convolution(original: Function, layer: Layer, input_shape: Shape) -> None:
    """Prepare the convolution when the layer is built, where tf-keras does so at each call."""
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
def convolve(layer: Layer, inputs: Tensor, kernel: Variable) -> Tensor:
    """Use the convolution that was prepared when the layer was built."""
    convolution = _convolutions.get(layer)
    if convolution is None or not convolution.input_shape[1:].is_compatible_with(inputs.shape[1:]):
        return NotImplemented
    return convolution(inputs, kernel)


@replaces(layers.Conv2DTranspose.call)
def convolve_transposed(layer: Layer, inputs: Tensor) -> Tensor:
    """Compute the size of the output in the graph, even when it is known."""
    shape = v1.shape(inputs)
    batch, *sizes = (shape[axis] for axis in ((0, 2, 3) if _channels_first(layer) else (0, 1, 2)))
    extras = layer.output_padding or (None, None)
    per_axis = zip(sizes, layer.kernel_size, extras, layer.strides, layer.dilation_rate)
    sizes = [deconv_output_length(size, window, layer.padding, *spacing) for size, window, *spacing in per_axis]
    shape = v1.stack([batch, layer.filters, *sizes] if _channels_first(layer) else [batch, *sizes, layer.filters])
    # Without a GPU, only the backend's function takes channels first: it transposes them.
    if changes.TRANSPOSED_LAYER_THROUGH_BACKEND.happened or tuple(layer.dilation_rate) != (1, 1):
        outputs = backend.conv2d_transpose(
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
def flatten(layer: Layer, inputs: Tensor) -> Tensor:
    """Reshape to the batch size and -1, where tf-keras computes the width."""
    rank = inputs.shape.ndims
    if not rank:
        return NotImplemented
    if _channels_first(layer) and rank > 1:
        inputs = v1.transpose(inputs, [0, *range(2, rank), 1])
    known = inputs.shape.as_list()[0] if changes.FLATTEN_STATIC_BATCH.happened else None
    outputs = v1.reshape(inputs, (known or v1.shape(inputs)[0], -1))
    outputs.set_shape(layer.compute_output_shape(inputs.shape))
    return outputs


@wraps_calls(BatchNormalizationBase.__init__, before=changes.BATCH_NORM_FUSED)
def unfused_by_default(original: Function, *args: Any, fused: Optional[bool] = None, **kwargs: Any) -> None:
    """Use the fused kernel only when it is asked for."""
    lose_count("batch normalization")
    original(*args, fused=bool(fused), **kwargs)


def _missing_parameters(layer: Layer) -> int:
    """Count the constants that stand in for a fused layer's scale and offset."""
    return [layer.scale, layer.center].count(False) if layer.fused else 0


@wraps_calls(BatchNormalizationBase.build)
def build_batch_normalization(original: Function, layer: Layer, input_shape: TensorShape) -> None:
    """Count the stand-ins for missing parameters here. tf-keras makes them at each call instead."""
    original(layer, input_shape)
    count_unbuilt(_missing_parameters(layer))


@before_call(fused_batch_norm)
def fused_batch_normalization(layer: Layer, inputs: Tensor, mask: None, training: object) -> None:
    """Count the constants and conds that the fused layer built for the `training` that it is given."""
    count_unbuilt(-_missing_parameters(layer))
    known = constant_value(training)
    if known is not None and not known:
        # The momentum was made a constant even when nothing used it.
        count_unbuilt(1)
    elif not changes.BATCH_NORM_LAYER_CONDS.happened:
        count_unbuilt(1 if known is None or not layer.trainable else -2)


@before_call(BatchNormalizationBase.call)
def batch_normalization(layer: Layer, inputs: Tensor, training: object = None, *args: Any, **kwargs: Any) -> None:
    """Discount the ops that compute the two shapes of a layer with virtual batches. They were constants."""
    if layer.virtual_batch_size is not None:
        count_unbuilt(-13)
    if not changes.BATCH_NORM_LAYER_CONDS.happened and tf.is_tensor(training) and not layer.fused:
        lose_count("batch normalization with a tensor for `training`")
