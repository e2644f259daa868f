"""Repeating one run in a private copy of its subgraph, in which each effect gives what it gave in the real run."""

import contextlib
from typing import AbstractSet, Any, Callable, Dict, Iterable, Iterator, List, Mapping, NamedTuple, Optional, Sequence

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.aliases import Message, Operation, Session, Tensor
from tf1compat.graph import effects
from tf1compat.graph.debug_watches import DebugWatches
from tf1compat.graph.interpreter import RunInputs
from tf1compat.graph.nodes import OpNode, producer
from tf1compat.graph.private_copy import OWN_SCOPE, PrivateCopy
from tf1compat.graph.subgraph import Subgraph, function_subgraph
from tf1compat.graph.values import stand_in
from tf1compat.session import op_types
from tf1compat.session.arguments import fetched_array


class CopyResults(NamedTuple):
    #: Each value that a tensor had, in order.
    tensors: Dict[str, List[np.ndarray]]
    variables: Dict[str, np.ndarray]


class RunCopy:
    """A private copy of `subgraph`. The effects named in `live` are not replaced, and really run.

    `edit` may change the GraphDef of the copy.
    """

    def __init__(
        self, subgraph: Subgraph, live: AbstractSet[str] = frozenset(), edit: Callable[[Message], None] = lambda _: None
    ) -> None:
        self._subgraph = subgraph
        self._recorded_values: Dict[str, Iterator[np.ndarray]] = {}
        self._probes: Dict[str, Operation] = {}
        # One Python function serves every effect. It stays registered for as long as the graph of this op lives.
        with tf.Graph().as_default():
            self._py_func = v1.py_func(self._next_recorded_value, [""], [])
        copied = _CopyDefinition(subgraph, self._py_func.get_attr("token"), live)
        self._placeholders, self._recorded_tensors = copied.placeholders, copied.recorded_tensors
        edit(copied.definition)
        self._copy = PrivateCopy(copied.definition)
        self._kept: Optional[Session] = None

    def keep_session(self, optimized_as: Optional[Message]) -> Session:
        """Make all runs in one session, which is much quicker and holds on to its memory. The caller closes it."""
        self._kept = self._copy.session(optimized_as)
        return self._kept

    def run(
        self,
        run_inputs: RunInputs,
        targets: Iterable[str],
        fetched: Sequence[str] = (),
        watched: Iterable[str] = (),
        variables: Iterable[str] = (),
        optimized_as: Optional[Message] = None,
    ) -> CopyResults:
        """Run `targets` from the state before the real run, and return the tensors and variables that are asked for."""
        self._recorded_values = {name: iter(values) for name, values in run_inputs.effects.items()}
        watched = {name for name in watched if self._subgraph.computes(name)} - set(fetched)
        ops = [producer(name) or name for name in targets if name not in self._placeholders]
        probes = [self._probe(name) for name in sorted(watched)]
        feeds = {self._placeholders[name]: value for name, value in run_inputs.feeds.items()}
        opened = contextlib.nullcontext(self._kept) if self._kept else self._copy.session(optimized_as)
        with opened as session, contextlib.closing(DebugWatches(watched)) as watches:
            self._copy.load(session, run_inputs.variables)
            values, _, _ = session.run([list(fetched), ops, probes], feeds, watches.added_to(None))
            tensors = {**watches.take(), **{name: [fetched_array(value)] for name, value in zip(fetched, values)}}
            return CopyResults(tensors, self._copy.read(session, variables))

    def _next_recorded_value(self, encoded_name: bytes) -> np.ndarray:
        name = encoded_name.decode()
        value = next(self._recorded_values.get(name, iter(())), None)
        return stand_in(self._recorded_tensors[name]) if value is None else value

    def _probe(self, tensor: str) -> Operation:
        """Return an op that uses the tensor, since a watch sees only what is passed from one op to another."""
        if tensor not in self._probes:
            with self._copy.graph.as_default() as graph:
                self._probes[tensor] = tf.identity(graph.get_tensor_by_name(tensor), f"{OWN_SCOPE}/probe").op
        return self._probes[tensor]


class _CopyDefinition:
    """The GraphDef for a copy of `run`, in which each effect is replaced by a py_func that gives its recorded results.

    `token` names a py_func from a tensor's name to its next value. The effects in `live` are copied as they are.
    """

    def __init__(self, run: Subgraph, token: bytes, live: AbstractSet[str]) -> None:
        self.token, self.live = token, live
        self.definition = v1.GraphDef(versions=run.nodes.graph.graph_def_versions)
        #: For each fed tensor, the placeholder that stands for it.
        self.placeholders = {name: f"{OWN_SCOPE}/feed_{index}:0" for index, name in enumerate(sorted(run.given))}
        #: The original of each tensor that the py_func can be asked for.
        self.recorded_tensors: Dict[str, Tensor] = {}
        for name, placeholder in self.placeholders.items():
            tensor = run.nodes.tensor(name)
            node = self.add(producer(placeholder), "Placeholder", [], dtype=tensor)
            node.attr["shape"].shape.CopyFrom(tensor.shape.as_proto())
        _OpCopier(self, run, "", self.placeholders, [])
        if any(node.action in op_types.CALLS for node in run):
            self.definition.library.CopyFrom(run.nodes.library.definitions())

    def add(self, name: str, op_type: str, inputs: List[str], **types_of: Any) -> Message:
        """Add a NodeDef. Each keyword sets an attribute to the dtype of a tensor, or to those of a list of them."""
        node = self.definition.node.add(name=name, op=op_type, input=inputs)
        for attr, tensors in types_of.items():
            if isinstance(tensors, list):
                node.attr[attr].list.type.extend(tensor.dtype.base_dtype.as_datatype_enum for tensor in tensors)
            else:
                node.attr[attr].type = tensors.dtype.base_dtype.as_datatype_enum
        return node


