"""h5py as it was before version 3, when a string came back as it was written, as text or as bytes."""

from __future__ import annotations

import os
from typing import Any, Iterator, List, Optional, Tuple

import h5py
import numpy as np

from tf1compat.aliases import Function
from tf1compat.old_libs.tables import LibraryTable


class _Empty(np.ndarray):
    """What an empty list comes back as. It was false until NumPy 2.2, and Keras 2 tests it."""

    def __bool__(self) -> bool:
        return False

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Pickle as a plain array, which loads without tf1compat."""
        return np.asarray(self).__reduce_ex__(protocol)


def read_attribute(real: Function, attributes: h5py.AttributeManager, name: str, *args: Any, **kwargs: Any) -> object:
    value = real(attributes, name, *args, **kwargs)
    return _as_written(attributes, name, value) if name in attributes else value


def attribute_items(real: Function, attributes: h5py.AttributeManager) -> List[Tuple[str, object]]:
    return [(name, _as_written(attributes, name, value)) for name, value in real(attributes)]


def attribute_values(real: Function, attributes: h5py.AttributeManager) -> List[object]:
    return [_as_written(attributes, name, value) for name, value in zip(attributes, real(attributes))]


def read_dataset(real: Function, dataset: h5py.Dataset, index: object) -> object:
    return real(dataset, index) if _encoding(dataset.dtype) != "utf-8" else dataset.asstr()[index]


def iterate_dataset(real: Function, dataset: h5py.Dataset) -> Iterator[object]:
    return real(dataset) if _encoding(dataset.dtype) != "utf-8" else iter(dataset.asstr()[()])


def open_file(
    real: Function, file: h5py.File, name: Any, mode: Optional[str] = None, *args: Any, **kwargs: Any
) -> None:
    """With no mode, create a file that is missing, and open one for writing too if that is allowed."""
    if mode is None and isinstance(name, (str, bytes, os.PathLike)):
        mode = "r" if os.path.exists(name) and not os.access(name, os.W_OK) else "a"
    real(file, name, mode or "r", *args, **kwargs)


def _as_written(attributes: h5py.AttributeManager, name: str, value: Any) -> object:
    if np.shape(value) == (0,):
        return value.view(_Empty)
    if _encoding(attributes.get_id(name).dtype) != "ascii":
        return value
    encoded = np.frompyfunc(lambda text: text.encode("utf-8", "surrogateescape"), 1, 1)(np.asarray(value, object))
    return encoded.astype(bytes) if np.ndim(encoded) else encoded


def _encoding(dtype: np.dtype) -> Optional[str]:
    """Return the encoding of variable-length strings ("ascii" if written as bytes), or None for another dtype."""
    string = h5py.check_string_dtype(dtype)
    return string.encoding if string and string.length is None else None


TABLES = [
    LibraryTable(
        since="3.0",
        attributes={"h5py:Dataset.value": lambda dataset: read_dataset(h5py.Dataset.__getitem__, dataset, ())},
        methods={
            "h5py:AttributeManager.__getitem__": read_attribute,
            "h5py:AttributeManager.get": read_attribute,
            "h5py:AttributeManager.items": attribute_items,
            "h5py:AttributeManager.values": attribute_values,
            "h5py:File.__init__": open_file,
            "h5py:Dataset.__getitem__": read_dataset,
            "h5py:Dataset.__iter__": iterate_dataset,
        },
    )
]
