"""Deriving what a call of `tf.gradients` gave once more, by a tape over an eager replay of the forward pass.

Replaying the backward graph would only repeat whatever went into it.
"""

import collections
import functools
from typing import Collection, Dict, List, Optional, Sequence, Tuple

from tf1compat._tf import interpreting, tapes, tf
from tf1compat.aliases import Function, Operation, Tensor
from tf1compat.errors import UnsupportedError, first_line
from tf1compat.gradients.evaluation import standing_in
from tf1compat.gradients.recorded import OpWithValues
from tf1compat.gradients.sites import Site, custom_gradient_of
from tf1compat.gradients.tensors import is_differentiable
from tf1compat.graph import effects, isolation
from tf1compat.graph.backward import Gradient, GradientCall
from tf1compat.graph.gradient_bodies import GradientBody
from tf1compat.graph.interpreter import Interpreter, RunInputs
from tf1compat.graph.nodes import OpNode, producer
from tf1compat.graph.subgraph import Subgraph
from tf1compat.graph.values import DEAD, Frame, Value, detached, known, map_tensor, read, standing_for
from tf1compat.session import op_types


def site_of(op: Operation) -> Optional[Site]:
    """Return the op's custom gradient. A call has none, though TensorFlow registers one for each `tf.function`."""
    return None if op.type in op_types.CALLS else custom_gradient_of(op)


class TapePlan:
    """The forward pass and the custom gradients behind those results of `call` that `run` computes or that are None."""

    def __init__(self, run: Subgraph, call: GradientCall) -> None:
        if any(len(parts) != 1 for parts in call.ys + call.cotangents):
            raise UnsupportedError("tf.gradients was given IndexedSlices as ys or grad_ys")
        nodes = run.nodes
        self.call = call
        pairs = zip(call.ys, call.cotangents)
        #: Each of the ys that has a gradient, with its cotangent.
        self.seeds = [(y, cotangent) for (y,), (cotangent,) in pairs if is_differentiable(nodes.tensor(y))]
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
                if is_special or any(effects.holds_effects(node, nodes.library) for node in body.effects):
                    self.bodies[name] = body
        wanted += (origin for body in self.bodies.values() for origin in body.origins.values())
        # Feeding a tensor changes its value, but gradients still flow through the op that would have made it.
        passed = {name for name in run.given if not reached.isdisjoint(map(producer, nodes.of(name).inputs))}
        self.forward = Subgraph(nodes, wanted, run.given - passed)
        self.stopped = {*call.stopped_ops, *self._without_back_prop()}

    def _without_back_prop(self) -> List[str]:
        frames = self.forward.frames
        exits = (node for node in self.forward if node.action == "Exit" and not interpreting.passes_gradients(node.op))
        around_ys = {frame for y, _ in self.seeds for frame in frames.get(producer(y), ())}
        loops = {frames[node.name][-1] for node in exits} - around_ys
        return [name for name, around in frames.items() if loops.intersection(around)]


