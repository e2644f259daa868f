"""`gradient_override_map` for sessions, tapes and `tf.function` alike.

A graph op carries the name of its gradient as an attribute. An eager op has nowhere to keep one, so it
is put on the tapes a second time, with the overriding gradient; a tape believes the later entry.
"""

import contextlib
import functools
import sys
from typing import Any, Callable, ContextManager, Dict, Iterator, List, Mapping, Optional, Sequence, Set, Tuple, Union

from tf1compat._tf import IS_TF1, gradient_registry, op_hooks, tapes, tf, v1
from tf1compat.gradients import diagnostics
from tf1compat.gradients.evaluation import is_differentiable
from tf1compat.gradients.recorded import RecordedOp
from tf1compat.gradients.registration import function_for, name_for

Gradient = Union[str, Callable]

_stock_map = tf.Graph.gradient_override_map


def gradient_override_map(op_type_map: Mapping[str, Gradient]) -> ContextManager[None]:
    """Give the ops that this thread makes or runs in the block another gradient.

    Args:
        op_type_map: For each op type, such as "Relu", the name of a registered gradient or a
            function `(op, *grads)` that returns one gradient for each of `op.inputs`.
    """
    return _reported(v1.get_default_graph(), op_type_map)


def overriding() -> bool:
    """Whether this thread is inside an override block, where the types of the ops it runs matter."""
    return op_hooks.watcher() is not None


def overrides_outside_sessions(op_type: str) -> bool:
    """Whether an open block gives ops of this type another gradient, eagerly or in a `tf.function`."""
    return overriding() and any(op_type == key for key, _ in op_hooks.watcher().trace_key)


def take_over_graph_method() -> None:
    """Make `Graph.gradient_override_map` ours, for every caller but TensorFlow itself."""

    @functools.wraps(_stock_map)
    def method(self: Any, op_type_map: Any) -> Any:
        if sys._getframe(1).f_globals.get("__name__", "").partition(".")[0] in ("tensorflow", "tensorflow_core"):
            return _stock_map(self, op_type_map)
        return _reported(self, op_type_map)

    tf.Graph.gradient_override_map = method


def record(gradient: Gradient, op: Any, inputs: Sequence[Any]) -> None:
    """Have the open tapes differentiate `op` with `gradient`."""
    tapes.record_again(op.type, op.outputs, inputs, functools.partial(backward, gradient, op))


def with_override(op_type: str, gradient: Callable, make: Callable[[], Any]) -> Any:
    """The result of `make()`, whose op of type `op_type` gets `gradient`."""
    with _opened(Block(v1.get_default_graph(), {op_type: gradient})):
        return make()


class Block:
    """One `with` statement: its map, and the types of the ops that it has covered."""

    def __init__(self, graph: Any, gradients: Mapping[str, Gradient]) -> None:
        self.graph, self.gradients = graph, dict(gradients)
        self.seen: Set[str] = set()
        is_default = graph is v1.get_default_graph()
        self.is_eager = is_default and tf.executing_eagerly()
        # In TF2 the default graph only lends its method: ops run eagerly or go into a function's graph.
        self.in_session = not op_hooks.outside_sessions() or not (
            is_default or op_hooks.is_traced(v1.get_default_graph())
        )

    def covers(self, graph: Any) -> bool:
        """In a session, as in 1.15, a block does not reach into the body of a function."""
        while graph is not self.graph:
            if not (op_hooks.is_branch(graph) or (op_hooks.is_traced(graph) and not self.in_session)):
                return False
            graph = graph.outer_graph
        return True


