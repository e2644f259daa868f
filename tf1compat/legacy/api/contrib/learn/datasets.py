"""`tf.contrib.learn.datasets`: its containers and its CSV format."""

import csv
from typing import List, NamedTuple, NoReturn, Optional

import numpy as np

from tf1compat._tf import tf
from tf1compat.errors import UnsupportedError, UsageError
from tf1compat.legacy.namespace import tf1


class Dataset(NamedTuple):
    data: np.ndarray
    target: np.ndarray


class Datasets(NamedTuple):
    train: object
    validation: object
    test: object


def load_csv_with_header(filename: str, target_dtype: type, features_dtype: type, target_column: int = -1) -> Dataset:
    """Read a table whose first line gives the numbers of examples and of features."""
    header, *rows = _read_rows(filename) or [[]]
    dataset = _dataset(rows, target_dtype, features_dtype, target_column)
    if [word.strip() for word in header[:2]] != [str(size) for size in dataset.data.shape]:
        raise UsageError(f"{filename} holds a table of shape {dataset.data.shape}, but its header says {header[:2]}")
    return dataset


def load_csv_without_header(
    filename: str, target_dtype: type, features_dtype: type, target_column: int = -1
) -> Dataset:
    return _dataset(_read_rows(filename), target_dtype, features_dtype, target_column)


def load_iris(data_path: Optional[str] = None) -> Dataset:
    return load_csv_with_header(data_path or _not_shipped("iris"), int, float)


def load_boston(data_path: Optional[str] = None) -> Dataset:
    return load_csv_with_header(data_path or _not_shipped("boston"), float, float)


def load_dataset(name: str, size: str = "small", test_with_fake_data: bool = False) -> Datasets:
    return tf1.contrib.learn.datasets.mnist.load_mnist() if name == "mnist" else _not_shipped(name)


def _not_shipped(name: str) -> NoReturn:
    raise UnsupportedError(
        f"the data set {name!r} came with old TensorFlow and does not come with tf1compat. "
        "Read a copy with tf.contrib.learn.datasets.base.load_csv_with_header, or take it from sklearn.datasets."
    )


def _read_rows(filename: str) -> List[List[str]]:
    with tf.io.gfile.GFile(filename, "rb") as file:
        return [row for row in csv.reader(file.read().decode("utf-8-sig").splitlines()) if row]


def _dataset(rows: List[List[str]], target_dtype: type, features_dtype: type, target_column: int) -> Dataset:
    target: np.ndarray = np.array([row.pop(target_column) for row in rows], target_dtype)
    return Dataset(np.array(rows, features_dtype), target)