class Derivation(Interpreter):
    """Creating one replays the forward pass under a tape, and then differentiates it.

    Args:
        lost: The ops whose custom gradient is left out, as in a port that lost it. A StopGradient here stops nothing.
        scale: A factor on the cotangents.
        probing: Whether to find the gradient of each op's inputs too.
    """

    def __init__(
        self,
        plan: TapePlan,
        run_inputs: RunInputs,
        lost: Collection[str] = (),
        scale: float = 1.0,
        probing: bool = False,
    ) -> None:
        super().__init__(plan.forward.nodes, run_inputs)
        self._plan, self._lost, self._scale, self._probing = plan, lost, scale, probing
        self._tape = tf.GradientTape(persistent=True, watch_accessed_variables=False)
        # Each value that the ys, their cotangents and the xs had.
        self._noted: Dict[str, List[Value]] = {name: [] for pair in plan.seeds for name in pair}
        self._noted.update((x, []) for x in plan.results)
        self._probes: List[Tuple[OpNode, int, Tensor]] = []
        self._defuns_entered = 0
        #: For each x, its gradient each time that the ys were computed: more than once if they are in a loop.
        self.gradients: Dict[str, List[Gradient]] = {x: [] for x in plan.results}
        #: The ops with a custom gradient that the tape came to.
        self.reached: Dict[str, None] = {}
        #: For each op whose gradient had to be replayed, why, and the upstream gradients that reached it each time.
        self.replayed: Dict[str, str] = {}
        self.upstreams: Dict[str, List[List[Gradient]]] = collections.defaultdict(list)
        #: With `probing`: an op, the position of an input and its gradient, in the order of the backward pass.
        self.flow: List[Tuple[OpNode, int, Gradient]] = []
        with self._tape:
            self.run(plan.forward, {name: self._note(name, self.feeds[name]) for name in plan.forward.given})
        for iteration in range(max((len(self._noted[y]) for y, _ in plan.seeds), default=0)):
            self._differentiate(iteration)

    def outputs(self, node: OpNode, frame: Frame) -> Optional[List[Value]]:
        outputs = super().outputs(node, frame)
        if outputs is None or not self.is_own(node):
            return outputs
        if node.name in self._plan.stopped:
            outputs = [map_tensor(detached, value) for value in outputs]
        return [self._note(name, self._as_fed(name, value)) for name, value in zip(node.outputs, outputs)]

    def evaluate(self, node: OpNode, inputs: List[Value], frame: Frame) -> List[Value]:
        if self._probing and self.is_own(node) and self._shows_gradients(node):
            inputs = [
                map_tensor(functools.partial(self._probe, node, index), value) for index, value in enumerate(inputs)
            ]
        backward = self._backward(node, frame)
        if backward is None:
            self._defuns_entered += node.is_defun
            outputs = super().evaluate(node, inputs, frame)
            self._defuns_entered -= node.is_defun
            return outputs
        seen = [read(value) for value in inputs]
        with interpreting.off_the_tape():
            outputs = [map_tensor(detached, value) for value in super().evaluate(node, inputs, frame)]
        _record(OpWithValues(node.op, seen, [read(value) for value in outputs]), backward)
        return outputs

    def _as_fed(self, name: str, value: Value) -> Value:
        fed = self.feeds.get(name, value)
        if fed is value:
            return value
        return standing_for(read(value), fed) if tf.is_tensor(read(value)) else fed

    def _note(self, name: str, value: Value) -> Value:
        if name in self._plan.results:
            value = map_tensor(self._watched, value)
        if name in self._noted and value is not DEAD:
            self._noted[name].append(read(value))
        return value

    def _watched(self, tensor: Tensor) -> Tensor:
        if is_differentiable(tensor):
            tensor = standing_for(tensor, tensor)
            self._tape.watch(tensor)
        return tensor

    def _shows_gradients(self, node: OpNode) -> bool:
        """Return whether to probe the op's inputs. Control flow and TensorArrays have gradients only in a graph."""
        is_plumbing = node.action in ("Switch", "Enter", "Exit", "NextIteration") or node.type.startswith("TensorArray")
        return node.name in self._plan.sites and not is_plumbing

    def _probe(self, node: OpNode, index: int, tensor: Tensor) -> Tensor:
        self._probes.append((node, index, self._watched(tensor)))
        return self._probes[-1][2]

    def _differentiate(self, iteration: int) -> None:
        def at(name: str) -> Value:
            values = self._noted[name]
            return known(values[min(iteration, len(values) - 1)]) if values else None

        seeds = [(at(y), at(cotangent)) for y, cotangent in self._plan.seeds if self._noted[y]]
        xs = {x: at(x) for x in self._plan.results}
        sources = list(filter(_can_vary, [*xs.values(), *(tensor for _, _, tensor in self._probes)]))
        found = []
        if sources:
            cotangents = [cotangent * self._scale for _, cotangent in seeds]
            found = self._tape.gradient([y for y, _ in seeds], sources, cotangents)
        by_id = {id(source): gradient for source, gradient in zip(sources, found)}
        for x, tensor in xs.items():
            self.gradients[x].append(by_id.get(id(tensor)))
        self.flow += ((node, index, by_id.get(id(tensor))) for node, index, tensor in reversed(self._probes))

    def _backward(self, node: OpNode, frame: Frame) -> Optional[Function]:
        """Return the function `(op, *grads)` that takes the place of the op's registered gradient, if one does."""
        if not self.is_own(node):
            return self._backward_in_function(node, frame)
        if node.name in self._lost:
            if node.type == "StopGradient":
                return lambda op, gradient: [gradient]
            return (lambda op, *_: [None] * len(op.inputs)) if self.is_effect(node) else None
        return functools.partial(self._custom, node, frame) if node.name in self._plan.bodies else None

    def _backward_in_function(self, node: OpNode, frame: Frame) -> Optional[Function]:
        grad_func = self.library.gradient_of(node.type) if node.is_defun else None
        if grad_func is not None:
            return lambda op, *grads: [
                *map(known, self.call(grad_func, [*op.inputs, *map(tf.convert_to_tensor, grads)]))
            ]
        # No old TensorFlow let an override reach into the body of a Defun.
        site = None if self._defuns_entered or node.is_defun else site_of(node.op)
        return site and functools.partial(self._call_eagerly, site, frame)

    def _custom(self, node: OpNode, frame: Frame, op: OpWithValues, *grads: Gradient) -> List[Gradient]:
        """Call the op's gradient function, or replay the ops that it built if that cannot be done again."""
        site, body = self._plan.sites[node.name], self._plan.bodies[node.name]
        self.reached[node.name] = None
        upstream = [_in_form(parts, gradient) for parts, gradient in zip(body.step.upstream, grads)]
        if site is None or body.effects:
            self.replayed[node.name] = f"it runs {body.effects[0].action if body.effects else node.action}"
            self.upstreams[node.name].append(upstream)
        elif not self._lost:
            try:
                results = self._call_eagerly(site, frame, op, *upstream)
                return [
                    result if wanted or not built else None
                    for result, wanted, built in zip(results, body.results, body.step.results)
                ]
            except Exception as error:
                self.replayed[node.name] = first_line(error)
        results = body.run(self, frame, upstream)
        return [_with_shape(result, tensor) for result, tensor in zip(results, op.inputs)]

    def _call_eagerly(self, site: Site, frame: Frame, op: OpWithValues, *grads: Gradient) -> List[Gradient]:
        def value_of(tensor: Tensor) -> Tensor:
            try:
                return known(frame[tensor.name])
            except KeyError:
                raise UnsupportedError(f"it uses {tensor.name}, which the run does not compute") from None

        with isolation.isolated(site.source, self.nodes.graph), standing_in(value_of):
            results = site.function(op, *grads)
            results = list(results) if isinstance(results, (list, tuple)) else [results]
            return [value_of(result) if _is_symbolic(result) else result for result in results]