class _OpCopier:
    """Adds the ops of the run itself, or of a function that has effects, which is inlined under `prefix`.

    `given` has the tensors that replace its inputs, and `start` the control inputs for the ops that wait for no other.
    """

    def __init__(
        self, graph: _CopyDefinition, ops: Subgraph, prefix: str, given: Mapping[str, str], start: List[str]
    ) -> None:
        self._graph, self._ops, self._prefix, self._given = graph, ops, prefix, given
        library = ops.nodes.library
        for node in ops:
            controls = [f"^{self.name(name)}" for name in node.controls if name in ops.parents[node.name]]
            controls = controls if ops.parents[node.name] else start
            if node.type in op_types.PLACEHOLDERS or (effects.is_effect(node, library) and node.name not in graph.live):
                self._add_recording(node, self._after_inputs(node, controls))
            elif node.action in op_types.CALLS and effects.holds_effects(node, library):
                self._add_inlined(node, self._after_inputs(node, controls))
            else:
                self._add_copy(node, controls)

    def name(self, original: str) -> str:
        """Return the name of the copy of an op or a tensor."""
        return self._given.get(original, f"{OWN_SCOPE}/{self._prefix}{original}" if self._prefix else original)

    def _helper_name(self, node: OpNode, role: str) -> str:
        return f"{OWN_SCOPE}/helpers/{self._prefix}{node.name}/{role}"

    def _add_copy(self, node: OpNode, controls: List[str]) -> None:
        op_type, inputs, attrs = node.type, [*map(self.name, node.inputs)], set(node.attr) - {"_class"}
        if node.type == "Print":
            op_type, inputs, attrs = "Identity", inputs[:1], {"T"}
        if node.name in self._ops.gates:
            anything = self._graph.add(self._helper_name(node, "anything"), "Const", [], dtype=node.op.inputs[0])
            anything.attr["value"].tensor.dtype = node.attr["T"].type
            op_type, inputs = "Enter", [anything.name]
        copy = self._graph.add(self.name(node.name), op_type, inputs + controls)
        for name in attrs:
            copy.attr[name].CopyFrom(node.attr[name])
        if node.action == "Enter":
            copy.attr["frame_name"].s = self._prefix.encode() + node.attr["frame_name"].s
            copy.attr["parallel_iterations"].i = 1  # Recorded values are handed out in order.

    def _after_inputs(self, node: OpNode, controls: List[str]) -> List[str]:
        """Return the control inputs that keep an op's replacement in its loop and its branch."""
        found = set(controls)
        for index, (name, tensor) in enumerate(zip(node.inputs, node.op.inputs)):
            maker = producer(self.name(name))
            if name not in self._given and self._ops.nodes.of(name).action == "Switch":  # It is alive in both branches.
                maker = self._helper_name(node, f"in_{index}")
                self._graph.add(maker, "Identity", [self.name(name)], T=tensor)
            found.add(f"^{maker}")
        return sorted(found)

    def _add_inlined(self, call: OpNode, controls: List[str]) -> None:
        function = self._ops.nodes.library[call.callees[0]]
        given = dict(zip(function.inputs, map(self.name, call.inputs)))
        body = _OpCopier(self._graph, function_subgraph(function), f"{self._prefix}{call.name}/", given, controls)
        ends = [*map(body.name, function.outputs), *(f"^{body.name(target)}" for target in function.targets)]
        self._join(call, ends)

    def _add_recording(self, node: OpNode, controls: List[str]) -> None:
        outputs = list(node.op.outputs)
        if outputs and outputs[0].dtype != outputs[0].dtype.base_dtype:  # An old queue or table.
            reference = self._graph.add(self.name(node.name), "VariableV2", controls, dtype=outputs[0])
            reference.attr["shape"].shape.unknown_rank = True
        else:
            self._join(node, [self._add_output(node, tensor, controls) for tensor in outputs] or controls)

    def _join(self, node: OpNode, inputs: List[str]) -> None:
        """Add an op with the name of the original, whose outputs are `inputs`."""
        if node.outputs:
            self._graph.add(self.name(node.name), "IdentityN", inputs, T=list(node.op.outputs))
        else:
            self._graph.add(self.name(node.name), "NoOp", inputs)

    def _add_output(self, node: OpNode, tensor: Tensor, controls: List[str]) -> str:
        """Add an op that gives the recorded values of an output, or a dummy for a handle, and return its name."""
        name, add = self._helper_name(node, f"out_{tensor.value_index}"), self._graph.add
        if tensor.dtype == tf.variant:
            add(name, "OptionalNone", controls)
        elif tensor.dtype == tf.resource:
            handle = add(name, "VarHandleOp", controls)
            handle.attr["dtype"].type = tf.float32.as_datatype_enum
            handle.attr["shape"].shape.unknown_rank = True
        else:
            self._graph.recorded_tensors[self._prefix + tensor.name] = tensor
            key = add(f"{name}/key", "Const", controls)
            key.attr["dtype"].type = tf.string.as_datatype_enum
            key.attr["value"].tensor.CopyFrom(tf.make_tensor_proto(self._prefix + tensor.name))
            call = add(name, "PyFunc", [key.name], Tout=[tensor])
            call.attr["token"].s = self._graph.token
            call.attr["Tin"].list.type.append(tf.string.as_datatype_enum)
            call.attr["_output_shapes"].list.shape.add().CopyFrom(tensor.shape.as_proto())
        return name
