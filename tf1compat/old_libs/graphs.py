"""networkx's matrices. They are arrays now, for which `*` is no matrix product and `sum(1)` no column."""

from typing import Any, Callable

import networkx
import numpy as np
import scipy.sparse


def as_sparse_matrix(real: Callable[..., Any], *arguments: object, **options: object) -> scipy.sparse.spmatrix:
    array = real(*arguments, **options)
    return getattr(scipy.sparse, f"{array.format}_matrix")(array)


def to_scipy_sparse_matrix(*arguments: object, **options: object) -> scipy.sparse.spmatrix:
    return as_sparse_matrix(networkx.to_scipy_sparse_array, *arguments, **options)


def to_numpy_matrix(*arguments: object, **options: object) -> np.matrix:
    return np.asmatrix(networkx.to_numpy_array(*arguments, **options))
