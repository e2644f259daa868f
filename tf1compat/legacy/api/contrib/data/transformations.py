"""The parts of `tf.contrib.data` that `tf.data.experimental` lacks."""

import functools
from typing import Any, Callable, Optional

import numpy as np

from tf1compat._tf.contrib import map_structure_up_to
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, other_op_count

__all__ = [
    "assert_element_shape",
    "batch_and_drop_remainder",
    "padded_batch_and_drop_remainder",
    "read_batch_features",
    "reduce_dataset",
    "sliding_window_batch",
    "sloppy_interleave",
]

Transformation = Callable[[Any], Any]


def batch_and_drop_remainder(batch_size: Any) -> Transformation:
    return lambda dataset: dataset.batch(batch_size, drop_remainder=True)


def padded_batch_and_drop_remainder(batch_size: Any, padded_shapes: Any, padding_values: Any = None) -> Transformation:
    return lambda dataset: dataset.padded_batch(batch_size, padded_shapes, padding_values, drop_remainder=True)


def sloppy_interleave(map_func: Any, cycle_length: int, block_length: int = 1) -> Transformation:
    return tf1.data.experimental.parallel_interleave(map_func, cycle_length, block_length, sloppy=True)


def _whole(parts: Any) -> Any:
    """The element that `Dataset.map` spread over the arguments `parts`."""
    return parts[0] if len(parts) == 1 else parts


def sliding_window_batch(
    window_size: int, stride: Optional[int] = None, window_shift: Optional[int] = None, window_stride: int = 1
) -> Transformation:
    if stride is not None and window_shift is not None:
        raise ValueError("give window_shift or its older name, stride, not both")

    def slide(dataset: Any) -> Any:
        windows = dataset.window(window_size, window_shift or stride or 1, window_stride, drop_remainder=True)
        count_unbuilt(-2)  # TF1 had a kernel for this.
        return windows.flat_map(lambda *parts: tf1.data.Dataset.zip(_whole(parts)).batch(window_size))

    return slide


def assert_element_shape(expected_shapes: Any) -> Transformation:
    def check(*parts: Any) -> Any:
        element = _whole(parts)
        return map_structure_up_to(element, tf1.ensure_shape, element, expected_shapes)

    return lambda dataset: dataset.map(check)


def reduce_dataset(dataset: Any, reducer: Any) -> Any:
    """It never called the reducer's `finalize_func`."""
    return dataset.reduce(reducer.init_func(np.int64(0)), reducer.reduce_func)


@other_op_count
def read_batch_features(
    file_pattern: Any,
    batch_size: int,
    features: Any,
    reader: Any = None,
    reader_args: Any = None,
    randomize_input: bool = True,
    num_epochs: Optional[int] = None,
    capacity: int = 10000,
) -> Any:
    dataset = tf1.data.experimental.make_batched_features_dataset(
        file_pattern,
        batch_size,
        features,
        reader or tf1.data.TFRecordDataset,
        reader_args=reader_args,
        shuffle=randomize_input,
        num_epochs=num_epochs,
        shuffle_buffer_size=capacity,
    )
    return tf1.data.make_one_shot_iterator(dataset).get_next()


def accept_early_map_keywords() -> None:
    """Give `tf.data.Dataset.map` the keywords that it had in `tf.contrib.data`.

    Every method returns a plain `tf.data.Dataset`, so a subclass would lose them after one call.
    """
    dataset = tf1.data.Dataset
    plain_map = dataset.map

    @functools.wraps(plain_map)
    def map_in_threads(
        self: Any, map_func: Any, *args: Any, num_threads: Any = None, output_buffer_size: Any = None, **kwargs: Any
    ) -> Any:
        if num_threads is not None:
            kwargs["num_parallel_calls"] = num_threads
        mapped = plain_map(self, map_func, *args, **kwargs)
        return mapped if output_buffer_size is None else mapped.prefetch(tf1.cast(output_buffer_size, tf1.int64))

    dataset.map = map_in_threads
