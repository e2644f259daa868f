"""`tf.keras.utils.HDF5Matrix`."""

from typing import Callable, Optional, Sequence, Tuple, Union

import h5py
import numpy as np


class HDF5Matrix:
    """The rows from `start` to `end` of a dataset in a file, which are read when they are indexed."""

    def __init__(
        self,
        datapath: str,
        dataset: str,
        start: int = 0,
        end: Optional[int] = None,
        normalizer: Optional[Callable[[np.ndarray], np.ndarray]] = None,
    ) -> None:
        self.data = h5py.File(datapath, "r")[dataset]
        self.start, self.end, self.normalizer = start, len(self.data) if end is None else end, normalizer
        self.dtype, self.ndim = self.data.dtype, self.data.ndim

    def __len__(self) -> int:
        return self.end - self.start

    @property
    def shape(self) -> Tuple[int, ...]:
        return (len(self), *self.data.shape[1:])

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))

    def __getitem__(self, key: Union[int, slice, Sequence[int]]) -> np.ndarray:
        if isinstance(key, slice):
            stop = len(self) if key.stop is None else key.stop
            last, rows = stop - 1, slice(self.start + (key.start or 0), self.start + stop)
        else:
            last, rows = np.max(key), np.add(key, self.start).tolist()
        if last >= len(self):
            raise IndexError(f"row {last} is past the end of {len(self)} rows")
        return self.normalizer(self.data[rows]) if self.normalizer else self.data[rows]
