"""What tf-slim's functions did or accepted in the releases before 1.15."""

import inspect
import traceback
from typing import Any, Callable

from tf1compat._tf import v1
from tf1compat._tf.private import require
from tf1compat._tf.rerouting import surrounds
from tf1compat.versions import Change

_FUSED_BY_DEFAULT = Change("1.4", "batch_norm uses the fused kernel by default, which tracks the unbiased variance")
_MOMENTS_UNSHIFTED = Change("1.0", "batch_norm no longer takes its moments around the moving mean")
_EARLY_KEYWORDS = {"weight": "weights", "target": "labels", "targets": "labels"}


def restore() -> None:
    layers, losses = require("slim", "tf_slim.layers.layers"), require("slim", "tf_slim.losses.loss_ops")
    surrounds(layers.batch_norm, before=_FUSED_BY_DEFAULT)(_unfused_by_default)
    surrounds(v1.nn.moments, before=_MOMENTS_UNSHIFTED)(_around_the_moving_mean)
    surrounds(layers.convolution)(_of_any_rank)
    surrounds(layers.maxout)(_with_name_as_scope)
    for name in losses.__all__:
        if {"labels", "weights"} & set(inspect.signature(getattr(losses, name)).parameters):
            surrounds(getattr(losses, name))(_with_early_keywords)


def _unfused_by_default(original: Callable, *args: Any, fused: Any = False, **kwargs: Any) -> Any:
    return original(*args, fused=fused, **kwargs)


def _around_the_moving_mean(moments: Callable, *args: Any, **kwargs: Any) -> Any:
    """Give the moments that slim's `batch_norm` takes their old `shift`."""
    frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
    caller = next((frame for frame in frames if frame.f_globals.get("__name__") == "tf_slim.layers.layers"), None)
    if caller is None or "moving_mean" not in caller.f_locals or kwargs.get("keep_dims"):
        return moments(*args, **kwargs)
    return moments(*args, shift=v1.add(caller.f_locals["moving_mean"], 0), **kwargs)


def _of_any_rank(original: Callable, *args: Any, conv_dims: Any = None, **kwargs: Any) -> Any:
    """`conv2d` was once another name for `convolution`, and programs used it on sequences and volumes."""
    return original(*args, **kwargs)


def _with_name_as_scope(original: Callable, *args: Any, **kwargs: Any) -> Any:
    return original(*args, **{"scope" if keyword == "name" else keyword: value for keyword, value in kwargs.items()})


def _with_early_keywords(original: Callable, *args: Any, **kwargs: Any) -> Any:
    return original(*args, **{_EARLY_KEYWORDS.get(name, name): value for name, value in kwargs.items()})
