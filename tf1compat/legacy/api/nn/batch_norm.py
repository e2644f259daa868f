"""`tf.nn.fused_batch_norm`."""

from typing import Optional, Tuple

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import Name, Tensor, TensorLike

# The smallest epsilon that cuDNN took.
_EPSILON_FLOOR = 1.001e-5


@replaces(v1.nn.fused_batch_norm)
def fused_batch_norm(
    x: TensorLike,
    scale: TensorLike,
    offset: TensorLike,
    mean: Optional[TensorLike] = None,
    variance: Optional[TensorLike] = None,
    epsilon: float = 0.001,
    data_format: str = "NHWC",
    is_training: bool = True,
    name: Name = None,
    exponential_avg_factor: Optional[float] = 1.0,
) -> Tuple[Tensor, ...]:
    """Build the op type of the emulated version, and raise epsilon to cuDNN's smallest only from 1.4 on."""
    if exponential_avg_factor not in (1.0, None) or not (is_training or (mean is not None and variance is not None)):
        return NotImplemented
    x = v1.convert_to_tensor(x, name="input")
    scale, offset = v1.convert_to_tensor(scale, name="scale"), v1.convert_to_tensor(offset, name="offset")
    if is_training:
        mean, variance = v1.constant([]), v1.constant([])
    if changes.BATCH_NORM_EPSILON_FLOOR.happened:
        epsilon = max(epsilon, _EPSILON_FLOOR)
    if changes.FUSED_BATCH_NORM_V3.happened or len(data_format) == 5:
        op = tf.raw_ops.FusedBatchNormV3
    else:
        op = tf.raw_ops.FusedBatchNorm if x.dtype.base_dtype == tf.float32 else tf.raw_ops.FusedBatchNormV2
    inputs = dict(x=x, scale=scale, offset=offset, mean=mean, variance=variance)
    return tuple(op(**inputs, epsilon=epsilon, data_format=data_format, is_training=is_training, name=name)[:3])
