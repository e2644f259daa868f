"""`tf.Dimension`."""

from tf1compat._tf import IS_TF1, behaviour, v1
from tf1compat.aliases import Function
from tf1compat.patching import patch
from tf1compat.signatures import wrapped


def _with_integer(original: Function, dimension: v1.Dimension, value: object) -> None:
    original(dimension, int(value) if type(value) is bool and behaviour.is_tf1() else value)


if not IS_TF1:
    patch(
        v1.Dimension,
        "__init__",
        wrapped(v1.Dimension.__init__, _with_integer),
        when="a size is a boolean, under TF1 behaviour",
        why="True was a size of 1. TensorFlow 2 keeps it as it is, and fails when it stores the shape.",
    )
