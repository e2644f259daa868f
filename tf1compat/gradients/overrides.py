"""`gradient_override_map` for sessions, tapes and `tf.function` alike.

A graph op carries the name of its gradient as an attribute. An eager op has nowhere to keep one, so it
is put on the tapes a second time, with the overriding gradient; a tape believes the later entry.
"""

import contextlib
import functools
import sys
from typing import Callable, ContextManager, Dict, Iterator, List, Mapping, Optional, Sequence, Set, Tuple, Union

from tf1compat import patching
from tf1compat._tf import behaviour, gradient_registry, op_hooks, tapes, tf, v1
from tf1compat.aliases import ConcreteFunction, Grad, Graph, Operation, Tensors
from tf1compat.gradients import diagnostics, saving
from tf1compat.gradients.callers import called_by_tf2_code
from tf1compat.gradients.checks import CheckedGradient
from tf1compat.gradients.recorded import RecordedOp
from tf1compat.gradients.registration import function_for, name_for
from tf1compat.gradients.tensors import none_for_integers

Gradient = Union[str, Callable]

_original_method = tf.Graph.gradient_override_map
#: The names of registered gradients that our override maps have given to ops.
_names_in_use: Set[str] = set()


def gradient_override_map(op_type_map: Mapping[str, Gradient]) -> ContextManager[None]:
    """Give the ops that this thread makes or runs in the block another gradient.

    Args:
        op_type_map: For each op type, such as "Relu", the name of a registered gradient or a
            function `(op, *grads)` that returns one gradient for each of `op.inputs`.
    """
    return _reported(v1.get_default_graph(), op_type_map)


def overriding() -> bool:
    """Return whether this thread is inside an override block, where the types of the ops it runs matter."""
    return op_hooks.listener() is not None


def overrides_outside_sessions(op_type: str) -> bool:
    """Return whether an open block gives ops of this type another gradient, eagerly or in a `tf.function`."""
    return overriding() and any(op_type == key for key, _ in op_hooks.listener().trace_key)


def take_over_graph_method() -> None:
    """Make `Graph.gradient_override_map` ours, for every caller but TensorFlow itself and TF2 code."""

    @functools.wraps(_original_method)
    def method(self: Graph, op_type_map: Mapping[str, Gradient]) -> ContextManager[None]:
        package = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0]
        names_ours = isinstance(op_type_map, Mapping) and any(map(_is_ours, op_type_map.values()))
        if package in ("tensorflow", "tensorflow_core") or (not names_ours and called_by_tf2_code()):
            return _original_method(self, op_type_map)
        return _reported(self, op_type_map)

    when, why = "old code calls it", "The override reaches eager ops and tf.function too, and warns if it does nothing."
    patching.patch(tf.Graph, "gradient_override_map", method, when=when, why=why)


def overridden(op_type: str, gradient: Callable) -> ContextManager[None]:
    """Return a context that gives `gradient` to the ops of one type, and does not warn if there are none."""
    return _opened(OverrideScope(v1.get_default_graph(), {op_type: gradient}))


class OverrideScope:
    """One `with gradient_override_map` block: its map, and the types of the ops that it has covered."""

    def __init__(self, graph: Graph, gradients: Mapping[str, Gradient]) -> None:
        self.graph, self.gradients = graph, dict(gradients)
        self.seen: Set[str] = set()
        is_default = graph is v1.get_default_graph()
        self.is_eager = is_default and tf.executing_eagerly()
        # In TF2 the default graph is only the owner of the method: ops run eagerly or go into a function's graph.
        self.in_session = not behaviour.outside_sessions() or not (
            is_default or op_hooks.is_traced(v1.get_default_graph())
        )

    def covers(self, graph: Graph) -> bool:
        """Return whether this applies to the ops of `graph`. In a session, as in 1.15, it stops at a function."""
        while graph is not self.graph:
            if not (op_hooks.is_branch(graph) or (op_hooks.is_traced(graph) and not self.in_session)):
                return False
            graph = graph.outer_graph
        return True


