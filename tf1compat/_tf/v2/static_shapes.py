"""Static shapes as TensorFlow 1 made them."""

from typing import Any, Callable

from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat._tf.swapping import wraps_calls

_transposed_convolution = require("Old static shapes", "tensorflow.python.ops.gen_nn_ops:conv2d_backprop_input")
_as_shape = require("Old static shapes", "tensorflow.python.framework.tensor_util:constant_value_as_shape")


def restore() -> None:
    wraps_calls(_transposed_convolution)(_with_requested_batch_size)
    wraps_calls(tf.SparseTensor.__init__)(_leaving_shape_feedable)
    wraps_calls(v1.sparse_tensor_dense_matmul)(_leaving_shape_feedable)
    _count_booleans()


def _leaving_shape_feedable(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """TensorFlow 2 reads a constant `dense_shape` in these calls, which forbids feeding the sparse tensor."""
    graph = v1.get_default_graph()
    arguments = (*args, *kwargs.values())
    given = [getattr(value, "_dense_shape", value) for value in arguments]
    forbidden = {id(tensor) for tensor in given if isinstance(tensor, tf.Tensor) and not graph.is_feedable(tensor)}
    result = original(*args, **kwargs)
    for sparse in arguments:
        if isinstance(sparse, tf.SparseTensor) and id(sparse.dense_shape) not in forbidden:
            graph._unfeedable_tensors.discard(sparse.dense_shape)
    return result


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
