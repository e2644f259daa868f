"""`tf.nn.convolution`, `tf.nn.conv2d_transpose` and related functions."""

from typing import Any

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import count_unbuilt, unknown_op_count


@swapping.after_call(v1.nn.convolution, before=changes.CONVOLUTION_SKIPS_RATE)
def convolution(result: Tensor) -> None:
    """Count the constant that was made of the dilation rate even when it was 1."""
    if tf.is_symbolic_tensor(result) and result.op.type != "BatchToSpaceND":
        count_unbuilt(1)


@swapping.wraps_calls(internals.nn_ops.convolution_internal)
def convolve(original: Function, input: TensorLike, filters: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
    """Give filters that are an array the dtype of the input. Today they keep their own, which is often float64."""
    if tf.is_tensor(input) and not tf.is_tensor(filters):
        filters = v1.convert_to_tensor(filters, input.dtype.base_dtype, name="filters")
    return original(input, filters, *args, **kwargs)


@swapping.after_call(internals.gen_nn_ops.conv2d_backprop_input)
def conv2d_transpose(result: Tensor) -> None:
    """Take the static batch size from `output_shape` too. Today it comes from the input alone."""
    if tf.is_symbolic_tensor(result) and result.shape.as_list()[0] is None:
        requested = internals.tensor_util.constant_value_as_shape(result.op.inputs[0])
        if requested.rank == 4:
            result.set_shape([requested[0], None, None, None])


unknown_op_count("nn.convolution", before=changes.OP_COUNTS_1_2)
unknown_op_count("nn.depthwise_conv2d", "nn.separable_conv2d", before=changes.OP_COUNTS_1_0)
