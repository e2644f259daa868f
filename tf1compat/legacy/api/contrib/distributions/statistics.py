"""Statistics of samples."""

from typing import Optional

from tf1compat.aliases import Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count
from tf1compat.legacy.shapes import size


@other_op_count
def percentile(
    x: TensorLike,
    q: TensorLike,
    axis: Optional[TensorLike] = None,
    interpolation: Optional[str] = None,
    keep_dims: bool = False,
    validate_args: bool = False,
    name: Optional[str] = None,
) -> Tensor:
    # Positions count down from the largest value, which decides how "nearest" breaks a tie.
    roundings = {"lower": tf1.ceil, "higher": tf1.floor, "nearest": tf1.round, None: tf1.round}
    if interpolation not in roundings:
        raise ValueError(f"interpolation must be 'lower', 'higher' or 'nearest', not {interpolation!r}")
    with tf1.name_scope(name, "percentile"):
        x = tf1.convert_to_tensor(x)
        if axis is None:
            reduced, rows = range(x.shape.ndims) if keep_dims else [], tf1.reshape(x, [-1])
        else:
            rank = x.shape.ndims
            reduced = sorted(index % rank for index in tf1.get_static_value(tf1.convert_to_tensor(axis)).flat)
            kept = [index for index in range(rank) if index not in reduced]
            rows = tf1.reshape(tf1.transpose(x, [*kept, *reduced]), [*(size(x, index) for index in kept), -1])
        last = tf1.to_double(size(rows, -1) - 1)
        position = tf1.clip_by_value(roundings[interpolation](last * (1 - tf1.to_double(q) / 100)), 0, last)
        result = tf1.nn.top_k(rows, size(rows, -1)).values[..., tf1.to_int32(position)]
        for index in reduced if keep_dims else ():
            result = tf1.expand_dims(result, index)
        return result
