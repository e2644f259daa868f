"""The layers of tf-slim, which `tf.contrib.layers` stands on. This module is loaded when tf-slim is."""

import functools
from typing import Any, Callable

import tf_slim

from tf1compat._tf.v2.rerouting import precedes, surrounds
from tf1compat.legacy.compositions import changes
from tf1compat.legacy.compositions.seeds import lose_count


@surrounds(tf_slim.batch_norm, before=changes.BATCH_NORM_FUSED)
def batch_norm(stock: Callable, *args: Any, fused: Any = None, **kwargs: Any) -> Any:
    lose_count("batch_norm")
    return stock(*args, fused=bool(fused), **kwargs)


precedes(tf_slim.flatten, functools.partial(lose_count, "flatten"), changes.FLATTEN_LAYER)
for _layer in (tf_slim.fully_connected, tf_slim.convolution, tf_slim.conv2d_transpose):
    precedes(_layer, functools.partial(lose_count, _layer.__name__), changes.SLIM_ON_LAYERS)
