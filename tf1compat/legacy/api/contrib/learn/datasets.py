"""`tf.contrib.learn.datasets`: its containers, its CSV format and its downloads."""

import csv
import hashlib
import http.client
import os
import urllib.request
from pathlib import Path
from typing import List, NamedTuple, NoReturn, Optional, Union

import numpy as np
from tqdm import tqdm

from tf1compat._tf import tf
from tf1compat.errors import Tf1compatError, UnsupportedError, UsageError
from tf1compat.files import atomic_path
from tf1compat.legacy.namespace import tf1

_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 1 << 16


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


class DownloadError(Tf1compatError, OSError):
    """A download failed. It is an OSError, as the failures of urllib are, because old code catches those."""


def maybe_download(
    filename: str, work_directory: Union[str, Path], source_url: str, *, sha256: Optional[str] = None
) -> str:
    """Return the path of `filename` in `work_directory`, after downloading it if it is not there."""
    path = os.path.join(work_directory, filename)
    if not os.path.exists(path):
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with atomic_path(path) as partial:
            try:
                _fetch(source_url, partial, sha256)
            except (OSError, http.client.HTTPException) as error:
                raise DownloadError(f"cannot download {source_url} ({error}). Put the file at {path}.") from None
        print("Successfully downloaded", filename, os.path.getsize(path), "bytes.")
    return path


def _fetch(url: str, path: Path, sha256: Optional[str]) -> None:
    digest = hashlib.sha256()
    with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
        size = int(response.headers.get("Content-Length", 0))
        with tqdm(desc=path.name, total=size or None, unit="B", unit_scale=True) as progress:
            for chunk in iter(lambda: response.read(_CHUNK_BYTES), b""):
                digest.update(chunk)
                progress.update(file.write(chunk))
        if file.tell() < size:
            raise OSError(f"the connection closed after {file.tell()} of {size} bytes")
    if sha256 not in (None, digest.hexdigest()):
        raise OSError(f"its SHA-256 is {digest.hexdigest()}, not {sha256}")
