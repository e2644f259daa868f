"""Wrappers for h5py's methods. Before h5py 3, a string came back as it was written, as text or as bytes."""

from typing import Any, Callable, Iterator, List, Optional, Tuple

import h5py
import numpy as np


class _Empty(np.ndarray):
    """What an empty list comes back as. It was false until NumPy 2.2, and Keras 2 tests it."""

    def __bool__(self) -> bool:
        return False


def read_attribute(
    real: Callable[..., Any], attributes: h5py.AttributeManager, name: str, *default: object, **options: object
) -> object:
    """`attrs[name]` and `attrs.get`."""
    value = real(attributes, name, *default, **options)
    return _as_written(attributes, name, value) if name in attributes else value


def attribute_items(real: Callable[..., Any], attributes: h5py.AttributeManager) -> List[Tuple[str, object]]:
    return [(name, _as_written(attributes, name, value)) for name, value in real(attributes)]


def attribute_values(real: Callable[..., Any], attributes: h5py.AttributeManager) -> List[object]:
    return [_as_written(attributes, name, value) for name, value in zip(attributes, real(attributes))]


def read_dataset(real: Callable[..., Any], dataset: h5py.Dataset, index: object) -> object:
    return real(dataset, index) if _encoding(dataset.dtype) != "utf-8" else dataset.asstr()[index]


def iterate_dataset(real: Callable[..., Any], dataset: h5py.Dataset) -> Iterator[object]:
    return real(dataset) if _encoding(dataset.dtype) != "utf-8" else iter(dataset.asstr()[()])


def whole_dataset(dataset: h5py.Dataset) -> object:
    """The removed attribute `value`."""
    return read_dataset(h5py.Dataset.__getitem__, dataset, ())


def _as_written(attributes: h5py.AttributeManager, name: str, value: Any) -> object:
    if np.shape(value) == (0,):
        return value.view(_Empty)
    if _encoding(attributes.get_id(name).dtype) != "ascii":
        return value
    encoded = np.frompyfunc(lambda text: text.encode("utf-8", "surrogateescape"), 1, 1)(np.asarray(value, object))
    return encoded.astype(bytes) if np.ndim(encoded) else encoded


def _encoding(dtype: np.dtype) -> Optional[str]:
    """The encoding of a string of variable length: "ascii" if it was written as bytes. None for any other dtype."""
    string = h5py.check_string_dtype(dtype)
    return string.encoding if string and string.length is None else None
