"""What tf-slim's layers and losses did or accepted in the releases before 1.15."""

import inspect
import traceback
from typing import Any, Tuple

from tf_slim.layers import layers
from tf_slim.losses import loss_ops

from tf1compat import changes
from tf1compat._tf import v1
from tf1compat._tf.swapping import wraps_calls
from tf1compat.aliases import Function, Tensor
from tf1compat.signatures import OldSignature

_WEIGHTED_LOSSES = (
    "absolute_difference compute_weighted_loss cosine_distance hinge_loss log_loss mean_pairwise_squared_error "
    "mean_squared_error sigmoid_cross_entropy softmax_cross_entropy sparse_softmax_cross_entropy"
)
_LOSS_KEYWORDS = OldSignature(renamed={"weight": "weights", "target": "labels", "targets": "labels"})

for _loss in _WEIGHTED_LOSSES.split():
    wraps_calls(getattr(loss_ops, _loss))(_LOSS_KEYWORDS)
wraps_calls(layers.batch_norm, before=changes.BATCH_NORM_FUSED)(OldSignature(defaults={"fused": False}))
wraps_calls(layers.convolution, why="conv2d took sequences and volumes too.")(OldSignature(ignored="conv_dims"))
wraps_calls(layers.maxout)(OldSignature(renamed={"name": "scope"}))


@wraps_calls(v1.nn.moments, before=changes.SLIM_MOMENTS_UNSHIFTED)
def moments_around_moving_mean(moments: Function, *args: Any, **kwargs: Any) -> Tuple[Tensor, Tensor]:
    """Take the moments of slim's `batch_norm` around its moving mean."""
    frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
    caller = next((frame for frame in frames if frame.f_globals.get("__name__") == layers.__name__), None)
    if caller is None or "moving_mean" not in caller.f_locals or kwargs.get("keep_dims"):
        return moments(*args, **kwargs)
    return moments(*args, shift=v1.add(caller.f_locals["moving_mean"], 0), **kwargs)
