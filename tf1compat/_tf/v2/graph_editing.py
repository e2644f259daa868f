"""Changing ops after they were made, which TensorFlow's public API never does."""

from typing import Any, Iterable, List, Sequence, Tuple

from tf1compat._tf import tf
from tf1compat._tf.private import require

#: What TensorFlow kept of the graph editor: `make_list_of_op`, `get_backward_walk_ops` and the like.
op_selector = require("The graph editor", "tensorflow.python.ops.op_selector")

_op_from_node = require("The graph editor", "tensorflow.python.framework.ops:Operation.from_node_def")

# Code that edits graphs, gradient checkpointing above all, reads an op's outputs by their old private name.
tf.Operation._outputs = property(lambda op: op.outputs)


def set_input(op: Any, index: int, tensor: Any) -> None:
    op._update_input(index, tensor)


def set_control_inputs(op: Any, control_inputs: Iterable[Any]) -> None:
    op._remove_all_control_inputs()
    op._add_control_inputs(list(control_inputs))


def copy_op(op: Any, graph: Any, name: str, inputs: Sequence[Any]) -> Any:
    """An op like `op`, with the same gradient. The scopes that are open now have no effect on it."""
    for function in op.graph._functions.values() if graph is not op.graph else ():
        graph._add_function_recursive(function)
    node = op.node_def
    node.name = name
    copy = _op_from_node(node, graph, list(inputs), input_types=op._input_types, op_def=op.op_def)
    copy._gradient_function = op._gradient_function
    return copy


def creation_order(op: Any) -> int:
    return op._id


def loops_around(ops: Iterable[Any]) -> List[Tuple[List[Any], List[Any]]]:
    """The Enter ops and the Exit ops of each while loop that one of `ops` lies in."""
    contexts = dict.fromkeys(op._control_flow_context for op in ops)
    loops = (context for context in contexts if context is not None and context.IsWhileContext())
    return [([it.op for it in loop.loop_enters], [it.op for it in loop.loop_exits]) for loop in loops]
