"""Static shapes that TensorFlow 1 knew and TensorFlow 2 leaves open."""

from typing import Any, Callable

from tf1compat._tf import tf
from tf1compat._tf.private import require
from tf1compat._tf.v2.rerouting import surrounds

_transposed_convolution = require("Old static shapes", "tensorflow.python.ops.gen_nn_ops:conv2d_backprop_input")
_as_shape = require("Old static shapes", "tensorflow.python.framework.tensor_util:constant_value_as_shape")


def restore() -> None:
    surrounds(_transposed_convolution)(_with_requested_batch_size)


def _with_requested_batch_size(convolve: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """TensorFlow 2 takes the batch size from the input alone. Old code reshapes to the result's static shape."""
    result = convolve(*args, **kwargs)
    if tf.is_symbolic_tensor(result) and result.shape.as_list()[0] is None:
        requested = _as_shape(result.op.inputs[0])
        if requested.rank == 4:
            result.set_shape([requested[0], None, None, None])
    return result
