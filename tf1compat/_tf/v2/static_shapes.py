"""Static shapes as TensorFlow 1 made them."""

from typing import Any, Callable

from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat._tf.v2.rerouting import surrounds

_transposed_convolution = require("Old static shapes", "tensorflow.python.ops.gen_nn_ops:conv2d_backprop_input")
_as_shape = require("Old static shapes", "tensorflow.python.framework.tensor_util:constant_value_as_shape")


def restore() -> None:
    surrounds(_transposed_convolution)(_with_requested_batch_size)
    _count_booleans()


def _count_booleans() -> None:
    """`True` was a size of 1. TensorFlow 2 keeps it as it is, and fails when it stores the shape."""
    initialize = v1.Dimension.__init__

    def initialize_with_integer(self: Any, value: Any) -> None:
        initialize(self, int(value) if type(value) is bool else value)

    v1.Dimension.__init__ = initialize_with_integer


def _with_requested_batch_size(convolve: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """TensorFlow 2 takes the batch size from the input alone. Old code reshapes to the result's static shape."""
    result = convolve(*args, **kwargs)
    if tf.is_symbolic_tensor(result) and result.shape.as_list()[0] is None:
        requested = _as_shape(result.op.inputs[0])
        if requested.rank == 4:
            result.set_shape([requested[0], None, None, None])
    return result
