"""The order of a seeded `Dataset.shuffle`, and that of `interleave`.

From 1.13 on an iterator fused a shuffle with a `repeat` that directly followed it, and the fused kernel took all
epochs from one stream of random numbers. Today's kernels start a new stream for each epoch, so we shuffle such a
dataset ourselves, a buffer's worth of elements at a time.
"""

import os
from typing import Any, Iterator, List, Sequence, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import graph_state, internals, swapping, tf, v1
from tf1compat.aliases import Function, Nested, Operation, Tensor
from tf1compat.legacy.known_differences import warn_of_difference
from tf1compat.legacy.seeds import op_counts

_PHILOX = 1
_OTHER_ORDER = "this seeded Dataset.shuffle gives another order"


@swapping.wraps_calls(internals.dataset_ops.DatasetV2.interleave)
def interleave(
    original: Function,
    dataset: tf.data.Dataset,
    map_func: Function,
    cycle_length: Any = None,
    *args: Any,
    **kwargs: Any,
) -> tf.data.Dataset:
    """By default, take turns among one dataset for each core. Today `num_parallel_calls` can make them fewer."""
    is_open = cycle_length is None or (isinstance(cycle_length, int) and cycle_length == tf.data.AUTOTUNE)
    return original(dataset, map_func, os.cpu_count() if is_open else cycle_length, *args, **kwargs)


@swapping.after_call(v1.data.Dataset.shuffle, before=changes.FIXED_SHUFFLE_ORDER)
def shuffle(shuffled: tf.data.Dataset) -> None:
    """Warn of a seeded shuffle whose old order is not reproduced."""
    if not tf.executing_eagerly():
        op = tf.data.experimental.to_variant(shuffled).op
        if _is_seeded(op) and not (changes.SHUFFLE_RING.happened and op.get_attr("reshuffle_each_iteration")):
            warn_of_difference(_OTHER_ORDER)


def with_fused_shuffles(dataset: tf.data.Dataset) -> tf.data.Dataset:
    """Return `dataset` with our own shuffle in place of each that the emulated version fused."""
    if tf.executing_eagerly():
        return dataset
    for last, first in list(_fusions(tf.data.experimental.to_variant(dataset).op)):
        specs = tuple(map(tf.TensorSpec, first.get_attr("output_shapes"), first.get_attr("output_types")))
        if not all(spec.shape.is_fully_defined() and spec.dtype != tf.variant for spec in specs):
            warn_of_difference(_OTHER_ORDER, ", because it is repeated and its elements vary in shape")
            continue
        source, size, seed, seed2 = first.inputs[:4]
        with op_counts.counted_as(0):
            # With this, the dataset's own last op has a reader to redirect too.
            dataset = dataset.skip(0)
            elements = tf.data.experimental.from_variant(source, specs)
            fused = _shuffle_and_repeat(elements, size, seed, seed2, count=last.inputs[-1])
            graph_state.redirect(last.outputs[0], tf.data.experimental.to_variant(fused))
    return dataset


def _fusions(op: Operation) -> Iterator[Tuple[Operation, Operation]]:
    """Yield the last and the first op of each seeded shuffle-and-repeat that `op` reads from."""
    sources = [tensor.op for tensor in op.inputs if tensor.dtype == tf.variant]
    if op.type == "ShuffleAndRepeatDataset" and _is_seeded(op):
        yield op, op
    elif op.type == "RepeatDataset" and sources[0].type == "ShuffleDataset" and changes.SHUFFLE_FUSED.happened:
        if sources[0].get_attr("reshuffle_each_iteration") and _is_seeded(sources[0]):
            yield op, sources[0]
    for source in sources:
        yield from _fusions(source)


def _is_seeded(shuffle_op: Operation) -> bool:
    """Return whether the op has a seed. Without one, its second seed is a plain zero."""
    return shuffle_op.inputs[3].op.type != "Const"


def _shuffle_and_repeat(
    elements: tf.data.Dataset, size: Tensor, seed: Tensor, seed2: Tensor, count: Tensor
) -> tf.data.Dataset:
    """Shuffle `count` epochs of `elements` through a buffer of `size`, with one stream of random numbers."""
    nothing = tuple(v1.zeros([0, *spec.shape.as_list()], spec.dtype) for spec in elements.element_spec)

    def advance(state: Tuple[Tensor, Sequence[Tensor]], chunk: Sequence[Tensor]) -> Tuple[Nested, Nested]:
        emitted, held = state
        pool = [v1.concat(parts, 0) for parts in zip(held, chunk)]
        total = v1.shape(pool[0], out_type=tf.int64)[0]
        epoch_ended = v1.equal(v1.shape(chunk[0])[0], 0)
        leaving = v1.where(epoch_ended, total, v1.maximum(total - size, 0))
        numbers = _stream(seed, seed2, emitted, leaving)
        order = v1.py_func(_swapped, [total, size, numbers], tf.int64, stateful=False)  # So the iterator can be saved.
        order.set_shape([None])
        left, kept = (tuple(v1.gather(part, rows) for part in pool) for rows in (order[:leaving], order[leaving:]))
        return (emitted + leaving, kept), (total, left)

    # An empty chunk marks the end of an epoch.
    chunks = elements.batch(size).concatenate(tf.compat.v2.data.Dataset.from_tensors(nothing)).repeat(count)
    shuffled = chunks.scan((v1.constant(0, tf.int64), nothing), advance)
    return shuffled.take_while(lambda total, _: total > 0).map(lambda _, left: left).unbatch()


def _stream(seed: Tensor, seed2: Tensor, start: Tensor, length: Tensor) -> Tensor:
    """Return a part of the Philox stream that the kernel used. Each value of the counter gives four numbers."""
    counter = v1.bitcast(v1.stack([start // 4, seed2]), tf.uint64)
    key = v1.bitcast(v1.stack([seed]), tf.uint64)
    numbers = tf.raw_ops.StatelessRandomUniformFullIntV2(
        shape=[length + start % 4], key=key, counter=counter, alg=_PHILOX, dtype=tf.uint32
    )
    return v1.cast(numbers, tf.int64)[start % 4 :]


def _swapped(total: int, size: int, numbers: np.ndarray) -> np.ndarray:
    """Return an order in which each random number has swapped one of the next `size` positions to the front."""
    order: List[int] = list(range(total))
    fronts = np.arange(len(numbers))
    for front, pick in enumerate((fronts + numbers % np.minimum(size, total - fronts)).tolist()):
        order[front], order[pick] = order[pick], order[front]
    return np.array(order, np.int64)