class OpenScopes:
    """The open scopes of a thread, outermost first. It is an `op_hooks.Listener`."""

    def __init__(self, scopes: Tuple[OverrideScope, ...]) -> None:
        self.scopes = scopes
        self.eager = _merged([scope for scope in scopes if scope.is_eager])
        self.ran_types: Set[str] = set()
        #: A `tf.function` is traced anew for each different value of this.
        self.trace_key = frozenset(_merged([scope for scope in scopes if not scope.in_session]).items())

    def on_eager_op(
        self, op_type: str, inputs: Tensors, attrs: tuple, outputs: Tensors, op_name: object = None, graph: Graph = None
    ) -> None:
        """Put an overridden op on the tapes again. This runs after every eager op, so it does as little as it can."""
        if graph is None:
            self.ran_types.add(op_type)
            if op_type in self.eager:
                op = RecordedOp(op_type, inputs, outputs, attrs)
                tapes.record_again(op_type, outputs, inputs, functools.partial(backward, self.eager[op_type], op))

    def on_recorded_op(self, op_type: str, inputs: Tensors, attrs: tuple, outputs: Tensors) -> None:
        """Do the same for an op that Python has offered to the tapes, which did not take the fast path."""
        if isinstance(outputs[0], tapes.EagerTensor):
            self.on_eager_op(op_type, inputs, attrs, outputs)
        else:
            name = gradient_registry.override_of(outputs[0].op)
            if name is not None:
                tapes.record_again(op_type, outputs, inputs, functools.partial(backward, name, outputs[0].op))

    def on_graph_op(self, op: Operation) -> None:
        """Write the name of its gradient on a new op of a graph."""
        gradient = _merged(self._covering(op.graph, {op.type})).get(op.type)
        if gradient is not None:
            gradient_registry.set_override(op, name_for(gradient))

    def on_function_call(self, function: ConcreteFunction) -> None:
        """Warn if a function that is about to be called was traced without the overrides."""
        plain, overridden = diagnostics.op_types_in(function)
        graph = v1.get_default_graph()
        gradients = _merged(self._covering(graph, plain | overridden))
        diagnostics.report_unreached(function, plain.intersection(gradients))

    def _covering(self, graph: Graph, op_types: Set[str]) -> List[OverrideScope]:
        """Return the scopes that apply to `graph`, and note in them that they have seen `op_types`."""
        scopes = [scope for scope in self.scopes if scope.covers(graph)]
        for scope in scopes:
            scope.seen |= op_types
        return scopes


def _merged(scopes: Sequence[OverrideScope]) -> Dict[str, Gradient]:
    return {op_type: gradient for scope in scopes for op_type, gradient in scope.gradients.items()}


@contextlib.contextmanager
def _reported(graph: Graph, gradients: Mapping[str, Gradient]) -> Iterator[None]:
    """Open a scope that the user wrote, and warn at its end if it did nothing."""
    if not isinstance(gradients, Mapping) or not all(
        isinstance(key, str) and (isinstance(value, str) or callable(value)) for key, value in gradients.items()
    ):
        raise TypeError("op_type_map must be a dictionary that maps op types to gradient names or functions")
    scope, location = OverrideScope(graph, gradients), diagnostics.user_line()
    with _opened(scope):
        yield
    diagnostics.report_ineffective(scope.gradients, scope.seen, location)


@contextlib.contextmanager
def _opened(scope: OverrideScope) -> Iterator[None]:
    _names_in_use.update(name for name in scope.gradients.values() if isinstance(name, str))
    _change_scopes(lambda scopes: (*scopes, scope))
    try:
        if scope.in_session:
            with _original_method(scope.graph, {key: name_for(value) for key, value in scope.gradients.items()}):
                yield
        else:
            yield
    finally:
        _change_scopes(lambda scopes: tuple(other for other in scopes if other is not scope))


def _change_scopes(change: Callable[[Tuple[OverrideScope, ...]], Tuple[OverrideScope, ...]]) -> None:
    current: OpenScopes = op_hooks.listener() or OpenScopes(())
    for scope in current.scopes:
        if scope.is_eager:
            scope.seen |= current.ran_types
    scopes = change(current.scopes)
    op_hooks.listen(OpenScopes(scopes) if scopes else None)


def backward(gradient: Gradient, op: Operation, *grads: Grad) -> List[Grad]:
    """Return the gradients of the inputs of `op`, by `gradient`."""
    function = function_for(gradient)
    if function is None:
        return [None] * len(op.inputs)
    return function(op, *none_for_integers(op.outputs, grads))


def _is_ours(gradient: Gradient) -> bool:
    """Return whether `gradient` is a function, or a name that was registered through tf1compat."""
    if callable(gradient):
        return True
    return gradient_registry.contains(gradient) and isinstance(gradient_registry.lookup(gradient), CheckedGradient)


def _gradient_to_save(op: Operation) -> Optional[saving.Backward]:
    name = gradient_registry.override_of(op)
    # TensorFlow marks its own custom gradients and function calls in the same way, and saves those itself.
    if name is None or not gradient_registry.contains(name) or not (name in _names_in_use or _is_ours(name)):
        return None
    return lambda grads: tf.nest.flatten(backward(name, op, *grads))


saving.finders.append(_gradient_to_save)
