"""Deriving what a call of `tf.gradients` gave once more, by a tape over an eager replay of the forward pass.

Replaying the backward graph would only repeat whatever went into it.
"""

import collections
import functools
from typing import AbstractSet, Any, Callable, Dict, List, NamedTuple, Optional, Sequence, Tuple

from tf1compat._tf import interpreting, tapes, tf
from tf1compat.errors import UnsupportedError
from tf1compat.gradients.evaluation import is_differentiable, standing_in
from tf1compat.gradients.recorded import OpWithValues
from tf1compat.gradients.sites import Site, custom_gradient_of
from tf1compat.graph import effects, side_effects
from tf1compat.graph.backward import GradientCall
from tf1compat.graph.gradient_bodies import GradientBody
from tf1compat.graph.interpreter import Interpreter, RunInputs, first_line
from tf1compat.graph.nodes import OpNode, producer
from tf1compat.graph.subgraph import Subgraph
from tf1compat.graph.values import DEAD, Frame, detached, known, read, relinked, standing_for
from tf1compat.session import op_types


def site_of(op: Any) -> Optional[Site]:
    """The op's custom gradient. TensorFlow uses the same means for the ordinary gradient of a `tf.function`."""
    return None if op.type in op_types.CALLS else custom_gradient_of(op)


class TapePlan:
    """What it takes to derive again those results of `call` that `run` computes, or that are None."""

    def __init__(self, run: Subgraph, call: GradientCall) -> None:
        if any(len(parts) != 1 for parts in call.ys + call.cotangents):
            raise UnsupportedError("tf.gradients was given IndexedSlices as ys or grad_ys")
        nodes = run.nodes
        self.call = call
        self.seeds = [(y, it) for (y,), (it,) in zip(call.ys, call.cotangents) if is_differentiable(nodes.tensor(y))]
        self.results = {x: parts for x, parts in call.results.items() if not parts or run.computes(parts[0])}
        wanted = [name for seed in self.seeds for name in seed]
        whole = Subgraph(nodes, wanted)
        reached = whole.descendants(map(producer, self.results))
        self.sites = {name: site_of(nodes[name].op) for name in call.steps if name in reached}
        #: For each op whose gradient is custom, or cannot be derived without repeating an effect.
        self.bodies: Dict[str, GradientBody] = {}
        for name, site in self.sites.items():
            is_special = site is not None or effects.holds_effects(nodes[name], nodes.library)
            if is_special or nodes[name].action in op_types.CALLS:
                body = GradientBody(run, call, nodes[name], bool(whole.frames[name]))
                if is_special or any(effects.holds_effects(it, nodes.library) for it in body.effects):
                    self.bodies[name] = body
        wanted += (origin for body in self.bodies.values() for origin in body.origins.values())
        # Feeding a tensor changes its value, but gradients still flow through the op that would have made it.
        passed = {name for name in run.given if any(producer(it) in reached for it in nodes.of(name).inputs)}
        self.forward = Subgraph(nodes, wanted, run.given - passed)
        self.stopped = {*call.stopped_ops, *self._without_back_prop()}

    def _without_back_prop(self) -> List[str]:
        frames = self.forward.frames
        exits = (node for node in self.forward if node.action == "Exit" and not interpreting.passes_gradients(node.op))
        around_ys = {frame for y, _ in self.seeds for frame in frames.get(producer(y), ())}
        loops = {frames[node.name][-1] for node in exits} - around_ys
        return [name for name, around in frames.items() if loops.intersection(around)]


class Variation(NamedTuple):
    """How a derivation departs from the plain one."""

    #: The ops whose custom gradient is left out, as in a port that lost it. A StopGradient here stops nothing.
    lost: AbstractSet[str] = frozenset()
    #: A factor on the cotangents.
    scale: float = 1.0
    #: Whether to find the gradient of each op's inputs too.
    probing: bool = False


