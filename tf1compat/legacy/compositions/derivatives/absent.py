"""Gradients that exist today and were None then, so that nothing was trained through them."""

from typing import Any, Callable, List

from tf1compat import changes
from tf1compat._tf import v1
from tf1compat._tf.swapping import registered_gradient, replaces_gradient, wraps_calls


@replaces_gradient("EuclideanNorm")
@replaces_gradient("SparseToDense", before=changes.SPARSE_TO_DENSE_GRADIENT)
@replaces_gradient("RandomGamma", before=changes.GAMMA_GRADIENTS)
@replaces_gradient("RGBToHSV", before=changes.HSV_GRADIENT)
def none(op: Any, upstream: Any) -> List[None]:
    return [None] * len(op.inputs)


@wraps_calls(registered_gradient("TopKV2"), before=changes.TOP_K_SECOND_GRADIENT)
def top_k(original: Callable, op: Any, *upstream: Any) -> List[Any]:
    """The first gradient was a sparse_to_dense."""
    to_values, to_k = original(op, *upstream)
    return [v1.stop_gradient(to_values), to_k]
