"""Gradients that exist today and were None in old TensorFlow, so that nothing was trained through them."""

from typing import List

from tf1compat import changes
from tf1compat._tf import v1
from tf1compat._tf.swapping import registered_gradient, replaces_gradient, wraps_calls
from tf1compat.aliases import Function, Operation, Tensor
from tf1compat.legacy.seeds.op_counts import unknown_op_count


@replaces_gradient("EuclideanNorm")
@replaces_gradient("SparseToDense", before=changes.SPARSE_TO_DENSE_GRADIENT)
@replaces_gradient("RandomGamma", before=changes.GAMMA_GRADIENTS)
@replaces_gradient("RGBToHSV", before=changes.HSV_GRADIENT)
def no_gradient(op: Operation, upstream: Tensor) -> List[None]:
    """Return no gradient for any input, since the op had none."""
    return [None] * len(op.inputs)


@wraps_calls(registered_gradient("TopKV2"), before=changes.TOP_K_SECOND_GRADIENT)
def top_k(original: Function, op: Operation, *upstream: Tensor) -> List[Tensor]:
    """Stop the second gradient. The first was built from sparse_to_dense, which had no gradient."""
    to_values, to_k = original(op, *upstream)
    return [v1.stop_gradient(to_values), to_k]


unknown_op_count("gradient of TopKV2", before=changes.OP_COUNTS_1_12)