class Derivation(Interpreter):
    """One pass forward under a tape, and one back. A gradient is a tensor, an IndexedSlices or None."""

    def __init__(self, plan: TapePlan, run_inputs: RunInputs, variation: Variation = Variation()) -> None:  # noqa: B008
        super().__init__(plan.forward.nodes, run_inputs)
        self._plan, self._variation = plan, variation
        self._tape = tf.GradientTape(persistent=True, watch_accessed_variables=False)
        self._noted: Dict[str, List[Any]] = {name: [] for pair in plan.seeds for name in pair}
        self._noted.update((x, []) for x in plan.results)
        self._probes: List[Tuple[OpNode, int, Any]] = []
        self._defuns_entered = 0
        #: For each x, its gradient each time that the ys were computed: more than once if they are in a loop.
        self.gradients: Dict[str, List[Any]] = {x: [] for x in plan.results}
        #: The ops with a custom gradient that the tape came to.
        self.reached: Dict[str, None] = {}
        #: For each op whose gradient had to be replayed, why, and the upstream gradients that reached it each time.
        self.replayed: Dict[str, str] = {}
        self.upstreams: Dict[str, List[List[Any]]] = collections.defaultdict(list)
        #: With `probing`: an op, the position of an input and its gradient, in the order of the backward pass.
        self.flow: List[Tuple[OpNode, int, Any]] = []
        with self._tape:
            self.run(plan.forward, {name: self._note(name, self.feeds[name]) for name in plan.forward.given})
        for turn in range(max((len(self._noted[y]) for y, _ in plan.seeds), default=0)):
            self._differentiate(turn)

    def outputs(self, node: OpNode, scope: Frame) -> Optional[List[Any]]:
        outputs = super().outputs(node, scope)
        if outputs is None or not self.is_own(node):
            return outputs
        if node.name in self._plan.stopped:
            outputs = [relinked(value, detached) for value in outputs]
        return [self._note(name, self._as_fed(name, value)) for name, value in zip(node.outputs, outputs)]

    def evaluate(self, node: OpNode, inputs: List[Any], scope: Frame) -> List[Any]:
        if self._variation.probing and self.is_own(node) and self._shows_gradients(node):
            inputs = [relinked(it, functools.partial(self._probe, node, index)) for index, it in enumerate(inputs)]
        backward = self._backward(node, scope)
        if backward is None:
            self._defuns_entered += node.is_defun
            outputs = super().evaluate(node, inputs, scope)
            self._defuns_entered -= node.is_defun
            return outputs
        seen = [read(value) for value in inputs]
        with interpreting.off_the_tape():
            outputs = [relinked(value, detached) for value in super().evaluate(node, inputs, scope)]
        _record(OpWithValues(node.op, seen, [read(value) for value in outputs]), backward)
        return outputs

    def _as_fed(self, name: str, value: Any) -> Any:
        fed = self.feeds.get(name, value)
        if fed is value:
            return value
        return standing_for(read(value), fed) if tf.is_tensor(read(value)) else fed

    def _note(self, name: str, value: Any) -> Any:
        if name in self._plan.results:
            value = relinked(value, self._watched)
        if name in self._noted and value is not DEAD:
            self._noted[name].append(read(value))
        return value

    def _watched(self, tensor: Any) -> Any:
        if is_differentiable(tensor):
            tensor = standing_for(tensor, tensor)
            self._tape.watch(tensor)
        return tensor

    def _shows_gradients(self, node: OpNode) -> bool:
        """The gradients of control flow and of TensorArrays exist in a graph only."""
        is_plumbing = node.action in ("Switch", "Enter", "Exit", "NextIteration") or node.type.startswith("TensorArray")
        return node.name in self._plan.sites and not is_plumbing

    def _probe(self, node: OpNode, index: int, tensor: Any) -> Any:
        self._probes.append((node, index, self._watched(tensor)))
        return self._probes[-1][2]

    def _differentiate(self, turn: int) -> None:
        def at(name: str) -> Any:
            values = self._noted[name]
            return known(values[min(turn, len(values) - 1)]) if values else None

        seeds = [(at(y), at(cotangent)) for y, cotangent in self._plan.seeds if self._noted[y]]
        xs = {x: at(x) for x in self._plan.results}
        sources = [it for it in (*xs.values(), *(probe[2] for probe in self._probes)) if _can_vary(it)]
        scale = self._variation.scale
        found = self._tape.gradient([y for y, _ in seeds], sources, [it * scale for _, it in seeds]) if sources else []
        by_id = {id(source): gradient for source, gradient in zip(sources, found)}
        for x, tensor in xs.items():
            self.gradients[x].append(by_id.get(id(tensor)))
        self.flow += ((node, index, by_id.get(id(tensor))) for node, index, tensor in reversed(self._probes))

    def _backward(self, node: OpNode, scope: Frame) -> Optional[Callable]:
        """The function `(op, *grads)` that takes the place of the op's registered gradient, if one does."""
        if not self.is_own(node):
            return self._backward_in_function(node, scope)
        if node.name in self._variation.lost:
            if node.type == "StopGradient":
                return lambda op, gradient: [gradient]
            return (lambda op, *_: [None] * len(op.inputs)) if self.is_effect(node) else None
        return functools.partial(self._custom, node, scope) if node.name in self._plan.bodies else None

    def _backward_in_function(self, node: OpNode, scope: Frame) -> Optional[Callable]:
        grad_func = self.library.gradient_of(node.type) if node.is_defun else None
        if grad_func is not None:
            return lambda op, *grads: [
                *map(known, self.call(grad_func, [*op.inputs, *map(tf.convert_to_tensor, grads)]))
            ]
        # No old TensorFlow let an override reach into the body of a Defun.
        site = None if self._defuns_entered or node.is_defun else site_of(node.op)
        return site and functools.partial(self._call_eagerly, site, scope)

    def _custom(self, node: OpNode, scope: Frame, op: Any, *grads: Any) -> List[Any]:
        site, body = self._plan.sites[node.name], self._plan.bodies[node.name]
        self.reached[node.name] = None
        upstream = [_in_form(parts, gradient) for parts, gradient in zip(body.step.upstream, grads)]
        if site is None or body.effects:
            self.replayed[node.name] = f"it runs {body.effects[0].action if body.effects else node.action}"
            self.upstreams[node.name].append(upstream)
        elif not self._variation.lost:
            try:
                results = self._call_eagerly(site, scope, op, *upstream)
                return [
                    result if wanted or not built else None
                    for result, wanted, built in zip(results, body.results, body.step.results)
                ]
            except Exception as error:
                self.replayed[node.name] = first_line(error)
        results = body.run(self, scope, upstream)
        return [_with_shape(result, tensor) for result, tensor in zip(results, op.inputs)]

    def _call_eagerly(self, site: Site, scope: Frame, op: Any, *grads: Any) -> List[Any]:
        def value_of(tensor: Any) -> Any:
            try:
                return known(scope[tensor.name])
            except KeyError:
                raise UnsupportedError(f"it uses {tensor.name}, which the run does not compute") from None

        with side_effects.isolated(site.source, self.nodes.graph), standing_in(value_of):
            results = site.function(op, *grads)
            results = list(results) if isinstance(results, (list, tuple)) else [results]
            return [
                it if it is None or isinstance(it, tf.IndexedSlices) or tapes.is_eager([it]) else value_of(it)
                for it in results
            ]


