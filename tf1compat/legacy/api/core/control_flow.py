"""Loops and branches: `tf.while_loop`, `tf.map_fn`, `tf.scan`, the folds, `tf.case` and `tf.TensorArray`."""

from typing import Any

from tf1compat import changes, patching
from tf1compat._tf import graph_state, internals, swapping, tf, v1
from tf1compat.aliases import Function, Name, Nested, Tensor
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as, unknown_op_count

_UNLIMITED = "the next loop has no limit"
_WHEN = "the old name is used, which is an error otherwise"


@swapping.wraps_calls(v1.while_loop, before=changes.MAP_LOOP_LIMITED)
def while_loop(original: Function, *args: Any, **kwargs: Any) -> Nested:
    """Leave out `maximum_iterations`, and so a second counter, for a caller that did not pass it yet."""
    if graph_state.notes(v1.get_default_graph()).pop(_UNLIMITED, False):
        kwargs.pop("maximum_iterations", None)
    return original(*args, **kwargs)


def without_iteration_limit(build_loop: Function, *args: Any, **kwargs: Any) -> Nested:
    """Call `build_loop`, and drop the `maximum_iterations` that it passes to `while_loop`."""
    with graph_state.noting(v1.get_default_graph(), _UNLIMITED, True):
        return build_loop(*args, **kwargs)


@swapping.wraps_calls(v1.map_fn, before=changes.MAP_LOOP_LIMITED)
def map_fn(original: Function, fn: Function, elems: Nested, dtype: Nested = None, *args: Any, **kwargs: Any) -> Nested:
    """Build the loop without a limit on its iterations, and count the rows in the graph."""
    _count_rows(elems, dtype)
    return without_iteration_limit(original, fn, elems, dtype, *args, **kwargs)


@swapping.wraps_calls(v1.scan, before=changes.SCAN_LOOP_LIMITED)
def scan(
    original: Function, fn: Function, elems: Nested, initializer: Nested = None, *args: Any, **kwargs: Any
) -> Nested:
    """Build the loop without a limit on its iterations, and count the rows in the graph."""
    _count_rows(elems, initializer)
    return without_iteration_limit(original, fn, elems, initializer, *args, **kwargs)


def _count_rows(elems: Nested, result_structure: Nested) -> None:
    """Count a known number of rows as a slice of the shape (five ops). Today it is a constant in each TensorArray."""
    inputs = tf.nest.flatten(elems)
    if not tf.is_tensor(inputs[0]) or inputs[0].shape[:1].is_fully_defined():
        results = inputs if result_structure is None else tf.nest.flatten(result_structure)
        count_unbuilt(5 - len(inputs) - len(results))


patching.patch(v1.TensorArray, "pack", v1.TensorArray.stack, when=_WHEN, why="0.x had this name for stack.")
patching.patch(v1.TensorArray, "unpack", v1.TensorArray.unstack, when=_WHEN, why="0.x had this name for unstack.")


@swapping.replaces(internals.tensor_array_ops._GraphTensorArray.size)
def tensor_array_size(array: tf.TensorArray, name: Name = None) -> Tensor:
    """Always build a TensorArraySize op. Today a fixed size is returned as it was given."""
    return tf.raw_ops.TensorArraySizeV3(handle=array.handle, flow_in=array.flow, name=name)


@swapping.replaces(internals.tensor_array_ops._GraphTensorArray.stack)
def tensor_array_stack(array: tf.TensorArray, name: Name = None) -> Tensor:
    """Leave the number of rows of the result unknown. Today it is set from a fixed size."""
    with v1.colocate_with(array.handle), v1.name_scope(name, "TensorArrayStack", [array.handle]):
        return array.gather(v1.range(0, array.size()), name=name)


@swapping.wraps_calls(internals.tensor_array_ops._GraphTensorArray.concat)
def tensor_array_concat(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Count one op. Today the size of the array is read too, for the static shape."""
    with counted_as(1):
        return original(*args, **kwargs)


unknown_op_count("case", before=changes.OP_COUNTS_1_5)
unknown_op_count("foldl", "foldr", before=changes.OP_COUNTS_1_15)
unknown_op_count("vectorized_map")
unknown_op_count("TensorArray.__init__", before=changes.OP_COUNTS_1_0)
