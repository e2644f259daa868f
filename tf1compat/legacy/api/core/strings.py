"""`tf.strings`."""

from typing import Any

from tf1compat._tf import swapping, tf, v1
from tf1compat.aliases import Function, Nested, TensorLike


@swapping.wraps_calls(v1.strings.split)
def split(
    original: Function,
    input: TensorLike = None,
    sep: TensorLike = None,
    maxsplit: int = -1,
    result_type: str = "SparseTensor",
    source: TensorLike = None,
    *args: Any,
    **kwargs: Any,
) -> Nested:
    """Split a single string into a vector. Today it counts as a batch of one."""
    text = source if input is None else input
    is_single = isinstance(text, (str, bytes)) or (tf.is_tensor(text) and text.shape.ndims == 0)
    if is_single and result_type == "RaggedTensor":
        return tf.strings.split(text, sep, maxsplit, *args, **kwargs)
    return original(input, sep, maxsplit, result_type, source, *args, **kwargs)
