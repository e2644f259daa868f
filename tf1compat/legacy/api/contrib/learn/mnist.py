"""The MNIST reader of the tutorials. It shuffles with NumPy's global generator, as the old one did."""

import gzip
import zlib
from typing import IO, Optional, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat.aliases import DType, TensorLike
from tf1compat.errors import UsageError
from tf1compat.legacy.api.contrib.learn.datasets import Datasets, maybe_download

__all__ = [
    "DEFAULT_SOURCE_URL",
    "DataSet",
    "dense_to_one_hot",
    "extract_images",
    "extract_labels",
    "load_mnist",
    "read_data_sets",
]

DEFAULT_SOURCE_URL = "https://storage.googleapis.com/cvdf-datasets/mnist/"
SHA256 = {
    "train-images-idx3-ubyte.gz": "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609",
    "train-labels-idx1-ubyte.gz": "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c",
    "t10k-images-idx3-ubyte.gz": "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6",
    "t10k-labels-idx1-ubyte.gz": "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6",
}


class DataSet:
    """Images and labels, served in batches. Old code reads and replaces the underscore attributes."""

    def __init__(
        self,
        images: TensorLike,
        labels: TensorLike,
        fake_data: bool = False,
        one_hot: bool = False,
        dtype: DType = tf.float32,
        reshape: bool = True,
        seed: Optional[int] = None,
    ) -> None:
        if changes.MNIST_RESEEDS_NUMPY.happened:
            np.random.seed(v1.get_seed(None)[0] if seed is None else v1.get_seed(seed)[1])
        dtype = tf.as_dtype(dtype).base_dtype
        if dtype not in (tf.uint8, tf.float32):
            raise TypeError(f"images are uint8 or float32, not {dtype.name}")
        if not fake_data:
            if len(images) != len(labels):
                raise UsageError(f"there are {len(images)} images but {len(labels)} labels")
            if reshape:
                images = images.reshape(len(images), images.shape[1] * images.shape[2])
            if dtype == tf.float32:
                images = images.astype(np.float32) * np.float32(1 / 255)
        self.one_hot = one_hot
        self._images, self._labels = images, labels
        self._num_examples = 10000 if fake_data else len(images)
        self._epochs_completed = self._index_in_epoch = 0

    images = property(lambda self: self._images)
    labels = property(lambda self: self._labels)
    num_examples = property(lambda self: self._num_examples)
    epochs_completed = property(lambda self: self._epochs_completed)

    def next_batch(
        self, batch_size: int, fake_data: bool = False, shuffle: bool = True
    ) -> Tuple[TensorLike, TensorLike]:
        if fake_data:
            image, label = [1] * 784, [1] + [0] * 9 if self.one_hot else 0
            return [image] * batch_size, [label] * batch_size
        if shuffle and changes.MNIST_WHOLE_EPOCHS.happened and self._epochs_completed == self._index_in_epoch == 0:
            self._shuffle()
        left = self._num_examples - self._index_in_epoch
        if batch_size <= left:
            return self._take(batch_size)

        last_images, last_labels = self._take(left if changes.MNIST_WHOLE_EPOCHS.happened else 0)
        self._epochs_completed += 1
        self._index_in_epoch = 0
        if shuffle:
            self._shuffle()
        images, labels = self._take(batch_size - len(last_images))
        return np.concatenate([last_images, images]), np.concatenate([last_labels, labels])

    def _take(self, count: int) -> Tuple[TensorLike, TensorLike]:
        rows = slice(self._index_in_epoch, self._index_in_epoch + count)
        self._index_in_epoch = rows.stop
        return self._images[rows], self._labels[rows]

    def _shuffle(self) -> None:
        order = np.random.permutation(self._num_examples)
        self._images, self._labels = self._images[order], self._labels[order]


def dense_to_one_hot(labels_dense: np.ndarray, num_classes: int) -> np.ndarray:
    return np.eye(num_classes)[labels_dense.ravel()]


def extract_images(f: IO[bytes]) -> np.ndarray:
    return _read_idx(f, rank=3)[..., np.newaxis]


def extract_labels(f: IO[bytes], one_hot: bool = False, num_classes: int = 10) -> np.ndarray:
    labels = _read_idx(f, rank=1)
    return dense_to_one_hot(labels, num_classes) if one_hot else labels


def read_data_sets(
    train_dir: str,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: DType = tf.float32,
    reshape: bool = True,
    validation_size: int = 5000,
    seed: Optional[int] = None,
    source_url: Optional[str] = DEFAULT_SOURCE_URL,
) -> Datasets:
    if fake_data:
        return Datasets(*(DataSet([], [], True, one_hot, dtype, seed=seed) for _ in Datasets._fields))

    def opened(name: str) -> IO[bytes]:
        # Another source may well serve other data under the same names, as Fashion-MNIST's does.
        sha256 = SHA256[name] if source_url in (None, "", DEFAULT_SOURCE_URL) else None
        return open(maybe_download(name, train_dir, (source_url or DEFAULT_SOURCE_URL) + name, sha256=sha256), "rb")

    def read(part: str) -> Tuple[TensorLike, TensorLike]:
        with opened(f"{part}-images-idx3-ubyte.gz") as images, opened(f"{part}-labels-idx1-ubyte.gz") as labels:
            return extract_images(images), extract_labels(labels, one_hot)

    (images, labels), test = read("train"), read("t10k")
    if not 0 <= validation_size <= len(images):
        raise UsageError(f"validation_size is {validation_size}, but there are {len(images)} training images")
    train = images[validation_size:], labels[validation_size:]
    validation = images[:validation_size], labels[:validation_size]
    return Datasets(*(DataSet(*part, dtype=dtype, reshape=reshape, seed=seed) for part in (train, validation, test)))


def load_mnist(train_dir: str = "MNIST-data") -> Datasets:
    return read_data_sets(train_dir)


def _read_idx(file: IO[bytes], rank: int) -> np.ndarray:
    """Read an array of bytes from a gzipped IDX file, which has a type code, the big-endian sizes, then the data."""
    print("Extracting", file.name)
    try:
        content = gzip.decompress(file.read())
        if content[:4] != bytes([0, 0, 8, rank]):
            raise ValueError(f"it does not hold bytes in {rank} dimensions")
        shape = np.frombuffer(content, ">u4", count=rank, offset=4)
        return np.frombuffer(content, np.uint8, offset=4 + shape.nbytes).reshape(shape)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise UsageError(f"{file.name} is not an MNIST file ({error}). Delete it to download it again.") from None
