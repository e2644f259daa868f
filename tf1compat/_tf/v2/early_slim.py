"""What tf-slim's functions did or accepted in the releases before 1.15."""

import inspect
import traceback
from typing import Any, Callable

from tf1compat._tf import v1
from tf1compat._tf.private import require
from tf1compat._tf.swapping import wraps_calls
from tf1compat.signatures import OldSignature
from tf1compat.versions import Change

_FUSED_BY_DEFAULT = Change("1.4", "batch_norm uses the fused kernel by default, which tracks the unbiased variance")
_MOMENTS_UNSHIFTED = Change("1.0", "batch_norm no longer takes its moments around the moving mean")
_EARLY_KEYWORDS = {"weight": "weights", "target": "labels", "targets": "labels"}


def restore() -> None:
    layers, losses = require("slim", "tf_slim.layers.layers"), require("slim", "tf_slim.losses.loss_ops")
    wraps_calls(layers.batch_norm, before=_FUSED_BY_DEFAULT)(OldSignature(defaults={"fused": False}))
    wraps_calls(v1.nn.moments, before=_MOMENTS_UNSHIFTED)(_around_the_moving_mean)
    wraps_calls(layers.convolution)(_of_any_rank)
    wraps_calls(layers.maxout)(OldSignature(renamed={"name": "scope"}))
    for name in losses.__all__:
        if {"labels", "weights"} & set(inspect.signature(getattr(losses, name)).parameters):
            wraps_calls(getattr(losses, name))(OldSignature(renamed=_EARLY_KEYWORDS))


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
