"""networkx 1.11. Its matrices are arrays now, for which `*` is no matrix product and `sum(1)` no column."""

from typing import Any

from tf1compat import targets
from tf1compat.aliases import Function
from tf1compat.old_libs.tables import LibraryTable, wrapping

MATRICES = "adjacency_matrix incidence_matrix laplacian_matrix normalized_laplacian_matrix"


def _as_sparse_matrix(real: Function, *args: Any, **kwargs: Any) -> object:
    array = real(*args, **kwargs)
    return targets.load(f"scipy.sparse:{array.format}_matrix")(array)


def to_scipy_sparse_matrix(*args: Any, **kwargs: Any) -> object:
    return _as_sparse_matrix(targets.load("networkx:to_scipy_sparse_array"), *args, **kwargs)


def to_numpy_matrix(*args: Any, **kwargs: Any) -> object:
    return targets.load("numpy:asmatrix")(targets.load("networkx:to_numpy_array")(*args, **kwargs))


TABLES = [
    LibraryTable(
        only_if_missing=True,
        names={
            "networkx.from_numpy_matrix": "networkx:from_numpy_array",
            "networkx.from_scipy_sparse_matrix": "networkx:from_scipy_sparse_array",
            "networkx.to_numpy_matrix": to_numpy_matrix,
            "networkx.to_scipy_sparse_matrix": to_scipy_sparse_matrix,
        },
        attributes={"networkx:Graph.node": lambda graph: graph.nodes},
    ),
    wrapping("networkx", MATRICES, _as_sparse_matrix, since="3.0"),
]
