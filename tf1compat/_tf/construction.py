"""The private side of building a graph: seeing ops as they are made, and their `cond` or `while_loop`."""

import contextlib
from typing import Any, Callable, ContextManager, Iterator, Optional

from tf1compat import patching
from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat.aliases import Graph, Operation, Tensor

_autograph = require("Porting", ".autograph.core.ag_ctx")
require("Porting", ".framework.ops:Graph._create_op_helper")

#: The CondContext or WhileContext of a branch or loop in a TF1 graph, or None outside any.
FlowContext = Any


@contextlib.contextmanager
def watching_ops(callback: Callable[[Operation], None]) -> Iterator[None]:
    """Call `callback` with each op that is added to any graph."""
    previous = tf.Graph._create_op_helper

    def create(graph: Graph, op: Operation, *args: Any, **kwargs: Any) -> None:
        previous(graph, op, *args, **kwargs)
        callback(op)

    when, why = "`port` runs the program", "It notes where each op is made."
    with patching.patched(tf.Graph, "_create_op_helper", create, when=when, why=why):
        yield


def without_autograph() -> ContextManager[None]:
    """Return a context in which `map_fn` and Keras call the user's functions as written, as they did in TF1 graphs."""
    return _autograph.ControlStatusCtx(_autograph.Status.DISABLED)


def context_of(op: Operation) -> FlowContext:
    return op._get_control_flow_context()


def is_within(op: Operation, context: FlowContext) -> bool:
    own = context_of(op)
    while own is not None and own is not context:
        own = own.outer_context
    return own is not None


@contextlib.contextmanager
def extending(graph: Graph, context: FlowContext = None) -> Iterator[None]:
    """Add ops to `graph`, inside a control-flow context if one is given, even if the graph is finalized."""
    graph._unsafe_unfinalize()
    with graph.as_default(), graph.name_scope(None), graph.control_dependencies(None):
        graph._set_control_flow_context(context)
        yield


def loop_invariant(tensor: Tensor, gradient: Optional[Tensor]) -> Optional[Tensor]:
    """Return what `tensor` is outside its loop, if it is constant there and `gradient` is in the backward loop's body.

    A loop inside another loop or a branch gives None.
    """
    if gradient is None or tf.executing_eagerly() or tensor.op.type != "Enter" or not tensor.op.get_attr("is_constant"):
        return None
    backward = context_of(gradient.op)
    if not (backward and backward.IsWhileContext() and backward.grad_state and backward.outer_context is None):
        return None
    return tensor.op.inputs[0] if backward.grad_state.forward_context is context_of(tensor.op) else None


@contextlib.contextmanager
def before_backward_loop() -> Iterator[None]:
    """Build ops outside the current backward loop, which run once the forward loop has ended."""
    graph = v1.get_default_graph()
    backward = graph._get_control_flow_context()
    backward.Exit()
    try:
        # What enters first is the number of iterations.
        with graph.control_dependencies([backward.loop_enters[0].op.inputs[0]]):
            yield
    finally:
        backward.Enter()
