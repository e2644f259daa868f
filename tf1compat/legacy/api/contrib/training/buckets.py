"""Queue-based batching of examples that are alike, such as sequences of similar length."""

import functools
from typing import Any, List, Optional, Sequence, Tuple

from tf1compat._tf import contrib as private
from tf1compat.aliases import Nested, Operation, Shape, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, op_count_of_1_15
from tf1compat.signatures import OldSignature


@op_count_of_1_15
def bucket(
    tensors: Nested,
    which_bucket: TensorLike,
    batch_size: TensorLike,
    num_buckets: int,
    num_threads: int = 1,
    capacity: int = 32,
    bucket_capacities: Optional[Sequence[int]] = None,
    shapes: Optional[Sequence[Shape]] = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    keep_input: TensorLike = True,
    shared_name: Optional[str] = None,
    name: Optional[str] = None,
) -> Tuple[Tensor, Nested]:
    """Queue examples by bucket, and return a bucket's number with one of its batches.

    Full batches move on from the buckets to one queue, which the caller reads.
    """
    one_size = not isinstance(batch_size, (list, tuple))
    sizes = [batch_size] * num_buckets if one_size else batch_size
    capacities = [capacity] * num_buckets if bucket_capacities is None else bucket_capacities
    if not len(sizes) == len(capacities) == num_buckets:
        raise ValueError(f"a list of batch sizes or capacities must have an entry for each of {num_buckets} buckets")
    with tf1.name_scope(name, "bucket"):
        keep_input = tf1.convert_to_tensor(keep_input)
        parts = [tf1.convert_to_tensor_or_sparse_tensor(part) for part in private.as_tensor_list(tensors)]
        example, sparse_info = private.store_sparse_tensors(parts, False, keep_input)
        dtypes = [tensor.dtype for tensor in example]
        shapes = [tensor.shape for tensor in example] if shapes is None else shapes
        queue_class = tf1.PaddingFIFOQueue if dynamic_pad else tf1.FIFOQueue
        queues = [
            queue_class(size, dtypes, shapes, None, shared_name and f"{shared_name}_{i}", f"bucket_queue_{i}")
            for i, size in enumerate(capacities)
        ]
        known_sizes = [tf1.get_static_value(tf1.convert_to_tensor(rows)) for rows in sizes]
        rows = known_sizes[0] if one_size and not allow_smaller_final_batch else None
        batch_shapes = [tf1.TensorShape([rows]).concatenate(shape) for shape in queues[0].shapes]
        ready = tf1.PaddingFIFOQueue(
            capacity, [tf1.int32, *dtypes], [[], *batch_shapes], shared_name=shared_name, name="top_queue"
        )

        which = tf1.convert_to_tensor(which_bucket, tf1.int32)

        def enqueue() -> Operation:
            offers = (functools.partial(queue.enqueue, example) for queue in queues)
            return tf1.group([tf1.cond(tf1.equal(which, i), offer, tf1.no_op) for i, offer in enumerate(offers)])

        sort = tf1.contrib.framework.smart_cond(keep_input, enqueue, tf1.no_op)
        moves = []
        for i, (queue, rows) in enumerate(zip(queues, sizes)):
            batch = queue.dequeue_up_to(rows) if allow_smaller_final_batch else queue.dequeue_many(rows)
            moves.append(ready.enqueue([i, *tf1.nest.flatten(batch)]))
        _run_in_threads([sort] * num_threads, filling=queues)
        _run_in_threads(moves, filling=[ready])
        count_unbuilt(-2)  # TF1 did not group the closing of that one queue.
        for queue in queues:  # Each of these shows the size of the last queue, as in TensorFlow.
            tf1.summary.scalar(f"bucket/{queue.name}/size", tf1.to_float(ready.size()))
        tf1.summary.scalar(f"bucket/{ready.name}/fraction_of_{capacity}_full", tf1.to_float(ready.size()) / capacity)

        index, *batch = ready.dequeue(name="dequeue_top")
        restored = private.restore_sparse_tensors(batch if len(batch) > 1 else batch[0], sparse_info)
        return index, private.as_original_type(tensors, restored)


def _run_in_threads(enqueues: List[Operation], filling: List["tf1.QueueBase"]) -> None:
    runner = tf1.train.QueueRunner(
        filling[0],
        enqueues,
        close_op=tf1.group([queue.close() for queue in filling]),
        cancel_op=tf1.group([queue.close(cancel_pending_enqueues=True) for queue in filling]),
        queue_closed_exception_types=(tf1.errors.OutOfRangeError, tf1.errors.CancelledError),
    )
    tf1.train.add_queue_runner(runner)


def bucket_by_sequence_length(
    input_length: TensorLike,
    tensors: Nested,
    batch_size: TensorLike,
    bucket_boundaries: Sequence[int],
    *args: Any,
    **kwargs: Any,
) -> Tuple[Tensor, Nested]:
    """Return the lengths and a batch of sequences that are about as long. The other arguments go to `bucket`."""
    order = "num_threads capacity bucket_capacities shapes dynamic_pad allow_smaller_final_batch keep_input shared_name"
    options = OldSignature(f"{order} name").keywords(args, kwargs)
    boundaries = list(bucket_boundaries)
    if not boundaries or boundaries != sorted(set(boundaries)):
        raise ValueError(f"bucket_boundaries must be a list of increasing lengths, not {bucket_boundaries}")
    with tf1.name_scope(options.pop("name", None), "bucket_by_sequence_length"):
        length = tf1.convert_to_tensor(input_length, tf1.int32, name="input_length")
        count_unbuilt(4)  # TF1 compared the length with both ends of each bucket.
        example = [length, *private.as_tensor_list(tensors)]
        which_bucket = tf1.reduce_sum(tf1.cast(length >= boundaries, tf1.int32))
        if options.get("shapes") is not None:
            options["shapes"] = [[], *options["shapes"]]
        _, (lengths, *batch) = bucket(example, which_bucket, batch_size, len(boundaries) + 1, **options)
        return lengths, private.as_original_type(tensors, batch)
