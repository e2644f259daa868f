"""What the runs with one signature (the same fetches and feed keys) compute, and which of that can be checked."""

import functools
from typing import AbstractSet, Dict, List, Optional, Sequence, Tuple

from tf1compat._tf import sessions, tf
from tf1compat.aliases import Session
from tf1compat.errors import UnsupportedError
from tf1compat.graph import effects
from tf1compat.graph.accesses import Accesses
from tf1compat.graph.backward import GradientCall
from tf1compat.graph.capture import EffectCapture
from tf1compat.graph.interpreter import Execution, RunInputs
from tf1compat.graph.nodes import OpNode, OpNodes
from tf1compat.graph.run_copy import RunCopy
from tf1compat.graph.subgraph import Subgraph
from tf1compat.graph.tape import TapePlan
from tf1compat.session import op_types
from tf1compat.session.variables import is_initializer
from tf1compat.session.walks import is_in_control_flow

_COPIES = op_types.FORWARDING | {"IdentityN", "ReadVariableOp"}


class RunAnalysis:
    """The part of a graph that computes the tensors and ops named in `wanted` when those in `fed` are fed."""

    def __init__(
        self, session: Session, wanted: Sequence[str], fed: AbstractSet[str], calls: Sequence[GradientCall]
    ) -> None:
        self.nodes = OpNodes(session.graph)
        self.config = sessions.config_of(session)
        self.wanted = list(wanted)
        self.fetched = [name for name in wanted if ":" in name]
        self.run = Subgraph(self.nodes, wanted, fed)
        self.effects = [node for node in self.run if effects.is_effect(node, self.nodes.library)]
        self.accesses = Accesses(self.run)
        self.written = list(self.accesses.writers)
        self.writers = [node.name for nodes in self.accesses.writers.values() for node in nodes]
        self._all_calls = list(calls)
        #: The calls of `tf.gradients` whose results the run computes.
        self.calls = [call for call in calls if any(self._computes(call, parts) for parts in call.results.values())]
        xs = {parts[0]: x for call in self.calls for x, parts in call.results.items() if self._computes(call, parts)}
        #: For each fetched gradient, what it is the gradient for.
        self.fetched_gradients = {name: self.subject(xs[name]) for name in self.fetched if name in xs}
        #: The forward values to compare: fetched ones, and those that only go into a summary or a py_func.
        self.results = [name for name in self.fetched if self._is_computed(name) and not self._is_summary(name)]
        self.arguments = [name for name in self._arguments() if self._is_computed(name) and name not in self.results]
        #: What cannot be checked in these runs, and what only in a weaker way, each with the reason.
        self.skipped: Dict[str, str] = {}
        self.omissions: Dict[str, str] = {}
        #: Why there is nothing to check, or None if there is something.
        self.why_empty = self._why_empty()
        if self.why_empty is None:
            self._prepare()

    @property
    def copy(self) -> RunCopy:
        """The run in a private graph, which is built on first use."""
        return self._copy()

    def subject(self, tensor: str) -> str:
        """Return what the report calls a tensor: its name, or that of the variable that it is."""
        node = self.nodes.of(tensor)
        return node.name if node.action in op_types.VARIABLES else tensor

    def split_by_reach(self, tensors: Sequence[str]) -> Tuple[List[str], List[str]]:
        """Return the tensors that can be fetched, and those inside a loop or a branch."""
        outer = [name for name in tensors if name in self.run.given or not is_in_control_flow(self.nodes.of(name).op)]
        return outer, [name for name in tensors if name not in outer]

    def hidden_by_functions(self, run_inputs: RunInputs, trace: Sequence[Execution]) -> Dict[str, str]:
        """Return the ops that depend on a side effect that could not be watched in a function, with the reason."""
        ran = {execution.node.name for execution in trace}
        return {
            name: f"the function called by {call} holds an op whose results could not be taken from the real run"
            for call, tensors in self.capture.in_calls.items()
            if call in ran
            if not run_inputs.effects.keys() >= set(tensors)
            or (call in self.writers and self.nodes[call] in self.effects)
            for name in self.accesses.downstream([call])
        }

    def _prepare(self) -> None:
        """Work out how to observe the run and to derive its gradients, and find its races."""
        self.capture = EffectCapture(self.run, self.fetched, not self.config.graph_options.ByteSize())
        self._note_omissions()
        self.plans: List[TapePlan] = []
        for call in self.calls:
            try:
                self.plans.append(TapePlan(self.run, call))
            except UnsupportedError as error:
                self.skipped[f"the gradients of {call.ys[0][0]}"] = str(error)
        for name in (name for plan in self.plans for name in plan.bodies if plan.sites[name] is None):
            self.omissions[f"the gradient of {self.nodes[name]}"] = (
                "it draws random numbers or calls Python, so its ops were replayed, not derived again"
            )
        subgraphs = [self.run, *(plan.forward for plan in self.plans)]
        variables = (node for subgraph in subgraphs for node in subgraph if node.action in op_types.VARIABLES)
        self.variables = list(dict.fromkeys(variables))
        self.races = self.accesses.races(self.fetched)
        gradients = [name for plan in self.plans for parts in plan.results.values() for name in parts]
        whole = Subgraph(self.nodes, self.wanted + gradients, self.run.given)
        self._copy = functools.lru_cache(maxsize=None)(lambda: RunCopy(whole))

    def _computes(self, call: GradientCall, parts: Sequence[str]) -> bool:
        """Return whether the run computes a gradient, and not just a forward tensor that also serves as one."""
        return (
            bool(parts)
            and self.run.computes(parts[0])
            and (call.built(self.nodes.of(parts[0])) or parts[0] in self.fetched)
        )

    def _source(self, tensor: str) -> Optional[OpNode]:
        """Return the op that a tensor's value comes from, through ops that only copy it, or None if it is fed."""
        while tensor not in self.run.given:
            node = self.nodes.of(tensor)
            if node.action not in _COPIES:
                return node
            tensor = node.inputs[node.outputs.index(tensor)]
        return None

    def _is_computed(self, tensor: str) -> bool:
        """Return whether the replay computes the tensor, and is not simply given its value."""
        source = self._source(tensor)
        if source is None or source in self.effects or self.nodes.tensor(tensor).dtype in (tf.resource, tf.variant):
            return False
        return source.type != "Const" and source.action not in op_types.VARIABLES

    def _is_summary(self, tensor: str) -> bool:
        if self.nodes.tensor(tensor).dtype != tf.string:
            return False
        return any(self.nodes[name].type in op_types.SUMMARIES for name in self.run.ancestors([tensor]))

    def _arguments(self) -> List[str]:
        """Return the tensors that the forward pass gives to summaries and to Python functions."""
        users = (node for node in self.run if node.type in op_types.SUMMARIES or node.type in op_types.PY_FUNCS)
        forward = (node for node in users if not any(call.built(node) for call in self.calls))
        return list(dict.fromkeys(name for node in forward for name in node.inputs))

    def _why_empty(self) -> Optional[str]:
        if not self.accesses.readers and any(node.action in op_types.INITIALIZED_TESTS for node in self.run):
            return "it asks which variables are initialized"
        loads = all(self._only_loads(self.nodes[name]) for name in self.writers)
        if self.results or self.calls or not loads or (self.arguments and not self.written):
            return None
        if self.written:
            return "it initializes or loads variables"
        return "it computes no value that it returns, and updates no variable"

    def _only_loads(self, writer: OpNode) -> bool:
        if writer.type not in op_types.ASSIGNMENTS:
            return False
        source = self._source(writer.inputs[1])
        return is_initializer(writer.op) or source is None or source in self.effects

    def _note_omissions(self) -> None:
        for node in map(self.nodes.of, self.capture.redrawn[:1]):
            self.omissions["the script's own numbers"] = (
                f"watching {node} could change them, so graph and eager were compared on other random values"
            )
        built = [node for node in self.run if "_grad/" in node.name and "gradients" in node.name]
        foreign = next((node for node in built if not any(call.built(node) for call in self._all_calls)), None)
        if foreign is not None:
            self.omissions[f"the gradients under {foreign.name.partition('/')[0]}/"] = (
                "they were imported, not built by tf.gradients here, so their ops are replayed, not derived again"
            )
        for node in self.effects:
            if node.action not in op_types.CALLS and self._takes_variable_by_reference(node):
                self.skipped[f"what {node} does to variables"] = "it has no eager counterpart"

    def _takes_variable_by_reference(self, node: OpNode) -> bool:
        declared = node.inputs[: len(node.op.op_def.input_arg)]
        written = effects.written_inputs(node)
        return any(index in written and name in self.accesses.aliases for index, name in enumerate(declared))
