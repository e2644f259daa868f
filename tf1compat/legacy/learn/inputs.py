"""Arrays as the input of an estimator."""

import itertools
from typing import Any, Callable, Iterator, List, Optional

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.errors import UsageError
from tf1compat.legacy.layers.column_inputs import infer_real_valued_columns
from tf1compat.legacy.namespace import tf1

__all__ = [
    "infer_real_valued_columns_from_input",
    "infer_real_valued_columns_from_input_fn",
    "numpy_input_fn",
    "pandas_input_fn",
]

_SHUFFLING_SEED = 42


def infer_real_valued_columns_from_input(x: Any) -> List[Any]:
    return infer_real_valued_columns(_as_features(x))


def infer_real_valued_columns_from_input_fn(input_fn: Callable) -> List[Any]:
    with tf.Graph().as_default():
        return infer_real_valued_columns(input_fn()[0])


def numpy_input_fn(
    x: Any, y: Any = None, batch_size: int = 128, num_epochs: Optional[int] = 1, shuffle: bool = True, **options: Any
) -> Callable:
    return tf1.estimator.inputs.numpy_input_fn(x, y, batch_size, num_epochs, shuffle, **options)


def pandas_input_fn(
    x: Any, y: Any = None, batch_size: int = 128, num_epochs: Optional[int] = 1, shuffle: bool = True, **options: Any
) -> Callable:
    return tf1.estimator.inputs.pandas_input_fn(x, y, batch_size, num_epochs, shuffle, **options)


def input_fn_for(x: Any, y: Any, input_fn: Any, batch_size: Optional[int], training: bool = False) -> Callable:
    """`input_fn`, or one that serves the arrays: once in order, or for training shuffled without end."""
    if (x is None) == (input_fn is None):
        raise UsageError("give either x or input_fn")
    if input_fn:
        return input_fn
    arrays = (_as_features(x),) if y is None else (_as_features(x), _as_arrays(y))
    count = len(tf.nest.flatten(arrays)[0])
    size = batch_size if batch_size and batch_size > 0 else count

    def batches() -> Iterator[Any]:
        random = np.random.RandomState(_SHUFFLING_SEED)
        for _ in itertools.count() if training else range(1):
            order = random.permutation(count) if training else np.arange(count)
            for rows in np.split(order, range(size, count, size)):
                yield tf.nest.map_structure(lambda array, rows=rows: array[rows], arrays)

    def serve() -> Any:
        types = tf.nest.map_structure(lambda array: tf.as_dtype(array.dtype), arrays)
        shapes = tf.nest.map_structure(lambda array: tf.TensorShape([None, *array.shape[1:]]), arrays)
        batch = v1.data.make_one_shot_iterator(v1.data.Dataset.from_generator(batches, types, shapes)).get_next()
        return batch[0] if y is None else batch

    return serve


def _as_arrays(data: Any) -> Any:
    return {name: np.asarray(it) for name, it in data.items()} if isinstance(data, dict) else np.asarray(data)


def _as_features(data: Any) -> Any:
    return tf.nest.map_structure(lambda array: array[:, None] if array.ndim == 1 else array, _as_arrays(data))