def _is_symbolic(gradient: Gradient) -> bool:
    return not (gradient is None or isinstance(gradient, (tf.IndexedSlices, tapes.EagerTensor)))


def _can_vary(value: Value) -> bool:
    return tf.is_tensor(value) and is_differentiable(value)


def _record(op: OpWithValues, backward: Function) -> None:
    """Put `op` on the tape. Its inputs and outputs may include things that are not tensors."""
    inputs = {index: value for index, value in enumerate(op.inputs) if tf.is_tensor(value)}
    outputs = {index: value for index, value in enumerate(op.outputs) if tf.is_tensor(value)}

    def on_tensors(*grads: Gradient) -> List[Gradient]:
        given = dict(zip(outputs, grads))
        results = backward(op, *(given.get(index) for index in range(len(op.outputs))))
        return [results[index] if _can_vary(tensor) else None for index, tensor in inputs.items()]

    tapes.record("Custom", list(outputs.values()), list(inputs.values()), on_tensors)


def _in_form(parts: Sequence[str], gradient: Gradient) -> Gradient:
    """Return the tape's gradient, made absent, dense or sparse as the graph's was."""
    if not parts or gradient is None:
        return None
    if len(parts) == 1:
        return tf.convert_to_tensor(gradient)
    if isinstance(gradient, tf.IndexedSlices):
        return gradient
    return tf.IndexedSlices(gradient, tf.range(len(gradient)), tf.shape(gradient))


def _with_shape(gradient: Gradient, tensor: Tensor) -> Gradient:
    if isinstance(gradient, tf.IndexedSlices):
        return tf.IndexedSlices(gradient.values, gradient.indices, tf.shape(tensor))
    return gradient
