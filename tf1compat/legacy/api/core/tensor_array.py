"""`tf.TensorArray`."""

from typing import Any

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import tensor_array_ops
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.aliases import Function, Name, Tensor
from tf1compat.legacy.seeds.op_counts import counted_as, unknown_op_count
from tf1compat.patching import patch

_WHEN = "the old name is used, which is an error otherwise"
patch(v1.TensorArray, "pack", v1.TensorArray.stack, when=_WHEN, why="0.x had this name for stack.")
patch(v1.TensorArray, "unpack", v1.TensorArray.unstack, when=_WHEN, why="0.x had this name for unstack.")
unknown_op_count("TensorArray.__init__", before=changes.OP_COUNTS_1_0)


@replaces(tensor_array_ops._GraphTensorArray.size)
def size(array: tf.TensorArray, name: Name = None) -> Tensor:
    """Always build a TensorArraySize op. Today a fixed size is returned as it was given."""
    return tf.raw_ops.TensorArraySizeV3(handle=array.handle, flow_in=array.flow, name=name)


@replaces(tensor_array_ops._GraphTensorArray.stack)
def stack(array: tf.TensorArray, name: Name = None) -> Tensor:
    """Leave the number of rows of the result unknown. Today it is set from a fixed size."""
    with v1.colocate_with(array.handle), v1.name_scope(name, "TensorArrayStack", [array.handle]):
        return array.gather(v1.range(0, array.size()), name=name)


@wraps_calls(tensor_array_ops._GraphTensorArray.concat)
def concat(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Count one op. Today the size of the array is read too, for the static shape."""
    with counted_as(1):
        return original(*args, **kwargs)
