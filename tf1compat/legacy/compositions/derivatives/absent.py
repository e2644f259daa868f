"""Gradients that exist today and were None then, so that nothing was trained through them."""

from typing import Any, Callable, List

from tf1compat import changes
from tf1compat._tf import v1
from tf1compat._tf.rerouting import gradient_of, registered_gradient, surrounds


@gradient_of("EuclideanNorm")
@gradient_of("SparseToDense", before=changes.SPARSE_TO_DENSE_GRADIENT)
@gradient_of("RandomGamma", before=changes.GAMMA_GRADIENTS)
@gradient_of("RGBToHSV", before=changes.HSV_GRADIENT)
def none(op: Any, upstream: Any) -> List[None]:
    return [None] * len(op.inputs)


@surrounds(registered_gradient("TopKV2"), before=changes.TOP_K_SECOND_GRADIENT)
def top_k(original: Callable, op: Any, *upstream: Any) -> List[Any]:
    """The first gradient was a sparse_to_dense."""
    to_values, to_k = original(op, *upstream)
    return [v1.stop_gradient(to_values), to_k]
