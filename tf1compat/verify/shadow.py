"""A copy of one kind of run in a graph and session of our own, where it can be repeated and looked into freely.

Each effect is replaced by what it gave in the real run. The optimizer is off, so every op runs as it was written,
on the same kernels as in eager execution: a value on the edge of a ReLU falls on the same side in both.
"""

import collections
import contextlib
from typing import AbstractSet, Any, Dict, Iterable, Iterator, List, NamedTuple, Sequence

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.graph import roles
from tf1compat.graph.interpreter import Givens
from tf1compat.graph.nodes import Node, producer
from tf1compat.graph.subgraph import Subgraph
from tf1compat.graph.values import stand_in
from tf1compat.verify.taps import Taps
from tf1compat.verify.variables import own_array, read_variables

_OURS = "tf1compat_shadow"


class Outcome(NamedTuple):
    #: Each value that a tensor had, in order.
    tensors: Dict[str, List[np.ndarray]]
    variables: Dict[str, np.ndarray]


class Shadow:
    """The effects named in `live` are not replaced."""

    def __init__(self, run: Subgraph, live: AbstractSet[str] = frozenset()) -> None:
        self._run, self._nodes, self._live = run, run.nodes, live
        self._draws: Dict[str, Iterator[np.ndarray]] = {}
        self._feeds = {name: f"{_OURS}/feed_{index}" for index, name in enumerate(sorted(run.given))}
        self._probes: Dict[str, Any] = {}
        self._graph = tf.Graph()
        with self._graph.as_default():
            # One Python function serves every effect, and the graph that it is registered in keeps it alive.
            self._token = v1.py_func(self._draw, [""], [], name=f"{_OURS}/draw").get_attr("token")
            tf.import_graph_def(self._definition(), name="")
            self._loaders = {node.name: self._loader(node) for node in run if node.action in roles.VARIABLES}

    def run(
        self,
        givens: Givens,
        targets: Iterable[str],
        fetched: Sequence[str] = (),
        watched: Iterable[str] = (),
        variables: Iterable[str] = (),
        optimized_as: Any = None,
    ) -> Outcome:
        """Run from the state before the real run; `optimized_as` is a ConfigProto to use in place of ours."""
        self._draws = collections.defaultdict(lambda: iter(()), {it: iter(v) for it, v in givens.effects.items()})
        watched = {name for name in watched if self._run.computes(name)} - set(fetched)
        ops = [*(producer(it) or it for it in targets if it not in self._feeds), *map(self._probe, sorted(watched))]
        feeds = {f"{self._feeds[name]}:0": value for name, value in givens.feeds.items()}
        loaded = [(self._loaders[name], value) for name, value in givens.variables.items() if name in self._loaders]
        with v1.Session(graph=self._graph, config=_config(optimized_as)) as session:
            session.run([op for op, _ in loaded], {op.inputs[1]: value for op, value in loaded})
            with contextlib.closing(Taps(watched)) as taps:
                values, _ = session.run([list(fetched), ops], feeds, taps.added_to(None))
                tensors = {**taps.take(), **{name: [own_array(value)] for name, value in zip(fetched, values)}}
            return Outcome(tensors, read_variables(session, map(self._graph.get_operation_by_name, variables)))

    def _draw(self, name: bytes) -> np.ndarray:
        array = next(self._draws[name.decode()], None)
        return stand_in(self._nodes.tensor(name.decode())) if array is None else array

    def _probe(self, tensor: str) -> Any:
        """An op that uses the tensor, since a tap sees only what is passed from one op to another."""
        if tensor not in self._probes:
            with self._graph.as_default():
                self._probes[tensor] = tf.identity(self._graph.get_tensor_by_name(tensor), f"{_OURS}/probe").op
        return self._probes[tensor]

    def _loader(self, variable: Node) -> Any:
        target = self._graph.get_tensor_by_name(variable.outputs[0])
        dtype = tf.as_dtype(variable.attr["dtype"].type)
        with tf.name_scope(f"{_OURS}/"):
            value = v1.placeholder(dtype)
            if target.dtype != tf.resource:
                return tf.raw_ops.Assign(ref=target, value=value, validate_shape=False).op
            tf.raw_ops.ReadVariableOp(resource=target, dtype=dtype)
            return tf.raw_ops.AssignVariableOp(resource=target, value=value)

    def _definition(self) -> Any:
        definition = v1.GraphDef(versions=self._nodes.graph.graph_def_versions)
        for name, placeholder in self._feeds.items():
            tensor = self._nodes.tensor(name)
            node = definition.node.add(name=placeholder, op="Placeholder")
            node.attr["dtype"].type = tensor.dtype.base_dtype.as_datatype_enum
            node.attr["shape"].shape.CopyFrom(tensor.shape.as_proto())
        for node in self._run:
            controls = [f"^{name}" for name in node.controls if name in self._run.parents[node.name]]
            is_replaced = roles.is_effect(node, self._nodes.library) and node.name not in self._live
            if is_replaced or node.type in roles.PLACEHOLDERS:
                self._add_recording(definition, node, controls + self._wait_for_inputs(definition, node))
            else:
                self._add_copy(definition, node, controls)
        if any(node.action in roles.CALLS for node in self._run):
            definition.library.CopyFrom(self._nodes.library.definitions())
        return definition

    def _add_copy(self, definition: Any, node: Node, controls: List[str]) -> None:
        copy = definition.node.add(name=node.name, op=node.type)
        inputs, attrs = node.inputs, [name for name in node.attr if name != "_class"]
        if node.type == "Print":
            copy.op, inputs, attrs = "Identity", inputs[:1], ["T"]
        if node.name in self._run.gates:
            anything = definition.node.add(name=f"{_OURS}/{node.name}/anything", op="Const")
            anything.attr["dtype"].CopyFrom(node.attr["T"])
            anything.attr["value"].tensor.dtype = node.attr["T"].type
            copy.op, inputs = "Enter", [anything.name]
        copy.input.extend([*(self._feeds.get(name, name) for name in inputs), *controls])
        for name in attrs:
            copy.attr[name].CopyFrom(node.attr[name])
        if node.action == "Enter":
            copy.attr["parallel_iterations"].i = 1  # Recorded values are handed out in order.

    def _wait_for_inputs(self, definition: Any, node: Node) -> List[str]:
        """Control inputs that keep an effect's replacement in its loop and its branch."""
        controls = []
        for index, name in enumerate(node.inputs):
            if name in self._feeds:
                continue
            controls.append(f"^{producer(name)}")
            if self._nodes.of(name).action == "Switch":  # It is alive whichever branch is taken.
                gate = definition.node.add(name=f"{_OURS}/{node.name}/gate_{index}", op="Identity", input=[name])
                gate.attr["T"].type = self._nodes.tensor(name).dtype.base_dtype.as_datatype_enum
                controls[-1] = f"^{gate.name}"
        return sorted(set(controls))

    def _add_recording(self, definition: Any, node: Node, controls: List[str]) -> None:
        outputs, controls = node.op.outputs, sorted(set(controls))
        if not outputs:
            definition.node.add(name=node.name, op="NoOp", input=controls)
        elif outputs[0].dtype != outputs[0].dtype.base_dtype:
            reference = definition.node.add(name=node.name, op="VariableV2", input=controls)
            reference.attr["dtype"].type = outputs[0].dtype.base_dtype.as_datatype_enum
            reference.attr["shape"].shape.unknown_rank = True
        else:
            parts = [self._add_output(definition, tensor, controls) for tensor in outputs]
            joined = definition.node.add(name=node.name, op="IdentityN", input=parts)
            joined.attr["T"].list.type.extend(tensor.dtype.as_datatype_enum for tensor in outputs)

    def _add_output(self, definition: Any, tensor: Any, controls: List[str]) -> str:
        name = f"{_OURS}/{tensor.op.name}/output_{tensor.value_index}"
        if tensor.dtype == tf.variant:
            definition.node.add(name=name, op="OptionalNone", input=controls)
        elif tensor.dtype == tf.resource:
            handle = definition.node.add(name=name, op="VarHandleOp", input=controls)
            handle.attr["dtype"].type = tf.float32.as_datatype_enum
            handle.attr["shape"].shape.unknown_rank = True
        else:
            key = definition.node.add(name=f"{name}/key", op="Const", input=controls)
            key.attr["dtype"].type = tf.string.as_datatype_enum
            key.attr["value"].tensor.CopyFrom(tf.make_tensor_proto(tensor.name))
            call = definition.node.add(name=name, op="PyFunc", input=[key.name])
            call.attr["token"].s = self._token
            call.attr["Tin"].list.type.append(tf.string.as_datatype_enum)
            call.attr["Tout"].list.type.append(tensor.dtype.as_datatype_enum)
            call.attr["_output_shapes"].list.shape.add().CopyFrom(tensor.shape.as_proto())
        return name


def _config(optimized_as: Any) -> Any:
    # The program's runs may fill the shared pool with py_funcs that wait for this thread.
    config = v1.ConfigProto(use_per_session_threads=True, allow_soft_placement=True)
    if optimized_as is None:
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        config.graph_options.optimizer_options.opt_level = v1.OptimizerOptions.L0
    else:
        config.graph_options.CopyFrom(optimized_as.graph_options)
    return config
