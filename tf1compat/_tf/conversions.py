"""Converting a value to a tensor in the ways that are private today."""

from typing import Any

from tf1compat._tf.private import require
from tf1compat.aliases import Tensor

_convert = require("convert_to_tensor(as_ref=True)", "tensorflow.python.framework.ops:internal_convert_to_tensor")


def to_reference(*args: Any, **kwargs: Any) -> Tensor:
    """Call `convert_to_tensor` so that a variable gives the tensor through which it can be assigned."""
    return _convert(*args, as_ref=True, **kwargs)
