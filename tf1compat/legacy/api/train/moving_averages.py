"""`tf.train.ExponentialMovingAverage`."""

from typing import Any, Optional

from tf1compat import changes
from tf1compat._tf import v1
from tf1compat._tf.internals import moving_averages
from tf1compat._tf.swapping import wraps_calls
from tf1compat.aliases import Function, TensorLike
from tf1compat.legacy.seeds.op_counts import unknown_op_count


@wraps_calls(v1.train.ExponentialMovingAverage.__init__, before=changes.AVERAGES_BIASED)
def moving_average(
    original: Function,
    average: v1.train.ExponentialMovingAverage,
    decay: TensorLike,
    num_updates: Optional[TensorLike] = None,
    *args: Any,
    **kwargs: Any,
) -> None:
    """Correct the average of a tensor for starting at zero, unless the call says otherwise."""
    if not args:
        kwargs.setdefault("zero_debias", True)
    original(average, decay, num_updates, *args, **kwargs)


unknown_op_count(moving_averages.assign_moving_average, before=changes.AVERAGES_LEANER, cause="moving averages")