def _can_vary(value: Any) -> bool:
    return tf.is_tensor(value) and is_differentiable(value)


def _record(op: Any, backward: Callable) -> None:
    """Put `op` on the tape. Its inputs and outputs may include things that are not tensors."""
    inputs, outputs = ([index for index, it in enumerate(part) if tf.is_tensor(it)] for part in (op.inputs, op.outputs))

    def on_tensors(*grads: Any) -> List[Any]:
        given = dict(zip(outputs, grads))
        results = backward(op, *(given.get(index) for index in range(len(op.outputs))))
        return [results[index] if _can_vary(op.inputs[index]) else None for index in inputs]

    tapes.record("Custom", [op.outputs[it] for it in outputs], [op.inputs[it] for it in inputs], on_tensors)


def _in_form(parts: Sequence[str], gradient: Any) -> Any:
    """The tape's gradient, made absent, dense or sparse as the graph's was."""
    if not parts or gradient is None:
        return None
    if len(parts) == 1:
        return tf.convert_to_tensor(gradient)
    if isinstance(gradient, tf.IndexedSlices):
        return gradient
    return tf.IndexedSlices(gradient, tf.range(len(gradient)), tf.shape(gradient))


def _with_shape(gradient: Any, tensor: Any) -> Any:
    if isinstance(gradient, tf.IndexedSlices):
        return tf.IndexedSlices(gradient.values, gradient.indices, tf.shape(tensor))
    return gradient
