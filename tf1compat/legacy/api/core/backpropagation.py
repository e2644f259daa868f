"""What `tf.gradients` builds around the gradient functions of the ops, which are in `legacy/op_gradients`."""

import threading
from typing import Any, List, Optional, Sequence, Tuple, Union

from tf1compat import changes
from tf1compat._tf import graph_state, internals, swapping, tf, v1
from tf1compat.aliases import DType, Function, Grad, Nested, Operation, Tensor
from tf1compat.legacy.known_differences import warn_of_difference
from tf1compat.legacy.seeds.op_counts import count_unbuilt, is_first_in_graph, lose_count, unknown_op_count
from tf1compat.session.walks import reachable

_thread = threading.local()


@swapping.wraps_calls(internals.gradients_util._DefaultGradYs)
def default_upstream(
    original: Function, grad_ys: List[Grad], ys: List[Tensor], *args: Any, **kwargs: Any
) -> List[Tensor]:
    """Start from a Fill of ones for each y. A gradient that is given passes through an Identity only from 1.5 on."""
    if len(grad_ys) != len(ys) or any(y.dtype.is_complex for y in ys):
        return original(grad_ys, ys, *args, **kwargs)
    if all(given is None for given in grad_ys):
        return [v1.fill(v1.shape(y), v1.constant(1, y.dtype.base_dtype)) for y in ys]
    if not changes.UPSTREAM_NAMED.happened:
        count_unbuilt(-sum(given is not None for given in grad_ys))
    return original(grad_ys, ys, *args, **kwargs)


@swapping.wraps_calls(internals.gradients_util._GradientsHelper, before=changes.SEVERAL_YS_DIRECT)
def backpropagate(
    original: Function, ys: Nested, xs: Nested, grad_ys: Nested = None, *args: Any, **kwargs: Any
) -> List[Grad]:
    """Pass each of several ys that another op reads through an Identity, or warn where a release lost a part."""
    if isinstance(ys, (list, tuple)) and len(ys) > 1 and all(map(tf.is_symbolic_tensor, ys)):
        if changes.DEPENDENT_YS.happened:
            with v1.name_scope("gradients_ys"):
                upstream = [None] * len(ys) if grad_ys is None else grad_ys
                ys = [v1.identity(y) if _is_read(y, given) else y for y, given in zip(ys, upstream)]
        elif _one_depends_on_another(ys):
            warn_of_difference("tf.gradients gives other values", ", which lost a part when one of the ys fed another")
            lose_count("gradients of ys that depend on each other")
    return original(ys, xs, grad_ys, *args, **kwargs)


def _is_read(y: Tensor, upstream: Optional[Tensor]) -> bool:
    """Return whether an op reads `y`. The Shape op of a default upstream gradient was built first, and so counts."""
    return bool(y.consumers()) or (upstream is None and not y.shape.is_fully_defined())


def _one_depends_on_another(ys: Sequence[Tensor]) -> bool:
    sources = (tensor.op for y in ys for tensor in y.op.inputs)
    earlier = set(reachable(sources, lambda op: (tensor.op for tensor in op.inputs)))
    return any(y.op in earlier for y in ys)


@swapping.wraps_calls(internals.gradients_util._PendingCount, before=changes.GRADIENTS_STOP_AT_INTEGERS)
def find_ops_between(original: Function, to_ops: List[Operation], *args: Any, **kwargs: Any) -> Tuple[object, ...]:
    """Build gradients also for the ops that an input reaches only through its shape, and for each of the ys."""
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


@swapping.replaces(internals.backprop_util.IsTrainable, before=changes.GRADIENTS_STOP_AT_INTEGERS)
def is_trainable(tensor_or_dtype: Union[Tensor, DType]) -> bool:
    """Let the search for the ops between the xs and the ys pass through tensors of any dtype."""
    return getattr(_thread, "searching", False) or NotImplemented


@swapping.after_call(internals.control_flow_state._ZerosLikeV1, before=changes.UNTAKEN_BRANCH_PIVOT)
def zeros_for_branch(zeros: Tensor) -> None:
    """Count one op fewer for the zero gradient of an untaken branch, which today waits on an Identity."""
    count_unbuilt(-1 if zeros.op.type == "Fill" else 0)


@swapping.before_call(internals.gradients_util._AggregatedGrads)
def sum_gradients(grads: Nested, op: Operation, gradient_uid: str, loop: object, method: Optional[int] = None) -> None:
    """Sum three or more gradients of a known shape with one op under ACCUMULATE_N. Today it means a tree of sums."""
    if method == v1.AggregationMethod.EXPERIMENTAL_ACCUMULATE_N:
        for parts in grads.get(op, ()):
            dense = isinstance(parts, list) and len(parts) > 2 and all(isinstance(part, tf.Tensor) for part in parts)
            if dense and any(part.shape.is_fully_defined() for part in parts):
                parts[:] = [v1.accumulate_n(parts)]


@swapping.before_call(internals.control_flow_state._GradLoopState.AddBackpropAccumulatedValue)
def pop_forward_value(loop: internals.control_flow_state._GradLoopState, *args: Any, **kwargs: Any) -> None:
    """Count the op that kept the iterations of a parallel loop's gradient in order, where we run the loop in turn."""
    runs_in_turn = graph_state.was_parallel(v1.get_default_graph(), loop.forward_context.name)
    if runs_in_turn and is_first_in_graph(("ordering of", loop.grad_context.name)):
        count_unbuilt(1)


@swapping.wraps_calls(internals.backprop_util.AggregateIndexedSlicesGradients, before=changes.DENSE_GRADIENT_WINS)
def sum_sparse_gradients(original: Function, grads: List[Grad]) -> Grad:
    """Append the rows of a dense gradient to those of a sparse one, as for tied embeddings.

    A norm of the result counts a repeated row's parts separately, so clipping depends on this.
    """
    if len(grads) < 2 or tf.executing_eagerly():
        return original(grads)
    return original([internals.math_ops._as_indexed_slices(part) for part in grads if part is not None])


unknown_op_count("hessians", before=changes.OP_COUNTS_1_8)
