"""The ops of a graph as plain records, and the functions that they call. Tensors go by name."""

import functools
from typing import Dict, List, NamedTuple, Optional

from tf1compat import locations
from tf1compat._tf import interpreting, tf, v1
from tf1compat.aliases import Graph, Message, Operation, Tensor
from tf1compat.session import op_types


def producer(tensor: str) -> str:
    """Return the name of the op that makes a tensor, or "" if `tensor` is the name of an op."""
    return tensor.rpartition(":")[0]


class OpNode:
    """The facts about one op, read once, since asking a `tf.Operation` for them goes through C each time."""

    def __init__(self, op: Operation, serial: int) -> None:
        self.op = op
        self.name: str = op.name
        self.type: str = op.type
        #: 1 for the first op that was made in its graph, and so on.
        self.serial = serial
        self.inputs: List[str] = [tensor.name for tensor in op.inputs]
        self.controls: List[str] = [control.name for control in op.control_inputs]
        self.outputs: List[str] = [tensor.name for tensor in op.outputs]
        self.attr = op.node_def.attr
        #: Whether the op's type is the name of a function, as for a call of a Defun.
        self.is_defun = interpreting.is_function(op.graph, self.type)
        #: The type to look up in `op_types`: "Defun" for such a call, and Switch for RefSwitch and so on.
        self.action = "Defun" if self.is_defun else op_types.plain_type(self.type)
        self.is_write = self.action in op_types.WRITES

    @property
    def callees(self) -> List[str]:
        if self.is_defun:
            return [self.type]
        functions = (function for value in self.attr.values() for function in (value.func, *value.list.func))
        return [function.name for function in functions if function.name]

    @property
    def location(self) -> Optional[locations.Location]:
        """Return the user's line that made the op."""
        return locations.innermost(self.op.traceback or ())

    def __str__(self) -> str:
        return f"{self.name} ({self.action})"


class OpNodes(Dict[str, OpNode]):
    """A graph's ops by name, each read when it is first asked for."""

    def __init__(self, graph: Graph, library: Optional["Library"] = None) -> None:
        super().__init__()
        self.graph = graph
        self.library = library or Library(graph)
        self._ops = {op.name: (op, serial) for serial, op in enumerate(graph.get_operations(), 1)}

    def __missing__(self, name: str) -> OpNode:
        node = self[name] = OpNode(*self._ops[name])
        return node

    def of(self, tensor: str) -> OpNode:
        return self[producer(tensor)]

    def tensor(self, name: str) -> Tensor:
        return self.graph.get_tensor_by_name(name)


class FunctionBody(NamedTuple):
    nodes: OpNodes
    inputs: List[str]
    outputs: List[str]
    #: The ops that run on each call, whether or not an output needs them.
    targets: List[str]

    def ops(self) -> List[OpNode]:
        return [self.nodes[op.name] for op in self.nodes.graph.get_operations()]


class Library:
    """The functions of a graph. They are rebuilt in a graph of our own, to leave the user's as it is."""

    def __init__(self, graph: Graph) -> None:
        self.definitions = functools.lru_cache(maxsize=None)(lambda: graph.as_graph_def().library)
        self._host: Optional[Graph] = None
        self._functions: Dict[str, FunctionBody] = {}

    def definition(self, name: str) -> Message:
        return next(function for function in self.definitions().function if function.signature.name == name)

    def gradient_of(self, name: str) -> Optional[str]:
        """Return the name of the function's `grad_func`."""
        gradients = self.definitions().gradient
        return next((gradient.gradient_func for gradient in gradients if gradient.function_name == name), None)

    def __getitem__(self, name: str) -> FunctionBody:
        if name not in self._functions:
            self._functions[name] = self._rebuild(self.definition(name))
        return self._functions[name]

    def _rebuild(self, definition: Message) -> FunctionBody:
        if self._host is None:
            self._host = tf.Graph()
            with self._host.as_default():
                tf.import_graph_def(v1.GraphDef(library=self.definitions()))
        with self._host.as_default():
            body = interpreting.body_of(definition)
        return FunctionBody(
            OpNodes(body, self),
            [tensor.name for tensor in body.inputs],
            [tensor.name for tensor in body.outputs],
            [op.name for op in body.control_outputs],
        )
