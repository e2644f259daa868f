"""Gradients of writing to a TensorArray. Today's wait for the op's own output, which a loop then has to stack."""

from typing import List, Optional

from tf1compat._tf import tf
from tf1compat._tf.internals import tensor_array_grad
from tf1compat._tf.swapping import replaces_gradient
from tf1compat.aliases import Operation, Tensor


def _gradient_array(op: Operation, flow: Tensor) -> tf.TensorArray:
    array = tf.TensorArray(op.get_attr("T"), handle=op.inputs[0], flow=flow, colocate_with_first_write_call=False)
    return array.grad(source=tensor_array_grad._GetGradSource(flow), flow=flow)


@replaces_gradient("TensorArrayWriteV3")
def tensor_array_write(op: Operation, flow: Tensor) -> List[Optional[Tensor]]:
    """Read the gradient without waiting for the op's own output."""
    return [None, None, _gradient_array(op, flow).read(op.inputs[1]), flow]


@replaces_gradient("TensorArrayScatterV3")
def tensor_array_scatter(op: Operation, flow: Tensor) -> List[Optional[Tensor]]:
    """Gather the gradient without waiting for the op's own output."""
    return [None, None, _gradient_array(op, flow).gather(op.inputs[1]), flow]


@replaces_gradient("TensorArraySplitV3")
def tensor_array_split(op: Operation, flow: Tensor) -> List[Optional[Tensor]]:
    """Concatenate the gradient without waiting for the op's own output."""
    return [None, _gradient_array(op, flow).concat(), None, flow]
