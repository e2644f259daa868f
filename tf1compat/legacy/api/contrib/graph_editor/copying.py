"""Copying a subgraph, within its graph or into another."""

from typing import Any, Callable, Dict, Mapping, Optional, Tuple

from tf1compat._tf.v2 import graph_editing as private
from tf1compat.legacy.api.contrib.graph_editor import selection
from tf1compat.legacy.api.contrib.graph_editor.views import (
    SubGraphView,
    as_prefix,
    make_placeholder_from_tensor,
    make_view,
)
from tf1compat.legacy.namespace import tf1

__all__ = ["TransformerInfo", "copy", "copy_with_input_replacements", "graph_replace"]


class TransformerInfo:
    """Which op or tensor is the copy of which. Gradient checkpointing reads the two dictionaries directly."""

    def __init__(self) -> None:
        self._transformed_ops: Dict[Any, Any] = {}
        self._transformed_ts: Dict[Any, Any] = {}

    def transformed(self, original: Any, missing_fn: Any = None) -> Any:
        return _look_up({**self._transformed_ops, **self._transformed_ts}, original, missing_fn)

    def original(self, transformed: Any, missing_fn: Any = None) -> Any:
        pairs = (*self._transformed_ops.items(), *self._transformed_ts.items())
        return _look_up({new: old for old, new in pairs}, transformed, missing_fn)


def _look_up(table: Mapping[Any, Any], structure: Any, missing_fn: Any) -> Any:
    return tf1.nest.map_structure(lambda it: table[it] if it in table else missing_fn and missing_fn(it), structure)


Copied = Tuple[SubGraphView, TransformerInfo]


def copy(
    sgv: Any, dst_graph: Any = None, dst_scope: str = "", src_scope: str = "", reuse_dst_scope: bool = False
) -> Copied:
    """The copy reads new placeholders where the original reads its inputs."""
    return _copy(make_view(sgv), None, dst_graph, dst_scope, src_scope, reuse_dst_scope)


def copy_with_input_replacements(
    sgv: Any,
    replacement_ts: Mapping[Any, Any],
    dst_graph: Any = None,
    dst_scope: str = "",
    src_scope: str = "",
    reuse_dst_scope: bool = False,
) -> Copied:
    """The copy reads the original's inputs, apart from those in `replacement_ts`."""
    return _copy(make_view(sgv), replacement_ts, dst_graph, dst_scope, src_scope, reuse_dst_scope)


def _copy(
    view: SubGraphView, replacements: Optional[Mapping[Any, Any]], graph: Any, scope: str, old_scope: str, reuse: bool
) -> Copied:
    graph = graph or view.graph
    prefix = as_prefix(graph.unique_name(scope.rstrip("/")) if scope and not reuse else scope)
    info, inside, shown = TransformerInfo(), set(view.ops), set(view.inputs)
    ops, tensors = info._transformed_ops, info._transformed_ts

    def renamed(name: str) -> str:
        if not name.startswith(as_prefix(old_scope)):
            raise ValueError(f"{name} is not in src_scope {old_scope}")
        return prefix + name[len(as_prefix(old_scope)) :]

    def input_for(op: Any, tensor: Any) -> Any:
        if tensor in tensors:
            return tensors[tensor]
        if tensor.op in inside:  # A loop's back edge: something stands in until its source has been copied.
            if op.type == "Merge" and op.inputs[0] in tensors:
                return tensors[op.inputs[0]]
        elif replacements is not None and tensor in shown and tensor in replacements:
            return replacements[tensor]
        elif graph is view.graph and (replacements is not None or tensor not in shown):
            return tensor
        with graph.as_default():
            return make_placeholder_from_tensor(tensor, prefix)

    for op in sorted(inside, key=private.creation_order):
        inputs = [input_for(op, tensor) for tensor in op.inputs]
        ops[op] = private.copy_op(op, graph, graph.unique_name(renamed(op.name)), inputs)
        tensors.update(zip(op.outputs, ops[op].outputs))
    for op, new in ops.items():
        for index, tensor in enumerate(op.inputs):
            if tensor in tensors and new.inputs[index] is not tensors[tensor]:
                private.set_input(new, index, tensors[tensor])
        awaited = (it for it in op.control_inputs if it in inside or graph is view.graph)
        private.set_control_inputs(new, [ops.get(it, it) for it in awaited])
    _join_collections(view.graph, graph, {**ops, **tensors}, renamed)
    result = SubGraphView(list(ops.values()))
    leaving = set(result.outputs)
    # As in TensorFlow, the copy's view shows no inputs; remap_default() brings them back.
    return result.remap([], [tensors[it] for it in view.outputs if tensors.get(it) in leaving]), info


def _join_collections(source: Any, target: Any, copies: Mapping[Any, Any], renamed: Callable[[str], str]) -> None:
    standard = [getattr(tf1.GraphKeys, name) for name in dir(tf1.GraphKeys) if name.isupper()]
    for key in source.get_all_collection_keys():
        for item in source.get_collection(key):
            if isinstance(item, (tf1.Tensor, tf1.Operation)) and item in copies:
                target.add_to_collection(key if key in standard else renamed(key), copies[item])


def graph_replace(
    target_ts: Any,
    replacement_ts: Mapping[Any, Any],
    dst_scope: str = "",
    src_scope: str = "",
    reuse_dst_scope: bool = False,
) -> Any:
    """What `target_ts` would be if the keys of `replacement_ts` had its values."""
    targets = tf1.nest.flatten(target_ts)
    control = selection.ControlOutputs(targets[0].graph)
    ops = selection.get_walks_intersection_ops(list(replacement_ts), targets, control_ios=control)
    if not ops:
        raise ValueError("Targets and replacements are not connected!")
    for enters, exits in private.loops_around(ops):  # Part of a loop cannot run without the rest.
        ops += selection.get_walks_intersection_ops(enters, exits, control_ios=control)
    _, info = copy_with_input_replacements(ops, replacement_ts, None, dst_scope, src_scope, reuse_dst_scope)
    return info.transformed(target_ts, lambda unaffected: unaffected)
