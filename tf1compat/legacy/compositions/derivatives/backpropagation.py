"""What `tf.gradients` builds around the gradient functions."""

from typing import Any, Callable, List

from tf1compat._tf import v1
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.rerouting import surrounds
from tf1compat.legacy.compositions import changes
from tf1compat.legacy.compositions.seeds import count_unbuilt


@surrounds(internals.default_upstream)
def default_upstream(stock: Callable, grad_ys: List[Any], ys: List[Any], *args: Any, **kwargs: Any) -> List[Any]:
    """The gradients that backpropagation starts from."""
    if len(grad_ys) != len(ys) or any(y.dtype.is_complex for y in ys):
        return stock(grad_ys, ys, *args, **kwargs)
    if all(given is None for given in grad_ys):
        return [v1.fill(v1.shape(y), v1.constant(1, y.dtype.base_dtype)) for y in ys]
    if not changes.UPSTREAM_NAMED.happened:
        count_unbuilt(-sum(given is not None for given in grad_ys))
    return stock(grad_ys, ys, *args, **kwargs)