class Overrides:
    """The open blocks of a thread, outermost first. `op_hooks` tells it of every op."""

    def __init__(self, blocks: Tuple[Block, ...]) -> None:
        self.blocks = blocks
        self.eager = _merged([block for block in blocks if block.is_eager])
        self.ran_types: Set[str] = set()
        #: A `tf.function` is traced anew for each different value of this.
        self.trace_key = frozenset(_merged([block for block in blocks if not block.in_session]).items())

    def ran(self, op_type: str, inputs: Any, attrs: Any, outputs: Any, op_name: Any = None, graph: Any = None) -> None:
        """Runs after every eager op in a block, so it does as little as it can."""
        if graph is None:
            self.ran_types.add(op_type)
            if op_type in self.eager:
                function = functools.partial(_eager_backward, self.eager[op_type], op_type, inputs, (*outputs,), attrs)
                tapes.record_again(op_type, outputs, inputs, function)

    def offered(self, op_type: str, inputs: Any, attrs: Any, outputs: Any) -> None:
        """An op that did not take the fast path has been offered to the tapes."""
        if tapes.is_eager(outputs):
            self.ran(op_type, inputs, attrs, outputs)
        else:
            name = gradient_registry.override_of(outputs[0].op)
            if name is not None:
                record(name, outputs[0].op, inputs)

    def made(self, op: Any) -> None:
        gradient = _merged(self._covering(op.graph, {op.type})).get(op.type)
        if gradient is not None:
            gradient_registry.set_override(op, name_for(gradient))

    def called(self, function: Any) -> None:
        """A traced function is about to be called. If it was traced earlier, its ops are not made again."""
        plain, overridden = diagnostics.op_types_in(function)
        graph = v1.get_default_graph()
        gradients = _merged(self._covering(graph, plain | overridden))
        diagnostics.report_unreached(function, plain.intersection(gradients))

    def _covering(self, graph: Any, op_types: Set[str]) -> List[Block]:
        blocks = [block for block in self.blocks if block.covers(graph)]
        for block in blocks:
            block.seen |= op_types
        return blocks


def _merged(blocks: Sequence[Block]) -> Dict[str, Gradient]:
    return {op_type: gradient for block in blocks for op_type, gradient in block.gradients.items()}


@contextlib.contextmanager
def _reported(graph: Any, gradients: Any) -> Iterator[None]:
    if not isinstance(gradients, Mapping) or not all(
        isinstance(key, str) and (isinstance(value, str) or callable(value)) for key, value in gradients.items()
    ):
        raise TypeError("op_type_map must be a dictionary that maps op types to gradient names or functions")
    block, location = Block(graph, gradients), diagnostics.user_line()
    with _opened(block):
        yield
    diagnostics.report_ineffective(block.gradients, block.seen, location)


@contextlib.contextmanager
def _opened(block: Block) -> Iterator[None]:
    _switch(lambda blocks: (*blocks, block))
    try:
        if block.in_session:
            with _stock_map(block.graph, {key: name_for(value) for key, value in block.gradients.items()}):
                yield
        else:
            yield
    finally:
        _switch(lambda blocks: tuple(it for it in blocks if it is not block))


def _switch(change: Callable[[Tuple[Block, ...]], Tuple[Block, ...]]) -> None:
    current: Overrides = op_hooks.watcher() or Overrides(())
    for block in current.blocks:
        if block.is_eager:
            block.seen |= current.ran_types
    blocks = change(current.blocks)
    op_hooks.watch(Overrides(blocks) if blocks else None)


def _eager_backward(gradient: Gradient, op_type: str, inputs: Any, outputs: Any, attrs: Any, *grads: Any) -> List[Any]:
    return backward(gradient, RecordedOp(op_type, inputs, outputs, attrs), *grads)


def backward(gradient: Gradient, op: Any, *grads: Any) -> List[Optional[Any]]:
    """The gradients of the inputs of `op`, by `gradient`."""
    function = function_for(gradient)
    if function is None:
        return [None] * len(op.inputs)
    # A tape offers zeros for an integer output, where a graph offers None.
    return function(op, *(grad if is_differentiable(output) else None for output, grad in zip(op.outputs, grads)))


def _gradient_to_save(op: Any) -> Optional[Callable[[Sequence[Any]], List[Any]]]:
    name = gradient_registry.override_of(op)
    # TensorFlow marks its own custom gradients and function calls in the same way, and saves those itself.
    if name is None or name.startswith(("CustomGradient-", "PartitionedCall")) or not gradient_registry.contains(name):
        return None
    return lambda grads: tf.nest.flatten(backward(name, op, *grads))


if not IS_TF1:
    from tf1compat._tf.v2.saved_gradients import keep_gradients

    keep_gradients(_gradient_to_save)
