"""Subgraphs with ordered inputs and outputs, and the placeholders that stand in for tensors cut from them."""

import copy
from typing import Any, List, Optional, Sequence, Union

from tf1compat._tf.v2.graph_editing import op_selector
from tf1compat.aliases import DType, Graph, Operation, Shape, Tensor
from tf1compat.legacy.api.contrib.graph_editor import selection
from tf1compat.legacy.api.contrib.graph_editor.selection import Ops, Tensors
from tf1compat.legacy.namespace import tf1

#: Inputs or outputs of a view, each by its position or as a tensor. None stands for all of them.
Choice = Optional[Sequence[Union[int, Tensor]]]


class SubGraphView:
    """Some ops, with their inputs and outputs in order. `passthroughs` touch none of the ops, and so are both."""

    def __init__(self, inside_ops: Ops = (), passthrough_ts: Tensors = ()) -> None:
        self.ops = selection.make_list_of_op(inside_ops)
        entering, leaving, between = selection.compute_boundary_ts(self.ops)
        touched = {*entering, *leaving, *between}
        self.passthroughs = [tensor for tensor in selection.make_list_of_t(passthrough_ts) if tensor not in touched]
        self.inputs, self.outputs = entering + self.passthroughs, leaving + self.passthroughs
        self.graph: Graph = next((item.graph for item in self.ops + self.passthroughs), None)

    def __bool__(self) -> bool:
        return self.graph is not None

    def __enter__(self) -> "SubGraphView":
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def __str__(self) -> str:
        lists = (f"{part}: {[item.name for item in getattr(self, part)]}" for part in ("ops", "inputs", "outputs"))
        return "\n  ".join(["SubGraphView", *lists])

    @property
    def connected_inputs(self) -> List[Tensor]:
        return [tensor for tensor in self.inputs if not self.is_passthrough(tensor)]

    @property
    def connected_outputs(self) -> List[Tensor]:
        return [tensor for tensor in self.outputs if not self.is_passthrough(tensor)]

    def is_passthrough(self, t: Tensor) -> bool:
        return t in self.passthroughs

    def op(self, op_id: int) -> Operation:
        return self.ops[op_id]

    def find_op_by_name(self, op_name: str) -> Operation:
        return self.ops[[op.name for op in self.ops].index(op_name)]

    def input_index(self, t: Tensor) -> int:
        return self.inputs.index(t)

    def output_index(self, t: Tensor) -> int:
        return self.outputs.index(t)

    def consumers(self) -> List[Operation]:
        inside = set(self.ops)
        return [op for op in op_selector.get_consuming_ops(self.outputs) if op not in inside]

    def copy(self) -> "SubGraphView":
        return copy.copy(self)  # The lists are replaced, never changed, so copies can share them.

    def remap(self, new_input_indices: Choice = None, new_output_indices: Choice = None) -> "SubGraphView":
        """Return a view that shows only the inputs and outputs given by position or as tensors, in that order."""
        view = self.copy()
        view.inputs, view.outputs = _chosen(self.inputs, new_input_indices), _chosen(self.outputs, new_output_indices)
        if len(set(view.inputs)) < len(view.inputs):
            raise ValueError("an input can appear only once in a view")
        return view

    def remap_inputs(self, new_input_indices: Choice) -> "SubGraphView":
        return self.remap(new_input_indices)

    def remap_outputs(self, new_output_indices: Choice) -> "SubGraphView":
        return self.remap(None, new_output_indices)

    def remap_outputs_make_unique(self) -> "SubGraphView":
        return self.remap_outputs(list(dict.fromkeys(self.outputs)))

    def remap_outputs_to_consumers(self) -> "SubGraphView":
        return self.remap_outputs([tensor for tensor in dict.fromkeys(self.outputs) for _ in tensor.consumers()])

    def remap_default(self, remove_input_map: bool = True, remove_output_map: bool = True) -> "SubGraphView":
        view = SubGraphView(self.ops, self.passthroughs)
        return view.remap(None if remove_input_map else self.inputs, None if remove_output_map else self.outputs)


def _chosen(tensors: List[Tensor], keys: Choice) -> List[Tensor]:
    if keys is None:
        return tensors
    return [tensors[key if isinstance(key, int) else tensors.index(key)] for key in keys]


def make_view(*args: Any, **kwargs: Any) -> SubGraphView:
    if len(args) == 1 and isinstance(args[0], SubGraphView):
        return args[0]
    return SubGraphView(*selection.select_ops_and_ts(*args, **kwargs))


def make_view_from_scope(scope: str, graph: Graph) -> SubGraphView:
    return SubGraphView(selection.get_name_scope_ops(graph, scope))


def _as_prefix(scope: str) -> str:
    return scope if scope.endswith("/") or not scope else f"{scope}/"


def placeholder_name(t: Optional[Tensor] = None, scope: Optional[str] = None, prefix: str = "geph") -> str:
    if t is None:
        return _as_prefix(scope or "") + prefix
    folder, _, name = t.op.name.rpartition("/")
    marked = name if name.startswith(f"{prefix}__") else f"{prefix}__{name}_{t.value_index}"
    return _as_prefix(folder if scope is None else scope) + marked


def make_placeholder_from_tensor(t: Tensor, scope: Optional[str] = None, prefix: str = "geph") -> Tensor:
    return tf1.placeholder(t.dtype, t.shape, placeholder_name(t, scope, prefix))


def make_placeholder_from_dtype_and_shape(
    dtype: DType, shape: Optional[Shape] = None, scope: Optional[str] = None, prefix: str = "geph"
) -> Tensor:
    return tf1.placeholder(dtype, shape, placeholder_name(None, scope, prefix))


sgv, sgv_scope, ph = make_view, make_view_from_scope, make_placeholder_from_dtype_and_shape
