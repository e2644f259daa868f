"""The loops inside `tf.map_fn`, `tf.scan` and the folds, and `tf.case`."""

from typing import Any

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.graph_state import notes, noting
from tf1compat._tf.swapping import wraps_calls
from tf1compat.aliases import Function, Nested
from tf1compat.legacy.seeds.op_counts import count_unbuilt, unknown_op_count

_UNLIMITED = "the next loop has no limit"


@wraps_calls(v1.while_loop, before=changes.MAP_LOOP_LIMITED)
def while_loop(original: Function, *args: Any, **kwargs: Any) -> Nested:
    """Leave out `maximum_iterations`, and so a second counter, for a caller that did not pass it yet."""
    if notes(v1.get_default_graph()).pop(_UNLIMITED, False):
        kwargs.pop("maximum_iterations", None)
    return original(*args, **kwargs)


def without_iteration_limit(build_loop: Function, *args: Any, **kwargs: Any) -> Nested:
    """Call `build_loop`, and drop the `maximum_iterations` that it passes to `while_loop`."""
    with noting(v1.get_default_graph(), _UNLIMITED, True):
        return build_loop(*args, **kwargs)


@wraps_calls(v1.map_fn, before=changes.MAP_LOOP_LIMITED)
def map_fn(original: Function, fn: Function, elems: Nested, dtype: Nested = None, *args: Any, **kwargs: Any) -> Nested:
    """Build the loop without a limit on its iterations, and count the rows in the graph."""
    _count_rows(elems, dtype)
    return without_iteration_limit(original, fn, elems, dtype, *args, **kwargs)


@wraps_calls(v1.scan, before=changes.SCAN_LOOP_LIMITED)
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


unknown_op_count("case", before=changes.OP_COUNTS_1_5)
unknown_op_count("foldl", "foldr", before=changes.OP_COUNTS_1_15)
unknown_op_count("vectorized_map")
