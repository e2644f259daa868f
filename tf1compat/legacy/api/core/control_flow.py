"""Loops, branches and assertions: `tf.while_loop`, `tf.map_fn`, `tf.TensorArray`, `tf.assert_equal` and others."""

from functools import partial
from typing import Any, Optional

from tf1compat import changes, patching
from tf1compat._tf import graph_state, internals, swapping, tf, v1
from tf1compat.aliases import Function, Name, Nested, Operation, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import count_unbuilt, fixed_op_count, unknown_op_count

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
@swapping.wraps_calls(v1.scan, before=changes.SCAN_LOOP_LIMITED)
def loop_over_rows(original: Function, fn: Function, elems: Nested, *args: Any, **kwargs: Any) -> Nested:
    """Build the loop without a limit on its iterations, and count the rows in the graph."""
    inputs = tf.nest.flatten(elems)
    if not tf.is_tensor(inputs[0]) or inputs[0].shape[:1].is_fully_defined():
        results = args[0] if args else kwargs.get("dtype", kwargs.get("initializer"))
        # A known number of rows was a slice of the shape, in five ops. Today it is a constant in each TensorArray.
        count_unbuilt(5 - len(inputs) - len(inputs if results is None else tf.nest.flatten(results)))
    return without_iteration_limit(original, fn, elems, *args, **kwargs)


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


# Each string in the message of an assertion is a constant, and so counts for the seeds.
@swapping.replaces(internals.check_ops._binary_assert, before=changes.ASSERTIONS_SHARE_CODE)
def compare(
    symbol: str,
    default_name: str,
    comparison: Function,
    static_comparison: Optional[Function],
    x: TensorLike,
    y: TensorLike,
    data: Nested = None,
    summarize: Optional[int] = None,
    message: Optional[str] = None,
    name: Name = None,
) -> Operation:
    """Split the message into as many strings as the emulated version did."""
    if tf.executing_eagerly():
        return NotImplemented
    with v1.name_scope(name, default_name, [x, y, data]):
        x, y = v1.convert_to_tensor(x, name="x"), v1.convert_to_tensor(y, name="y")
        condition = f"Condition x {symbol} y did not hold element-wise: "
        if not changes.ASSERTIONS_NAME_OPERANDS.happened:
            details = [condition + "x = ", x.name, x, "y = ", y.name, y]
        elif symbol == "==" or (symbol in ("!=", "<") and changes.ASSERTIONS_SPLIT_MESSAGE.happened):
            details = [condition, f"x ({x.name}) = ", x, f"y ({y.name}) = ", y]
        else:
            details = [f"{condition}x ({x.name}) = ", x, f"y ({y.name}) = ", y]
        shown = [message or "", *details] if data is None else data
        return v1.Assert(v1.reduce_all(comparison(x, y)), shown, summarize)


_assert_equal = partial(compare, "==", "assert_equal", v1.equal, None)
swapping.replaces(v1.assert_equal, changes.ASSERTIONS_SHARE_CODE, why="Assert even when `x is y`.")(_assert_equal)
unknown_op_count("assert_positive", "assert_non_negative", before=changes.OP_COUNTS_1_2)
unknown_op_count("is_non_decreasing", "is_strictly_increasing")
# Today the size of the array is read too, for the static shape.
fixed_op_count(internals.tensor_array_ops._GraphTensorArray.concat, 1)
unknown_op_count("case", before=changes.OP_COUNTS_1_5)
unknown_op_count("foldl", "foldr", before=changes.OP_COUNTS_1_15)
unknown_op_count("vectorized_map")
unknown_op_count("TensorArray.__init__", before=changes.OP_COUNTS_1_0)
