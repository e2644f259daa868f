"""Input pipelines made of queues."""

from tf1compat import changes
from tf1compat._tf import v1
from tf1compat._tf.swapping import before_call
from tf1compat.legacy.seeds.op_counts import count_unbuilt, lose_count


def count_condition() -> None:
    """Today a constant says that every input is kept. 0.12 had none, and 1.0 built a cond on it."""
    if changes.BATCH_KEEPS_INPUT.happened:
        lose_count("train.batch and its kin")
    else:
        count_unbuilt(-1)


for _batch in (v1.train.batch, v1.train.batch_join, v1.train.shuffle_batch, v1.train.shuffle_batch_join):
    before_call(_batch, count_condition, changes.BATCH_CONDITION_FOLDED)
