"""The number of ops in a pipeline.

Before 1.14 a dataset made only its constants at once. Its own op was built for each iterator that read it, and for a
one-shot iterator inside a function, where it moved no seeds.
"""

from typing import Any

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Name, Operation, Tensor
from tf1compat.legacy.seeds import op_counts

#: The datasets that had, from 1.8 on, the constants that they have today.
_COUNTED = {
    *("Generator", "Range", "Tensor", "TensorSlice", "TextLine", "TFRecord", "Concatenate", "Zip"),
    *("Filter", "FlatMap", "Map", "MapAndBatch", "ParallelMap", "Batch", "PaddedBatch"),
    *("Cache", "Prefetch", "Repeat", "Shuffle", "ShuffleAndRepeat", "Skip", "Take"),
}


@swapping.before_call(internals.dataset_ops.DatasetV2.__init__, before=changes.DATASETS_BUILD_AT_ONCE)
def make_dataset(dataset: tf.data.Dataset, variant_tensor: Tensor) -> None:
    """Leave the dataset's own op out of the count, since it was built only for an iterator."""
    if tf.is_symbolic_tensor(variant_tensor):
        op_name = variant_tensor.op.type.partition("Dataset")[0]
        if not changes.DATASET_CONSTANTS_AS_TODAY.happened:
            op_counts.lose_count("tf.data")
        elif op_name not in _COUNTED:
            op_counts.lose_count(f"tf.data's {op_name} dataset")
        lacked_constant = op_name in ("Batch", "PaddedBatch") and not changes.BATCH_DROPS_REMAINDER.happened
        if op_counts.is_first_in_graph(variant_tensor.op):  # Several Python objects may stand for one op.
            op_counts.count_unbuilt(-2 if lacked_constant else -1)


def _length(op: Operation) -> int:
    """Count the dataset `op` and those that it reads from."""
    return 1 + sum(_length(tensor.op) for tensor in op.inputs if tensor.dtype == tf.variant)


def _pipeline_ops(dataset: tf.data.Dataset) -> int:
    if changes.DATASETS_BUILD_AT_ONCE.happened or tf.executing_eagerly():
        return 0
    return _length(tf.data.experimental.to_variant(dataset).op)


@op_counts.computes_extra_ops(v1.data.Iterator.make_initializer)
def make_initializer(iterator: v1.data.Iterator, dataset: tf.data.Dataset, name: Name = None) -> int:
    """Count the ops of the pipeline, which before 1.14 were built again for each initializer."""
    return _pipeline_ops(dataset)


@op_counts.computes_extra_ops(internals.dataset_ops.DatasetV1._make_initializable_iterator)
def initializable_iterator(dataset: tf.data.Dataset, shared_name: Name = None) -> int:
    """Count the ops of the pipeline, and the three that optimized and tuned it."""
    return _pipeline_ops(dataset) + (3 if changes.SHUFFLE_FUSED.happened else 0)


@swapping.wraps_calls(internals.dataset_ops.DatasetV2.enumerate)
def enumerate_elements(original: Function, dataset: tf.data.Dataset, *args: Any, **kwargs: Any) -> tf.data.Dataset:
    """Return a dataset that can make iterators. Today's result lacks those methods."""
    # Today the counter passes through a RewriteDataset, which has a constant.
    op_counts.count_unbuilt(-2)
    numbered = original(dataset, *args, **kwargs)
    return internals.dataset_ops.DatasetV1Adapter(numbered) if isinstance(dataset, v1.data.Dataset) else numbered


# These ops have another number of constant inputs today.
op_counts.extra_ops(internals.gen_dataset_ops.parallel_interleave_dataset_v4, -2)
op_counts.extra_ops(internals.gen_experimental_dataset_ops.legacy_parallel_interleave_dataset_v2, 1)
op_counts.extra_ops(internals.gen_experimental_dataset_ops.csv_dataset_v2, -1)
op_counts.unknown_op_count("data.Dataset.list_files", before=changes.OP_COUNTS_1_12)
