"""The ops of the batch normalization layer, which `tf.layers`, `tf.keras` and slim share."""

from typing import Any, Optional

from tf1compat import changes
from tf1compat._tf import tf
from tf1compat._tf.swapping import wraps_calls
from tf1compat._tf.v2.keras_ops import BatchNormalizationBase, constant_value, fused_batch_norm
from tf1compat.aliases import Function, Layer, Tensor, TensorShape
from tf1compat.legacy.seeds.op_counts import count_unbuilt, lose_count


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


@wraps_calls(fused_batch_norm)
def fused_batch_normalization(original: Function, layer: Layer, inputs: Tensor, mask: None, training: object) -> Tensor:
    """Count the constants and conds that the fused layer built for the `training` that it is given."""
    count_unbuilt(-_missing_parameters(layer))
    known = constant_value(training)
    if known is not None and not known:
        # The momentum was made a constant even when nothing used it.
        count_unbuilt(1)
    elif not changes.BATCH_NORM_LAYER_CONDS.happened:
        count_unbuilt(1 if known is None or not layer.trainable else -2)
    return original(layer, inputs, mask, training)


@wraps_calls(BatchNormalizationBase.call)
def batch_normalization(
    original: Function, layer: Layer, inputs: Tensor, training: object = None, *args: Any, **kwargs: Any
) -> Tensor:
    """Discount the ops that compute the two shapes of a layer with virtual batches. They were constants."""
    if layer.virtual_batch_size is not None:
        count_unbuilt(-13)
    if not changes.BATCH_NORM_LAYER_CONDS.happened and tf.is_tensor(training) and not layer.fused:
        lose_count("batch normalization with a tensor for `training`")
    return original(layer, inputs, training, *args, **kwargs)
