"""Members and keywords that TensorFlow's classes lost.

They are put back on the classes themselves, since TensorFlow makes instances too. Each was an error without this.
"""

from tf1compat._tf import v1
from tf1compat.signatures import OldSignature, wrapped

_TAKING_SHAPE = OldSignature(renamed={"shape": "dense_shape"})


def restore() -> None:
    v1.TensorArray.pack = v1.TensorArray.stack
    v1.TensorArray.unpack = v1.TensorArray.unstack
    v1.SparseTensor.__init__ = wrapped(v1.SparseTensor.__init__, _TAKING_SHAPE)
    v1.SparseTensorValue.__new__ = staticmethod(wrapped(v1.SparseTensorValue.__new__, _TAKING_SHAPE))
    v1.SparseTensorValue.shape = v1.SparseTensorValue.dense_shape
