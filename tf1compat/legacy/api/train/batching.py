"""`tf.train.batch`, `tf.train.batch_join`, `tf.train.shuffle_batch` and `tf.train.shuffle_batch_join`."""

from typing import Any

from tf1compat import changes
from tf1compat._tf import v1
from tf1compat._tf.swapping import wraps_calls
from tf1compat.aliases import Function, Nested
from tf1compat.legacy.seeds.op_counts import count_unbuilt, lose_count


@wraps_calls(v1.train.batch, before=changes.BATCH_CONDITION_FOLDED)
@wraps_calls(v1.train.batch_join, before=changes.BATCH_CONDITION_FOLDED)
@wraps_calls(v1.train.shuffle_batch, before=changes.BATCH_CONDITION_FOLDED)
@wraps_calls(v1.train.shuffle_batch_join, before=changes.BATCH_CONDITION_FOLDED)
def batch(original: Function, *args: Any, **kwargs: Any) -> Nested:
    """Correct the count for the constant that says that every input is kept. 0.12 had none, and 1.0 a cond on it."""
    if changes.BATCH_KEEPS_INPUT.happened:
        lose_count("train.batch and its kin")
    else:
        count_unbuilt(-1)
    return original(*args, **kwargs)
