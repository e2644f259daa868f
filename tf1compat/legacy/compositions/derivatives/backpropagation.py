"""What `tf.gradients` builds around the gradient functions."""

import threading
from typing import Any, Callable, List, Sequence, Set

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.graph_state import was_parallel
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat.legacy.known_differences import warn_of_difference
from tf1compat.legacy.seeds.op_counts import count_unbuilt, is_first_in_graph, lose_count

_thread = threading.local()


@wraps_calls(internals.default_upstream)
def default_upstream(original: Callable, grad_ys: List[Any], ys: List[Any], *args: Any, **kwargs: Any) -> List[Any]:
    """The gradients that backpropagation starts from."""
    if len(grad_ys) != len(ys) or any(y.dtype.is_complex for y in ys):
        return original(grad_ys, ys, *args, **kwargs)
    if all(given is None for given in grad_ys):
        return [v1.fill(v1.shape(y), v1.constant(1, y.dtype.base_dtype)) for y in ys]
    if not changes.UPSTREAM_NAMED.happened:
        count_unbuilt(-sum(given is not None for given in grad_ys))
    return original(grad_ys, ys, *args, **kwargs)


@wraps_calls(internals.backpropagate, before=changes.SEVERAL_YS_DIRECT)
def backpropagate(original: Callable, ys: Any, xs: Any, grad_ys: Any = None, *args: Any, **kwargs: Any) -> Any:
    if isinstance(ys, (list, tuple)) and len(ys) > 1 and all(map(tf.is_symbolic_tensor, ys)):
        if changes.DEPENDENT_YS.happened:
            with v1.name_scope("gradients_ys"):
                upstream = [None] * len(ys) if grad_ys is None else grad_ys
                ys = [v1.identity(y) if _is_read(y, given) else y for y, given in zip(ys, upstream)]
        elif _one_depends_on_another(ys):
            warn_of_difference("tf.gradients gives other values", ", which lost a part when one of the ys fed another")
            lose_count("gradients of ys that depend on each other")
    return original(ys, xs, grad_ys, *args, **kwargs)


def _is_read(y: tf.Tensor, upstream: Any) -> bool:
    """Whether an op reads `y`. The Shape op of a default upstream gradient was built first, and so counts."""
    return bool(y.consumers()) or (upstream is None and not y.shape.is_fully_defined())


def _one_depends_on_another(ys: Sequence[Any]) -> bool:
    ancestors: Set[Any] = set()
    waiting = [y.op for y in ys]
    while waiting:
        sources = {tensor.op for tensor in waiting.pop().inputs} - ancestors
        ancestors |= sources
        waiting += sources
    return any(y.op in ancestors for y in ys)


@wraps_calls(internals.find_ops_between, before=changes.GRADIENTS_STOP_AT_INTEGERS)
def find_ops_between(original: Callable, to_ops: List[Any], *args: Any, **kwargs: Any) -> Any:
    """Gradients were also built for ops that an input reaches only through its shape, and for each of the ys."""
    graph = v1.get_default_graph()
    if graph.building_function or any(op.type == "Enter" for op in graph.get_operations()):
        # Today's loops would wait for ever for the gradient of a counter.
        lose_count("the gradient of a loop or a function")
        return original(to_ops, *args, **kwargs)
    _thread.searching = True
    try:
        _, *bookkeeping = original(to_ops, *args, **kwargs)
        return (set(to_ops), *bookkeeping)
    finally:
        _thread.searching = False


@replaces(internals.is_trainable, before=changes.GRADIENTS_STOP_AT_INTEGERS)
def is_trainable(tensor_or_dtype: Any) -> Any:
    return getattr(_thread, "searching", False) or NotImplemented


@wraps_calls(internals.zeros_for_branch, before=changes.UNTAKEN_BRANCH_PIVOT)
def zeros_for_branch(original: Callable, op: Any, index: int) -> Any:
    zeros = original(op, index)
    count_unbuilt(-1 if zeros.op.type == "Fill" else 0)
    return zeros


@wraps_calls(internals.sum_gradients)
def sum_gradients(
    original: Callable, grads: Any, op: tf.Operation, gradient_uid: Any, loop_state: Any, method: Any = None
) -> Any:
    """ACCUMULATE_N summed three or more gradients of a known shape with one op. Today it means a tree of sums."""
    if method == v1.AggregationMethod.EXPERIMENTAL_ACCUMULATE_N:
        for parts in grads.get(op, ()):
            dense = isinstance(parts, list) and len(parts) > 2 and all(isinstance(part, tf.Tensor) for part in parts)
            if dense and any(part.shape.is_fully_defined() for part in parts):
                parts[:] = [v1.accumulate_n(parts)]
    return original(grads, op, gradient_uid, loop_state, method)


@wraps_calls(internals.pop_forward_value)
def pop_forward_value(original: Callable, loop: Any, *args: Any, **kwargs: Any) -> tf.Tensor:
    """The gradient of a parallel loop has an op that keeps its iterations in order. One that runs in turn has none."""
    if was_parallel(v1.get_default_graph(), loop.forward_context):
        if is_first_in_graph(("ordering of", loop.grad_context.name)):
            count_unbuilt(1)
    return original(loop, *args, **kwargs)


@wraps_calls(internals.sum_sparse_gradients, before=changes.DENSE_GRADIENT_WINS)
def sum_sparse_gradients(original: Callable, grads: List[Any]) -> Any:
    """Append the rows of a dense gradient to those of a sparse one, as for tied embeddings.

    A norm of the result counts a repeated row's parts separately, so clipping depends on this.
    """
    if len(grads) < 2 or tf.executing_eagerly():
        return original(grads)
    return original([internals.as_indexed_slices(part) for part in grads if part is not None])
