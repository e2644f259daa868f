"""Copying a subgraph, within its graph or into another."""

from typing import Any, Callable, Dict, Mapping, Optional, Tuple

from tf1compat._tf.v2 import graph_editing as private
from tf1compat.aliases import Function, Graph, Nested, Operation, Tensor
from tf1compat.legacy.api.contrib.graph_editor import selection, views
from tf1compat.legacy.api.contrib.graph_editor.rewiring import ViewLike
from tf1compat.legacy.api.contrib.graph_editor.views import SubGraphView, _as_prefix, make_view
from tf1compat.legacy.namespace import tf1
from tf1compat.session.walks import serial


class TransformerInfo:
    """The record of which op or tensor is the copy of which. Gradient checkpointing reads its two dictionaries."""

    def __init__(self) -> None:
        self._transformed_ops: Dict[Operation, Operation] = {}
        self._transformed_ts: Dict[Tensor, Tensor] = {}

    def transformed(self, original: Nested, missing_fn: Optional[Function] = None) -> Nested:
        return _look_up({**self._transformed_ops, **self._transformed_ts}, original, missing_fn)

    def original(self, transformed: Nested, missing_fn: Optional[Function] = None) -> Nested:
        pairs = (*self._transformed_ops.items(), *self._transformed_ts.items())
        return _look_up({new: old for old, new in pairs}, transformed, missing_fn)


def _look_up(table: dict, structure: Nested, missing_fn: Optional[Function]) -> Nested:
    fallback = missing_fn or (lambda key: None)
    return tf1.nest.map_structure(lambda key: table[key] if key in table else fallback(key), structure)


Copied = Tuple[SubGraphView, TransformerInfo]


def copy(sgv: ViewLike, *args: Any, **kwargs: Any) -> Copied:
    """Copy a subgraph. The copy reads new placeholders where the original reads its inputs."""
    return copy_with_input_replacements(sgv, None, *args, **kwargs)


def copy_with_input_replacements(
    sgv: ViewLike,
    replacement_ts: Optional[Mapping[Tensor, Tensor]],
    dst_graph: Optional[Graph] = None,
    dst_scope: str = "",
    src_scope: str = "",
    reuse_dst_scope: bool = False,
) -> Copied:
    """Copy a subgraph. The copy reads the original's inputs, apart from those in `replacement_ts`.

    With None for that, it reads placeholders instead, as `copy` has it.
    """
    view = make_view(sgv)
    graph = dst_graph or view.graph
    prefix = _as_prefix(graph.unique_name(dst_scope.rstrip("/")) if dst_scope and not reuse_dst_scope else dst_scope)
    info, inside, shown = TransformerInfo(), set(view.ops), set(view.inputs)
    ops, tensors = info._transformed_ops, info._transformed_ts

    def renamed(name: str) -> str:
        if not name.startswith(_as_prefix(src_scope)):
            raise ValueError(f"{name} is not in src_scope {src_scope}")
        return prefix + name[len(_as_prefix(src_scope)) :]

    def input_for(op: Operation, tensor: Tensor) -> Tensor:
        if tensor in tensors:
            return tensors[tensor]
        if tensor.op in inside:  # A loop's back edge: something stands in until its source has been copied.
            if op.type == "Merge" and op.inputs[0] in tensors:
                return tensors[op.inputs[0]]
        elif replacement_ts is not None and tensor in shown and tensor in replacement_ts:
            return replacement_ts[tensor]
        elif graph is view.graph and (replacement_ts is not None or tensor not in shown):
            return tensor
        with graph.as_default():
            return views.make_placeholder_from_tensor(tensor, prefix)

    for op in sorted(inside, key=serial):
        inputs = [input_for(op, tensor) for tensor in op.inputs]
        ops[op] = private.copy_op(op, graph, graph.unique_name(renamed(op.name)), inputs)
        tensors.update(zip(op.outputs, ops[op].outputs))
    for op, new in ops.items():
        for index, tensor in enumerate(op.inputs):
            if tensor in tensors and new.inputs[index] is not tensors[tensor]:
                private.set_input(new, index, tensors[tensor])
        awaited = (other for other in op.control_inputs if other in inside or graph is view.graph)
        private.set_control_inputs(new, [ops.get(other, other) for other in awaited])
    _join_collections(view.graph, graph, {**ops, **tensors}, renamed)
    result = SubGraphView(list(ops.values()))
    leaving = set(result.outputs)
    # As in TensorFlow, the copy's view shows no inputs; remap_default() brings them back.
    return result.remap([], [tensors[output] for output in view.outputs if tensors.get(output) in leaving]), info


def _join_collections(source: Graph, target: Graph, copies: dict, renamed: Callable[[str], str]) -> None:
    standard = [getattr(tf1.GraphKeys, name) for name in dir(tf1.GraphKeys) if name.isupper()]
    for key in source.get_all_collection_keys():
        for item in source.get_collection(key):
            if isinstance(item, (tf1.Tensor, tf1.Operation)) and item in copies:
                target.add_to_collection(key if key in standard else renamed(key), copies[item])


def graph_replace(
    target_ts: Nested,
    replacement_ts: Mapping[Tensor, Tensor],
    dst_scope: str = "",
    src_scope: str = "",
    reuse_dst_scope: bool = False,
) -> Nested:
    """Return what `target_ts` would be if the keys of `replacement_ts` had its values."""
    targets = tf1.nest.flatten(target_ts)
    control = selection.ControlOutputs(targets[0].graph)
    ops = selection.get_walks_intersection_ops(list(replacement_ts), targets, control_ios=control)
    if not ops:
        raise ValueError("Targets and replacements are not connected!")
    for enters, exits in private.loops_around(ops):  # Part of a loop cannot run without the rest.
        ops += selection.get_walks_intersection_ops(enters, exits, control_ios=control)
    _, info = copy_with_input_replacements(ops, replacement_ts, None, dst_scope, src_scope, reuse_dst_scope)
    return info.transformed(target_ts, lambda unaffected: unaffected)
