"""Running a subgraph eagerly, one op at a time."""

import collections
import functools
from typing import AbstractSet, Dict, Iterator, List, Mapping, NamedTuple, Optional, Sequence, Set

import numpy as np

from tf1compat._tf import tf
from tf1compat.aliases import Tensor
from tf1compat.graph import effects, kernels
from tf1compat.graph.nodes import OpNode, OpNodes
from tf1compat.graph.rules import RULES
from tf1compat.graph.subgraph import Loop, NodeOrLoop, Subgraph, function_subgraph
from tf1compat.graph.values import (
    DEAD,
    Frame,
    Unknown,
    Value,
    VariableReference,
    VariableState,
    known,
    stand_in,
    standing_for,
    to_tensor,
)
from tf1compat.session import op_types


class RunInputs(NamedTuple):
    """All that a run takes from outside its graph."""

    feeds: Mapping[str, np.ndarray]
    #: The initialized variables, by the name of their op.
    variables: Mapping[str, np.ndarray]
    #: Each value that an output of an effect had, in order: in a loop there are several.
    effects: Dict[str, List[np.ndarray]]


class Execution(NamedTuple):
    node: OpNode
    outputs: List[Value]


class Interpreter:
    """Replays one run. It must be made and used in eager mode.

    An op that cannot be run gives `Unknown` outputs, so that the results which do not need it can still be checked.
    """

    def __init__(self, nodes: OpNodes, run_inputs: RunInputs) -> None:
        self.nodes, self.library = nodes, nodes.library
        self.variables = {name: VariableState(to_tensor(array)) for name, array in run_inputs.variables.items()}
        self.feeds = {name: to_tensor(array, nodes.tensor(name).dtype) for name, array in run_inputs.feeds.items()}
        #: Each op of the graph itself that ran, in order.
        self.trace: List[Execution] = []
        self._effects: Dict[str, Iterator[np.ndarray]] = collections.defaultdict(lambda: iter(()))
        self._effects.update((name, iter(arrays)) for name, arrays in run_inputs.effects.items())
        self._prefix = ""
        self.is_effect = functools.lru_cache(maxsize=None)(lambda node: effects.is_effect(node, nodes.library))
        self._subgraph_of = functools.lru_cache(maxsize=None)(lambda name: function_subgraph(nodes.library[name]))

    def run(self, subgraph: Subgraph, given: Mapping[str, Value], only: Optional[AbstractSet[str]] = None) -> Frame:
        """Run the subgraph, or `only` these of its ops, from the values of its given tensors."""
        frame = Frame()
        frame.update(given)
        self._run_steps(subgraph.steps if only is None else _pruned(subgraph.steps, only), frame, set(given))
        return frame

    def call(self, name: str, inputs: Sequence[Value], prefix: str = "") -> List[Value]:
        """Run a function of the library. The results of its effects are recorded under names with `prefix`."""
        function = self.library[name]
        outer, self._prefix = self._prefix, self._prefix + prefix
        try:
            frame = self.run(self._subgraph_of(name), dict(zip(function.inputs, inputs)))
        finally:
            self._prefix = outer
        return [frame[output] for output in function.outputs]

    def is_own(self, node: OpNode) -> bool:
        """Return whether the op is in the graph itself, not in a function."""
        return self.nodes.get(node.name) is node

    def evaluate(self, node: OpNode, inputs: List[Value], frame: Frame) -> List[Value]:
        """Return the outputs of an op whose inputs are all alive."""
        if node.action == "Switch":
            return [DEAD, inputs[0]] if known(inputs[1]).numpy() else [inputs[0], DEAD]
        if self.is_effect(node) or node.type in op_types.PLACEHOLDERS:
            return [self._recorded(tensor) for tensor in node.op.outputs]
        try:
            if node.is_write:
                return kernels.write(node, inputs)
            if node.action in op_types.VARIABLES:
                return [VariableReference(self.variables.setdefault(node.name, VariableState()))]
            if node.action in op_types.CALLS:
                return self._run_call(node, inputs)
            unknown = next((value for value in inputs if isinstance(value, Unknown)), None)
            if unknown is not None:
                return [unknown] * len(node.outputs)
            if node.action in RULES:
                return RULES[node.action](node, inputs)
            fed = [self.feeds.get(name) if self.is_own(node) else None for name in node.outputs]
            return kernels.run(node.type, inputs, kernels.attributes(node), fed)
        except Exception as error:
            return [kernels.failure(node, error)] * len(node.outputs)

    def _run_call(self, node: OpNode, inputs: List[Value]) -> List[Value]:
        """Return the outputs of a call of a function, or of a `cond` or `while_loop` that is built from functions."""
        if node.action in ("If", "StatelessIf"):
            branch = "then_branch" if known(inputs[0]).numpy() else "else_branch"
            return self.call(node.attr[branch].func.name, inputs[1:])
        if node.action in ("Case", "StatelessCase"):
            branches, index = node.attr["branches"].list.func, int(known(inputs[0]))
            return self.call(branches[index if 0 <= index < len(branches) else -1].name, inputs[1:])
        if node.action in ("While", "StatelessWhile"):
            while known(self.call(node.attr["cond"].func.name, inputs)[0]).numpy():
                inputs = self.call(node.attr["body"].func.name, inputs)
            return inputs
        name = node.callees[0]
        if node.action != "SymbolicGradient":
            return self.call(name, inputs, f"{node.name}/")

        # It takes the function's inputs and the gradients of its outputs, and gives the gradients of those inputs.
        grad_func = self.library.gradient_of(name)
        if grad_func is not None:
            return self.call(grad_func, inputs)
        count = len(node.outputs)
        with tf.GradientTape(watch_accessed_variables=False) as tape:
            xs = [standing_for(known(value), known(value)) for value in inputs[:count]]
            tape.watch([x for x in xs if x.dtype.is_floating or x.dtype.is_complex])
            ys = [known(value) for value in self.call(name, xs)]
        gradients = tape.gradient(ys, xs, [known(value) for value in inputs[count:]])
        return [tf.zeros_like(x) if grad is None else tf.convert_to_tensor(grad) for x, grad in zip(xs, gradients)]

    def _recorded(self, tensor: Tensor) -> Value:
        """Return the next value that an effect's output had in the real run."""
        if effects.is_handle(tensor):
            return Unknown(f"{tensor.op.name} ({tensor.op.type}) makes an object that lives in the session")
        array = next(self._effects[self._prefix + tensor.name], None)
        return to_tensor(stand_in(tensor) if array is None else array, tensor.dtype)

    def _run_steps(self, steps: Sequence[NodeOrLoop], frame: Frame, given: Set[str]) -> None:
        for step in steps:
            if isinstance(step, Loop):
                self._run_loop(step, frame)
            else:
                self._run_node(step, frame, frame, given)

    def _run_node(self, node: OpNode, source: Frame, frame: Frame, given: AbstractSet[str] = frozenset()) -> None:
        outputs = self.outputs(node, source)
        if outputs is None:
            frame[f"^{node.name}"] = DEAD
            outputs = [DEAD] * len(node.outputs)
        elif self.is_own(node):
            self.trace.append(Execution(node, outputs))
        frame.update((name, value) for name, value in zip(node.outputs, outputs) if name not in given)

    def outputs(self, node: OpNode, frame: Frame) -> Optional[List[Value]]:
        """Return the outputs of an op, or None if it is dead."""
        if node.action == "Merge":
            alive = [(index, name) for index, name in enumerate(node.inputs) if frame.get(name, DEAD) is not DEAD]
            return [frame[alive[0][1]], to_tensor(np.int32(alive[0][0]))] if alive else None
        inputs = [frame[name] for name in node.inputs]
        is_dead = any(value is DEAD for value in inputs) or any(f"^{name}" in frame for name in node.controls)
        return None if is_dead and node.type != "ControlTrigger" else self.evaluate(node, inputs, frame)

    def _run_loop(self, loop: Loop, outer: Frame) -> None:
        """Run the whole body for each iteration. In the last one the Exits are alive and nothing else is."""
        nodes = [step for step in loop.body if isinstance(step, OpNode)]
        exits = [node for node in nodes if node.action == "Exit"]
        carried = [node.outputs[0] for node in nodes if node.action == "NextIteration"]
        constants, frame = Frame(), Frame(outer)
        constants.update((gate.outputs[0], Unknown(f"{gate} waits for its own loop")) for gate in loop.gates)
        for enter in loop.enters:
            self._run_node(enter, outer, constants if enter.attr["is_constant"].b else frame)
        exited: Dict[str, Value] = {}
        while True:
            frame.update(constants)
            self._run_steps(loop.body, frame, set())
            exited.update((node.name, frame[node.outputs[0]]) for node in exits if frame[node.outputs[0]] is not DEAD)
            following = {name: frame[name] for name in carried if frame[name] is not DEAD}
            if not following:
                break
            frame = Frame(outer)
            frame.update(following)
        for node in exits:
            outer[node.outputs[0]] = exited.get(node.name, DEAD)
            if node.name not in exited:
                outer[f"^{node.name}"] = DEAD


def _pruned(steps: Sequence[NodeOrLoop], only: AbstractSet[str]) -> List[NodeOrLoop]:
    kept: List[NodeOrLoop] = []
    for step in steps:
        if isinstance(step, Loop):
            enters = [enter for enter in step.enters if enter.name in only]
            kept.append(Loop(enters, step.gates, _pruned(step.body, only)))
        elif step.name in only:
            kept.append(step)
    return kept
