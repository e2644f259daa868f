"""`tf.nn.convolution`, `tf.nn.conv2d_transpose` and related functions."""

from typing import Any

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Tensor
from tf1compat.legacy.registry import register
from tf1compat.legacy.seeds.op_counts import count_unbuilt, unknown_op_count
from tf1compat.name_tables import NameTable

register(NameTable(names={"nn.deconv2d": "tf.nn.conv2d_transpose"}, on_tf1=True))


@swapping.wraps_calls(v1.nn.convolution, before=changes.CONVOLUTION_SKIPS_RATE)
def convolution(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Count the constant that was made of the dilation rate even when it was 1."""
    result = original(*args, **kwargs)
    if tf.is_symbolic_tensor(result) and result.op.type != "BatchToSpaceND":
        count_unbuilt(1)
    return result


@swapping.wraps_calls(internals.gen_nn_ops.conv2d_backprop_input)
def conv2d_transpose(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Take the static batch size from `output_shape` too. Today it comes from the input alone."""
    result = original(*args, **kwargs)
    if tf.is_symbolic_tensor(result) and result.shape.as_list()[0] is None:
        requested = internals.tensor_util.constant_value_as_shape(result.op.inputs[0])
        if requested.rank == 4:
            result.set_shape([requested[0], None, None, None])
    return result


unknown_op_count("nn.convolution", before=changes.OP_COUNTS_1_2)
unknown_op_count("nn.depthwise_conv2d", "nn.separable_conv2d", before=changes.OP_COUNTS_1_0)
