"""Arrays as the input of an estimator."""

import itertools
from typing import Any, Iterator, List, Optional

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.aliases import Function, Nested
from tf1compat.errors import UsageError
from tf1compat.legacy.api.contrib.layers.column_inputs import infer_real_valued_columns
from tf1compat.legacy.api.contrib.layers.columns import FeatureColumn
from tf1compat.legacy.namespace import tf1
from tf1compat.signatures import OldSignature, wrapped

__all__ = [
    "infer_real_valued_columns_from_input",
    "infer_real_valued_columns_from_input_fn",
    "numpy_input_fn",
    "pandas_input_fn",
]

#: An array, a DataFrame, nested lists, or a dict of those, with one row for each example.
Arrays = Any

_SHUFFLING_SEED = 42


def infer_real_valued_columns_from_input(x: Arrays) -> List[FeatureColumn]:
    return infer_real_valued_columns(_as_features(x))


def infer_real_valued_columns_from_input_fn(input_fn: Function) -> List[FeatureColumn]:
    with tf.Graph().as_default():
        return infer_real_valued_columns(input_fn()[0])


numpy_input_fn = wrapped(tf1.estimator.inputs.numpy_input_fn, OldSignature(defaults={"shuffle": True}))
pandas_input_fn = wrapped(tf1.estimator.inputs.pandas_input_fn, OldSignature(defaults={"shuffle": True}))


def input_fn_for(
    x: Arrays, y: Arrays, input_fn: Optional[Function], batch_size: Optional[int], training: bool = False
) -> Function:
    """Return `input_fn`, or one that serves the arrays: once in order, or for training shuffled without end."""
    if (x is None) == (input_fn is None):
        raise UsageError("give either x or input_fn")
    if input_fn:
        return input_fn
    arrays = (_as_features(x),) if y is None else (_as_features(x), _as_arrays(y))
    count = len(tf.nest.flatten(arrays)[0])
    size = batch_size if batch_size and batch_size > 0 else count

    def batches() -> Iterator[Nested]:
        random = np.random.RandomState(_SHUFFLING_SEED)
        for _ in itertools.count() if training else range(1):
            order = random.permutation(count) if training else np.arange(count)
            for rows in np.split(order, range(size, count, size)):
                yield tf.nest.map_structure(lambda array, rows=rows: array[rows], arrays)

    def serve() -> Nested:
        types = tf.nest.map_structure(lambda array: tf.as_dtype(array.dtype), arrays)
        shapes = tf.nest.map_structure(lambda array: tf.TensorShape([None, *array.shape[1:]]), arrays)
        batch = v1.data.make_one_shot_iterator(v1.data.Dataset.from_generator(batches, types, shapes)).get_next()
        return batch[0] if y is None else batch

    return serve


def _as_arrays(data: Arrays) -> Nested:
    return {name: np.asarray(rows) for name, rows in data.items()} if isinstance(data, dict) else np.asarray(data)


def _as_features(data: Arrays) -> Nested:
    return tf.nest.map_structure(lambda array: array[:, None] if array.ndim == 1 else array, _as_arrays(data))
