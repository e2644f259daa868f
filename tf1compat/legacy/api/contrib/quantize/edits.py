"""The edits of a graph that folding and quantizing share."""

from typing import Iterable, Optional

from tf1compat._tf.v2.graph_editing import set_input
from tf1compat.aliases import Operation, Tensor
from tf1compat.legacy.namespace import tf1
from tf1compat.session.walks import serial

LAYERS = ("Conv2D", "MatMul", "DepthwiseConv2dNative")
ADDITIONS = ("Add", "AddV2")
_STEP = "fake_quantization_step"


def reroute(old: Tensor, new: Tensor, users: Iterable[Operation]) -> None:
    for user in users:
        for index in [index for index, tensor in enumerate(user.inputs) if tensor is old]:
            set_input(user, index, new)


def scope_of(op: Operation) -> str:
    return op.name.rpartition("/")[0]


def user_of(op: Optional[Operation], *types: str) -> Optional[Operation]:
    """Return the oldest op of one of these types that takes the result of `op`."""
    users = [user for user in op.outputs[0].consumers() if user.type in types] if op else []
    return min(users, key=serial, default=None)


def quantization_step() -> Tensor:
    """Return how often the graph has run, this run included."""
    graph = tf1.get_default_graph()
    if not graph.get_collection(_STEP):
        with graph.name_scope(None):
            count = tf1.get_variable(_STEP, [], tf1.int64, tf1.zeros_initializer(), trainable=False)
            with graph.name_scope(f"{_STEP}/"), tf1.control_dependencies([count.assign_add(1)]):
                graph.add_to_collection(_STEP, tf1.identity(count))
    return graph.get_collection(_STEP)[0]
