"""`tf.contrib.stateless`, where the third argument was `dtype` before the distributions had parameters."""

import functools
from typing import Any, Callable

from tf1compat.legacy.namespace import tf1

__all__ = ["stateless_random_normal", "stateless_random_uniform", "stateless_truncated_normal"]


def _with_early_dtype(draw: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(draw)
    def either_way(shape: Any, seed: Any, *args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], (tf1.DType, type)):
            return draw(shape, seed, **dict(zip(("dtype", "name"), args)), **kwargs)
        return draw(shape, seed, *args, **kwargs)

    return either_way


stateless_random_normal = _with_early_dtype(tf1.random.stateless_normal)
stateless_random_uniform = _with_early_dtype(tf1.random.stateless_uniform)
stateless_truncated_normal = _with_early_dtype(tf1.random.stateless_truncated_normal)
