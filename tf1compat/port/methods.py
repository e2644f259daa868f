"""Choosing the methods of the model: its forward pass, losses, other outputs and training steps."""

import re
from dataclasses import dataclass, field
from typing import Any, Dict, Iterator, List, Optional, Sequence, Set, Tuple

import numpy as np

from tf1compat._tf import tf
from tf1compat.locations import Location
from tf1compat.port import ir
from tf1compat.port.ir import Function, Node, Value
from tf1compat.port.lifting import Lifter
from tf1compat.port.literals import is_optional
from tf1compat.port.prediction import prediction
from tf1compat.port.rules import APPLY_GRADIENTS, GRADIENTS
from tf1compat.port.watching import REPEATS, Observed, Run
from tf1compat.session import op_types
from tf1compat.session.variables import variable_behind
from tf1compat.session.walks import ancestors


@dataclass(eq=False)
class Method:
    hint: str
    outputs: List[Any]
    effects: List[Any] = field(default_factory=list)
    #: The tensors that it takes as arguments, though the graph could compute them.
    fed: Set[Any] = field(default_factory=set)
    #: The runs that it stands for. A method that the script did not get to borrows its inputs from the others.
    runs: List[Run] = field(default_factory=list)
    function: Function = field(init=False)
    name: str = field(init=False)
    has_gradients: bool = False

    #: The tensor, or the tuple of tensors, that each of its arguments stands for.
    inputs: List[Any] = field(default_factory=list)


