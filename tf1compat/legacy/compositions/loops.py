"""The loops inside `map_fn`, `scan` and `dynamic_rnn`."""

from typing import Any, Callable

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.graph_state import notes
from tf1compat._tf.swapping import wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_later, lose_count

_UNLIMITED = "the next loop has no limit"


@wraps_calls(v1.while_loop, before=changes.MAP_LOOP_LIMITED)
def while_loop(original: Callable, *args: Any, **kwargs: Any) -> Any:
    """Leave out `maximum_iterations`, and so a second counter, where the functions below did not give it."""
    if notes(v1.get_default_graph()).pop(_UNLIMITED, False):
        kwargs.pop("maximum_iterations", None)
    return original(*args, **kwargs)


def _without_limit(build_loop: Callable, *args: Any, **kwargs: Any) -> Any:
    state = notes(v1.get_default_graph())
    state[_UNLIMITED] = True
    try:
        return build_loop(*args, **kwargs)
    finally:
        state.pop(_UNLIMITED, None)


@wraps_calls(v1.map_fn, before=changes.MAP_LOOP_LIMITED)
def map_fn(original: Callable, fn: Callable, elems: Any, dtype: Any = None, *args: Any, **kwargs: Any) -> Any:
    _count_rows(elems, dtype)
    return _without_limit(original, fn, elems, dtype, *args, **kwargs)


@wraps_calls(v1.scan, before=changes.SCAN_LOOP_LIMITED)
def scan(original: Callable, fn: Callable, elems: Any, initializer: Any = None, *args: Any, **kwargs: Any) -> Any:
    _count_rows(elems, initializer)
    return _without_limit(original, fn, elems, initializer, *args, **kwargs)


def _count_rows(elems: Any, result_structure: Any) -> None:
    """Count a known number of rows as a slice of the shape (five ops). Today it is a constant in each TensorArray."""
    inputs = tf.nest.flatten(elems)
    if not tf.is_tensor(inputs[0]) or inputs[0].shape[:1].is_fully_defined():
        results = inputs if result_structure is None else tf.nest.flatten(result_structure)
        count_unbuilt(5 - len(inputs) - len(results))


@wraps_calls(internals.rnn_loop, before=changes.RNN_LOOP_LIMITED)
def rnn_loop(original: Callable, *args: Any, **kwargs: Any) -> Any:
    # Today a Const, a Maximum and a Minimum work out where to stop.
    count_unbuilt(-3)
    return _without_limit(original, *args, **kwargs)


@wraps_calls(internals.rnn_step, before=changes.RNN_COMPARES_ONCE)
def rnn_step(original: Callable, **arguments: Any) -> Any:
    """After the cell's ops, each output and each state had its own comparison of the time with the lengths."""
    if not arguments.get("skip_conditionals"):
        lose_count("static_rnn with a sequence_length")
    # Today's one comparison, and the Enter op of the lengths.
    with counted_later(2):
        results = original(**arguments)
    count_unbuilt(len(tf.nest.flatten(results)) - 1)
    return results
