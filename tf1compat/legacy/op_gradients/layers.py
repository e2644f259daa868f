"""Gradients of convolution, pooling and batch normalization."""

from typing import Optional, Sequence, Tuple

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import gen_nn_ops, nn_fused_batch_norm_grad
from tf1compat._tf.swapping import registered_gradient, replaces_gradient, wraps_calls
from tf1compat.aliases import Function, Operation, Tensor
from tf1compat.legacy.seeds.op_counts import extra_ops, unknown_op_count

extra_ops("gradient of Conv2D", 1, before=changes.OP_COUNTS_1_4)
extra_ops("gradient of Conv3D", 1)
unknown_op_count("gradient of Conv3D", before=changes.OP_COUNTS_1_9)


def _pooling_rule(next_gradient: Function) -> Function:
    def gradient(op: Operation, upstream: Tensor) -> Tuple[Tensor, ...]:
        """Fill the shapes of the first two inputs with zeros. Today these are zeros_like."""
        window = {name: op.get_attr(name) for name in ("ksize", "strides", "padding", "data_format")}
        zeros = (v1.zeros(v1.shape(tensor), tensor.dtype) for tensor in op.inputs[:2])
        return (*zeros, next_gradient(*op.inputs[:2], upstream, **window))

    return gradient


replaces_gradient("MaxPoolGrad")(_pooling_rule(gen_nn_ops.max_pool_grad_grad))
replaces_gradient("MaxPoolGradGrad")(_pooling_rule(gen_nn_ops.max_pool_grad))
replaces_gradient("MaxPool3DGrad")(_pooling_rule(gen_nn_ops.max_pool3d_grad_grad))
replaces_gradient("MaxPool3DGradGrad")(_pooling_rule(gen_nn_ops.max_pool3d_grad))


@wraps_calls(registered_gradient("FusedBatchNorm"))
@wraps_calls(registered_gradient("FusedBatchNormV2"))
@wraps_calls(registered_gradient("FusedBatchNormV3"))
def batch_norm(original: Function, op: Operation, *upstream: Tensor) -> Sequence[Optional[Tensor]]:
    """Give the unused mean and variance empty gradients in training, instead of None."""
    gradients = original(op, *upstream)
    if tf.executing_eagerly() or not op.get_attr("is_training") or op.inputs[3].shape.num_elements() != 0:
        return gradients
    return gradients[1].op.outputs[:5]


unknown_op_count("gradient of FusedBatchNorm", before=changes.OP_COUNTS_1_4)


@replaces_gradient("FusedBatchNormGrad", before=changes.BATCH_NORM_SECOND_GRADIENT)
def batch_norm_second(op: Operation, *upstream: Tensor) -> Sequence[Optional[Tensor]]:
    """Count a path twice where the incoming gradient depends on the input or the scale, as old TensorFlow did."""
    if tf.executing_eagerly():
        return NotImplemented
    attributes = map(op.get_attr, ("epsilon", "data_format", "is_training"))
    first = nn_fused_batch_norm_grad._BatchNormGrad(*op.inputs[:5], *attributes)
    return (*v1.gradients(list(first), list(op.inputs[:3]), list(upstream[:3])), None, None)
