"""The `op` that a gradient function gets where no graph holds one."""

from typing import Any, Optional, Sequence

from tf1compat._tf import gradient_registry, tapes, v1
from tf1compat.aliases import Graph, Message, Operation, Tensors, Variable


class RecordedOp:
    """Stands for a `tf.Operation` that ran eagerly. `attrs` is flat: name, value, name, value."""

    control_inputs = ()
    device = ""

    def __init__(
        self, op_type: str, inputs: Tensors, outputs: Tensors, attrs: tuple = (), variables: Sequence[Variable] = ()
    ) -> None:
        self.type = self.name = op_type
        self.inputs, self.outputs, self.variables = list(inputs), list(outputs), list(variables)
        self._attrs = attrs

    @property
    def graph(self) -> Graph:
        return v1.get_default_graph()

    @property
    def op_def(self) -> Optional[Message]:
        return gradient_registry.op_def(self.type)

    def values(self) -> Tensors:
        return tuple(self.outputs)

    def get_attr(self, name: str) -> object:
        given = dict(zip(self._attrs[::2], self._attrs[1::2])).get(name)
        if given is not None:
            return tapes.attr_value(self.type, name, given)
        for attr in getattr(self.op_def, "attr", ()):
            if attr.name == name and attr.HasField("default_value"):
                return tapes.attr_value(self.type, name, _unpacked(attr.default_value))
        raise ValueError(f"Operation '{self.name}' has no attr named '{name}'.")

    def _get_control_flow_context(self) -> None:
        """Return None. TensorFlow's own gradient functions ask for this."""


class OpWithValues:
    """Stands for `op`, with other tensors for its inputs and outputs."""

    def __init__(self, op: Operation, inputs: Tensors, outputs: Tensors) -> None:
        self._op, self.inputs, self.outputs = op, list(inputs), list(outputs)

    def values(self) -> Tensors:
        return tuple(self.outputs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._op, name)


def _unpacked(attr_value: Message) -> object:
    field = attr_value.WhichOneof("value")
    if field != "list":
        return getattr(attr_value, field)
    return [item for _, items in attr_value.list.ListFields() for item in items]
