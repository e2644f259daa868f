"""`tf.contrib.stateless`, which moved to `tf.random`."""

from typing import Any

from tf1compat._tf import tf
from tf1compat.aliases import Function, Tensor
from tf1compat.legacy.registry import adapts, register
from tf1compat.name_tables import NameTable, moved
from tf1compat.signatures import OldSignature

_NAMES = """stateless_multinomial stateless_random_normal=stateless_normal stateless_random_uniform=stateless_uniform
    stateless_truncated_normal"""
register(NameTable(names=moved("contrib.stateless", "tf.random", _NAMES)))


@adapts("contrib.stateless.stateless_random_normal", "contrib.stateless.stateless_random_uniform")
@adapts("contrib.stateless.stateless_truncated_normal")
def with_dtype_third(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Accept a dtype as the third argument, where it stood before the distributions had parameters."""
    if len(args) > 2 and isinstance(args[2], (tf.DType, type)):
        return OldSignature("_ _ dtype name")(original, *args, **kwargs)
    return original(*args, **kwargs)
