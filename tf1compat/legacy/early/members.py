"""Members and keywords that TensorFlow's classes lost.

They are put back on the classes themselves, since TensorFlow makes instances too. Each was an error without this.
"""

import functools
from typing import Any

from tf1compat._tf import v1
from tf1compat.legacy.early.calls import Function, rename


def restore() -> None:
    v1.TensorArray.pack = v1.TensorArray.stack
    v1.TensorArray.unpack = v1.TensorArray.unstack
    v1.SparseTensor.__init__ = _taking_shape(v1.SparseTensor.__init__)
    v1.SparseTensorValue.__new__ = staticmethod(_taking_shape(v1.SparseTensorValue.__new__))
    v1.SparseTensorValue.shape = v1.SparseTensorValue.dense_shape


def _taking_shape(constructor: Function) -> Function:
    @functools.wraps(constructor)
    def construct(*args: Any, **kwargs: Any) -> Any:
        return constructor(*args, **rename(kwargs, shape="dense_shape"))

    return construct
