"""The operators of shapes. TensorFlow's own code relies on today's, so only old code gets the old ones."""

from typing import Any

from tf1compat.aliases import Function
from tf1compat.old_libs.tables import LibraryTable

_SHAPES = "tensorflow.python.framework.tensor_shape"


def _are_equal(real: Function, shape: Any, other: object) -> object:
    """An unknown size was equal only to itself, so two tensors with an open batch size had different shapes."""
    is_open = shape.rank is not None and not shape.is_fully_defined()
    return shape is other if is_open else real(shape, other)


TABLES = [
    LibraryTable(
        since="2.0",
        methods={f"{_SHAPES}:TensorShape.__eq__": _are_equal, f"{_SHAPES}:Dimension.__bool__": lambda real, size: True},
    )
]