class Plan:
    """The methods of a model, each with its nodes."""

    def __init__(self, lifter: Lifter, observed: Observed) -> None:
        self.lifter, self.trace, self._runs = lifter, lifter.trace, observed.runs
        self._unpackings: Dict[tuple, Node] = {}
        self.steps = list(self._steps())
        asked = self._asked_for()
        for method in [*self.steps, *asked]:
            lifter.runs[method] = self._ops(method)
        for method in [*self.steps, *asked]:
            self._lift(method)
        self._minimized = self._targets(self.steps)
        losses = [
            Method(self._name(it, "loss" if self.steps else "objective"), [it], fed=self._fed())
            for it in self._targets([*self.steps, *asked])
        ]
        offered = [Method(self._name(it, "output"), [it], fed=self._fed()) for it in self._unused_outputs()]
        self.forward: List[Method] = []
        for method in [*asked, *losses, *offered]:
            self._add(method, is_needed=method in asked)
        self._add_forward_pass([it for it in self.forward if any(it.outputs == loss.outputs for loss in losses)])
        self.methods = [*self.forward, *self.steps]

    def problems(self) -> List[Tuple[Optional[Location], str]]:
        """What cannot be ported, and where."""
        nodes = (it for method in self.methods for it in ir.nested_nodes(method.function.nodes, method.function.result))
        return ir.unique((it.origin.location(), it.problem) for it in nodes if it.problem)

    def is_loss(self, method: Method) -> bool:
        return method.outputs[0] in self._minimized

    def inputs_for(self, method: Method, run: Optional[Run] = None) -> Optional[Dict[Any, np.ndarray]]:
        """A value for each of the method's inputs, from `run` or else the first run that has one."""
        sources = list(ir.leaves(method.inputs))
        runs = sorted(self._runs, key=lambda it: (it is not run, it not in method.runs, len({*sources} - {*it.inputs})))
        values: dict = {it: next((run.inputs[it] for run in runs if it in run.inputs), None) for it in sources}
        for tensor in (it for it in sources if values[it] is None and it.op.type == "PlaceholderWithDefault"):
            values[tensor] = tf.get_static_value(tensor.op.inputs[0])
        return None if any(it is None for it in values.values()) else values

    def sequence(self) -> List[Tuple[Method, Dict[Any, np.ndarray]]]:
        """The training steps for the test: those that the script took, and then those that it did not get to."""
        taken: list = [(step, run) for run in self._runs for step in self.steps if run in step.runs]
        taken += [(step, None) for _ in range(REPEATS) for step in self.steps if not step.runs]
        return [(step, self.inputs_for(step, run) or {}) for step, run in taken]

    def _steps(self) -> Iterator[Method]:
        steps: Dict[Tuple, Method] = {}
        for run in self._runs:
            # In one run, the updates of two optimizers race. Each gets a step of its own.
            training = [it for it in run.effects if self._updates([it])]
            groups = [[it] for it in training] if len(training) > 1 else [training]
            groups[-1] = groups[-1] + [it for it in run.effects if it not in training]
            for effects in filter(None, groups):
                step = steps.setdefault(tuple(effects), Method("", [], effects, run.fed))
                step.runs.append(run)
                if len(training) <= 1:
                    step.outputs = ir.unique([*step.outputs, *run.outputs])
        covered = {call for step in steps.values() for call in self._updates(step.effects)}
        for call in self.trace.calls:
            if call.name == APPLY_GRADIENTS and call.ops[-1].graph is self.lifter.graph and call not in covered:
                step = Method("", [], [call.result], self._fed())
                if self._is_feedable(step):
                    steps[(call.result,)] = step
        trainers = [it for it in steps.values() if self._updates(it.effects)] or list(steps.values())
        for step in steps.values():
            name = self._name(step.effects[0], "train" if step in trainers else "update")
            name = re.sub(r"(^|_)(op|ops|step)$", "", name) or "train"
            step.hint = "train_step" if trainers == [step] else f"{name}_step"
            step.outputs = ir.unique([*self._losses(step), *step.outputs])
            yield step

    def _updates(self, effects: Sequence[Any]) -> List[Any]:
        ops = ancestors(effects, stop_at=op_types.INPUTS)
        return [it for it in self.trace.calls if it.name == APPLY_GRADIENTS and it.ops[-1] in ops]

    def _losses(self, step: Method) -> List[Any]:
        """What the step minimizes: the scalar targets of gradients with respect to variables."""
        ops = self._ops(step)
        calls = [it for it in self.trace.calls if it.name == GRADIENTS and ops.intersection(it.ops)]
        calls = [it for it in calls if all(map(variable_behind, ir.leaves(it.arguments["xs"])))]
        return [it for call in calls for it in ir.leaves(call.arguments["ys"]) if it.shape.rank in (0, None)]

    def _asked_for(self) -> List[Method]:
        """A method for each set of tensors that the script fetched without training."""
        methods: Dict[Tuple, Method] = {}
        for run in self._runs:
            if not run.effects:
                name = "evaluate" if len(run.outputs) > 1 else self._name(run.outputs[0], "evaluate")
                key = (*run.outputs, frozenset(it for it in run.fed if it.op.type not in op_types.INPUTS))
                methods.setdefault(key, Method(name, run.outputs, fed=run.fed)).runs.append(run)
        # Beside a model, a run on nothing but constants is a chore, such as encoding an image.
        real = [it for it in methods.values() if any(map(self._is_of_model, self._ops(it))) or it.fed]
        return real if real or self.steps else list(methods.values())

    def _is_of_model(self, op: Any) -> bool:
        return op in self.lifter.differentiable or op.type in op_types.INPUTS

    def _targets(self, methods: List[Method]) -> List[Any]:
        """What `methods` differentiate, but for the inner derivative of a gradient penalty."""
        nodes = nodes_of(methods)
        targets = {it: it.gradient[0] for it in nodes if it.gradient}
        inner = ir.ancestors(ir.leaves(list(targets.values())), nodes)
        return ir.unique(it.source for node, values in targets.items() if node not in inner for it in values)

    def _unused_outputs(self) -> Iterator[Any]:
        """Tensors that the script named and built nothing on: it means to fetch them later."""
        lifter = self.lifter
        for op in lifter.graph.get_operations():
            if op in lifter.differentiable and op not in lifter.effectful and lifter.is_forward(op):
                for tensor in op.outputs[:1]:
                    is_leaf = all(it.type.endswith("Summary") for it in tensor.consumers())
                    caller, name = self.trace.name(tensor)
                    if is_leaf and name and not variable_behind(tensor) and self._is_kept(caller, tensor):
                        yield tensor

    def _is_kept(self, caller: Any, tensor: Any) -> bool:
        """A name in a function that has returned is gone, unless it is an attribute."""
        return not caller.has_returned or "self" in caller.arguments

    def _fed(self) -> Set[Any]:
        return next((run.fed for run in self._runs if run.effects), self._runs[0].fed)

    def _ops(self, method: Method) -> Set[Any]:
        return ancestors([*method.outputs, *method.effects], method.fed.__contains__, stop_at=op_types.INPUTS)

    def _is_feedable(self, method: Method) -> bool:
        ops, known = self._ops(method), {it.op for run in self._runs for it in run.inputs}
        return all(
            op in (self.lifter.weights if op.type in op_types.VARIABLES else known)
            for op in ops
            if op.type in op_types.VARIABLES or op.type in op_types.INPUTS
        )

    def _name(self, source: Any, default: str) -> str:
        return self.trace.name(source)[1] or default

    def _add(self, method: Method, is_needed: bool) -> None:
        if not is_needed:
            if any(it.outputs == method.outputs for it in self.forward) or not self._is_feedable(method):
                return
            self._lift(method)
            if any(it.problem or "tf.raw_ops" in it.text for it in ir.nested_nodes(method.function.nodes)):
                if not any(set(method.function.nodes) <= set(it.function.nodes) for it in self.steps):
                    return
        self.forward.append(method)

    def _lift(self, method: Method) -> None:
        top = self.lifter.top
        ops = self._ops(method)
        sources = [it for op in ops if op.type in op_types.INPUTS for it in op.outputs]
        optional = [op.outputs[0] for op in self.lifter.graph.get_operations() if is_optional(op)]
        arguments = {*method.fed, *sources, *optional}
        results = [top.tensors(it) for it in self._bundled(method.outputs)]
        text = results[0] if len(results) == 1 else f"({', '.join(results)})" if results else "None"
        nodes, text = top.collect(text, map(top.value, method.effects), arguments)
        method.function = function = Function(method.hint, [], nodes, text, kind="method")
        method.has_gradients = any(node.gradient for node in nodes)
        for tensor in optional:
            top.value(tensor).default = top(np.asarray(tf.get_static_value(tensor.op.inputs[0])))
        inputs = sorted((it.source for it in function.free if it.source in arguments), key=self._position)
        method.inputs = self._bundled(inputs, only_fed=True)
        unpacking = {it: self._unpacking(it) for it in method.inputs if isinstance(it, tuple)}
        function.parameters = [unpacking[it].inputs[0] if it in unpacking else top.value(it) for it in method.inputs]
        function.nodes[:0] = unpacking.values()

    def _position(self, tensor: Any) -> Tuple[bool, int, int]:
        return is_optional(tensor.op), self.trace.origin(tensor.op).position, tensor.value_index

    def _bundled(self, tensors: List[Any], only_fed: bool = False) -> List[Any]:
        """`tensors`, with those that the user kept in one tuple, such as an RNN's state, in that tuple again."""
        bundled = list(tensors)
        for nest, _ in sorted(self.trace.nests(), key=lambda it: -len(list(ir.leaves(it[0])))):
            items = list(ir.leaves(nest))
            is_state = not only_fed or not any(getattr(it, "op", it).type in op_types.INPUTS for it in items)
            start = next((index for index, it in enumerate(bundled) if it is items[0]), 0)
            if is_state and bundled[start : start + len(items)] == items and len(items) < len(tensors) + only_fed:
                bundled[start : start + len(items)] = [nest]
        return bundled

    def _unpacking(self, nest: tuple) -> Node:
        if nest not in self._unpackings:
            argument = Value(hint=dict(self.trace.nests())[nest])
            self._unpackings[nest] = Node(str(argument), ir.map_nest(self.lifter.top.value, nest), inline=True)
        return self._unpackings[nest]

    def _add_forward_pass(self, starts: List[Method]) -> None:
        """Make `__call__` the method that computes the model's prediction."""
        found = [it for it in map(self._prediction, starts) if it is not None] if self.steps else []
        outputs = [min(found, key=lambda it: self.trace.origin(it.op).position)] if found else None
        if outputs and all(it.outputs != outputs for it in self.forward):
            self._add(Method("", outputs, fed=self._fed()), is_needed=False)
        plain = [it for it in self.forward if not it.has_gradients]
        chosen = next((it for it in plain if it.outputs == outputs), plain[0] if plain else None)
        if chosen is not None:
            chosen.hint = "__call__"
            self.forward.insert(0, self.forward.pop(self.forward.index(chosen)))

    def _prediction(self, loss: Method) -> Optional[Any]:
        target = self.lifter.top.value(loss.outputs[0])
        gradients = (it.gradient for it in nodes_of(self.steps) if it.gradient)
        trained = {it for targets, sources in gradients if target in targets for it in sources}
        return prediction(loss.function.nodes, trained, self.trace)


def nodes_of(methods: Sequence[Method]) -> List[Node]:
    return ir.unique(node for method in methods for node in method.function.nodes)
