"""Changing ops after they were made, which TensorFlow's public API never does."""

from typing import Iterable, List, Sequence, Tuple

from tf1compat._tf import tf
from tf1compat._tf.private import require
from tf1compat.aliases import Graph, Operation, Tensor
from tf1compat.patching import patch

#: What TensorFlow kept of the graph editor: `make_list_of_op`, `get_backward_walk_ops` and the like.
op_selector = require("The graph editor", ".ops.op_selector")

_op_from_node = require("The graph editor", ".framework.ops:Operation.from_node_def")

patch(
    tf.Operation,
    "_outputs",
    property(lambda op: op.outputs),
    when="once tf.contrib.graph_editor is used",
    why="code that edits graphs, such as gradient checkpointing, reads an op's outputs by their old private name",
)


def set_input(op: Operation, index: int, tensor: Tensor) -> None:
    op._update_input(index, tensor)


def set_control_inputs(op: Operation, control_inputs: Iterable[Operation]) -> None:
    op._remove_all_control_inputs()
    op._add_control_inputs(list(control_inputs))


def copy_op(op: Operation, graph: Graph, name: str, inputs: Sequence[Tensor]) -> Operation:
    """Make an op like `op`, with the same gradient. The scopes that are open now have no effect on it."""
    for function in op.graph._functions.values() if graph is not op.graph else ():
        graph._add_function_recursive(function)
    node = op.node_def
    node.name = name
    copy = _op_from_node(node, graph, list(inputs), input_types=op._input_types, op_def=op.op_def)
    copy._gradient_function = op._gradient_function
    return copy


def loops_around(ops: Iterable[Operation]) -> List[Tuple[List[Operation], List[Operation]]]:
    """Return the Enter ops and the Exit ops of each while loop that one of `ops` lies in."""
    contexts = dict.fromkeys(op._control_flow_context for op in ops)
    loops = (context for context in contexts if context is not None and context.IsWhileContext())
    return [([tensor.op for tensor in loop.loop_enters], [tensor.op for tensor in loop.loop_exits]) for loop in loops]
