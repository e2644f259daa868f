"""A GraphDef that one transform changes in place."""

from typing import Dict, Iterable, List, Mapping, Optional

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.aliases import Graph, Message, Operation
from tf1compat.session.walks import reachable


def node_of(tensor: str) -> str:
    return tensor.lstrip("^").partition(":")[0]


class Edit:
    def __init__(self, graph: Message, inputs: List[str], outputs: List[str], parameters: Dict[str, List[str]]) -> None:
        self.graph, self.inputs, self.outputs, self.parameters = graph, inputs, outputs, parameters
        self.nodes = {node.name: node for node in graph.node}
        self._imported: Optional[Graph] = None

    @property
    def imported(self) -> Graph:
        """The graph as it was when this was first asked for."""
        if self._imported is None:
            with tf.Graph().as_default() as self._imported:
                tf.import_graph_def(self.graph, name="")
        return self._imported

    def imported_op(self, name: str) -> Operation:
        return self.imported.get_operation_by_name(name)

    def is_pure(self, node: Message) -> bool:
        is_control_flow = node.op in ("Switch", "Merge", "Enter", "Exit", "NextIteration", "LoopCond")
        return not (self.imported_op(node.name).op_def.is_stateful or is_control_flow or "Placeholder" in node.op)

    def constant(self, tensor: str) -> Optional[np.ndarray]:
        node = self.nodes[node_of(tensor)]
        return tf.make_ndarray(node.attr["value"].tensor) if node.op == "Const" else None

    def set_constant(self, name: str, value: np.ndarray, dtype: Optional[tf.DType] = None) -> str:
        """Make the node of this name a constant, adding it if need be, and return the name."""
        if name not in self.nodes:
            self.nodes[name] = self.graph.node.add()
        tensor = tf.make_tensor_proto(value, dtype)
        attributes = {"dtype": v1.AttrValue(type=tensor.dtype), "value": v1.AttrValue(tensor=tensor)}
        self.nodes[name].CopyFrom(v1.NodeDef(name=name, op="Const", attr=attributes))
        return name

    def bypass(self, replacements: Mapping[str, str]) -> None:
        """Remove nodes, and give their users the tensor that stands for each."""
        for node in self.graph.node:
            for index, name in enumerate(node.input):
                while node_of(name) in replacements:
                    tensor = replacements[node_of(name)]
                    name = f"^{node_of(tensor)}" if name.startswith("^") else tensor
                node.input[index] = name
            node.attr.pop("_class", None)
        self.keep(name for name in self.nodes if name not in replacements)

    def prune(self) -> None:
        needed = set(reachable([*self.inputs, *self.outputs], lambda name: map(node_of, self.nodes[name].input)))
        self.keep(name for name in self.nodes if name in needed)

    def keep(self, names: Iterable[str]) -> None:
        """Keep only these nodes, in this order."""
        kept = v1.GraphDef(node=[self.nodes[name] for name in names])
        del self.graph.node[:]
        self.graph.node.extend(kept.node)
        self.nodes = {node.name: node for node in self.graph.node}
