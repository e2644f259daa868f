"""The parts of `tf.contrib.data` that `tf.data.experimental` lacks."""

import functools
from typing import Any, Callable, Dict, Optional

import numpy as np

from tf1compat._tf.contrib import map_structure_up_to
from tf1compat.aliases import Function, Nested, Shape, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, other_op_count
from tf1compat.patching import patch
from tf1compat.signatures import OldSignature

#: A `tf.data.Dataset`.
Dataset = Any
Transformation = Callable[[Dataset], Dataset]


def batch_and_drop_remainder(batch_size: TensorLike) -> Transformation:
    return lambda dataset: dataset.batch(batch_size, drop_remainder=True)


def padded_batch_and_drop_remainder(
    batch_size: TensorLike, padded_shapes: Nested, padding_values: Nested = None
) -> Transformation:
    return lambda dataset: dataset.padded_batch(batch_size, padded_shapes, padding_values, drop_remainder=True)


def sloppy_interleave(map_func: Function, cycle_length: int, block_length: int = 1) -> Transformation:
    return tf1.data.experimental.parallel_interleave(map_func, cycle_length, block_length, sloppy=True)


def _whole(parts: tuple) -> Nested:
    """Return the element that `Dataset.map` spread over the arguments `parts`."""
    return parts[0] if len(parts) == 1 else parts


def sliding_window_batch(
    window_size: int, stride: Optional[int] = None, window_shift: Optional[int] = None, window_stride: int = 1
) -> Transformation:
    if stride is not None and window_shift is not None:
        raise ValueError("give window_shift or its older name, stride, not both")

    def slide(dataset: Dataset) -> Dataset:
        shift = next(given for given in (window_shift, stride, 1) if given is not None)
        windows = dataset.window(window_size, shift, window_stride, drop_remainder=True)
        count_unbuilt(-2)  # TF1 had a kernel for this.
        return windows.flat_map(lambda *parts: tf1.data.Dataset.zip(_whole(parts)).batch(window_size))

    return slide


def assert_element_shape(expected_shapes: Nested) -> Transformation:
    def ensured(tensor: Tensor, shape: Shape) -> Tensor:
        return tensor if tf1.TensorShape(shape).ndims is None else tf1.ensure_shape(tensor, shape)

    def check(*parts: Nested) -> Nested:
        element = _whole(parts)
        return map_structure_up_to(element, ensured, element, expected_shapes)

    return lambda dataset: dataset.map(check)


def reduce_dataset(dataset: Dataset, reducer: "tf1.data.experimental.Reducer") -> Nested:
    """Reduce the dataset. As in TensorFlow, the reducer's `finalize_func` is not called."""
    return dataset.reduce(reducer.init_func(np.int64(0)), reducer.reduce_func)


@other_op_count
def read_batch_features(*args: Any, **kwargs: Any) -> Dict[str, Tensor]:
    signature = OldSignature(
        "_ _ _ _ reader_args randomize_input num_epochs capacity",
        renamed={"randomize_input": "shuffle", "capacity": "shuffle_buffer_size"},
    )
    dataset = signature(tf1.data.experimental.make_batched_features_dataset, *args, **kwargs)
    return tf1.data.make_one_shot_iterator(dataset).get_next()


def _accept_old_map_keywords() -> None:
    """Give `tf.data.Dataset.map` the keywords that it had in `tf.contrib.data`.

    Every method returns a plain `tf.data.Dataset`, so a subclass would lose them after one call.
    """
    dataset = tf1.data.Dataset
    plain_map = dataset.map

    @functools.wraps(plain_map)
    def map_in_threads(
        self: Dataset,
        *args: Any,
        num_threads: Optional[int] = None,
        output_buffer_size: Optional[int] = None,
        **kwargs: Any,
    ) -> Dataset:
        if num_threads is not None:
            kwargs["num_parallel_calls"] = num_threads
        mapped = plain_map(self, *args, **kwargs)
        return mapped if output_buffer_size is None else mapped.prefetch(tf1.cast(output_buffer_size, tf1.int64))

    patch(dataset, "map", map_in_threads, when="the call has one of the two keywords", why="tf.contrib.data took them")
