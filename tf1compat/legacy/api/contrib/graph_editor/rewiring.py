"""Changing, in place, which tensors ops read and which ops they wait for."""

from typing import Any, Iterable, List, Tuple

from tf1compat._tf.v2.graph_editing import set_control_inputs, set_input
from tf1compat.legacy.api.contrib.graph_editor.selection import (
    check_cios,
    get_consuming_ops,
    make_list_of_op,
    make_list_of_t,
)
from tf1compat.legacy.api.contrib.graph_editor.views import SubGraphView, make_placeholder_from_tensor, make_view

__all__ = [
    "add_control_inputs",
    "bypass",
    "connect",
    "detach",
    "detach_control_inputs",
    "detach_control_outputs",
    "detach_inputs",
    "detach_outputs",
    "remove_control_inputs",
    "reroute_inputs",
    "reroute_ios",
    "reroute_outputs",
    "reroute_ts",
    "swap_inputs",
    "swap_ios",
    "swap_outputs",
    "swap_ts",
]

Views = Tuple[SubGraphView, SubGraphView]
Detached = Tuple[SubGraphView, List[Any]]


def _rewire(ts0: Any, ts1: Any, swap: bool, can_modify: Any = None, cannot_modify: Any = None) -> int:
    """Make the readers of `ts1` read `ts0`, and with `swap` the reverse too. Returns how many inputs changed."""
    firsts, seconds = make_list_of_t(ts0), make_list_of_t(ts1)
    if len(firsts) != len(seconds):
        raise ValueError(f"cannot pair {len(firsts)} tensors with {len(seconds)}")
    for first, second in zip(firsts, seconds):
        if not (first.dtype.is_compatible_with(second.dtype) and first.shape.is_compatible_with(second.shape)):
            raise ValueError(f"{first} cannot stand for {second}: the types or shapes differ")
    instead = {**dict(zip(seconds, firsts)), **dict(zip(firsts, seconds) if swap else ())}
    allowed = None if can_modify is None else set(make_list_of_op(can_modify))
    barred = set(make_list_of_op(cannot_modify or ()))
    changes = [
        (op, index, instead[tensor])
        for op in get_consuming_ops(list(instead))
        if op not in barred and (allowed is None or op in allowed)
        for index, tensor in enumerate(op.inputs)
        if instead.get(tensor, tensor) is not tensor
    ]
    for change in changes:
        set_input(*change)
    return len(changes)


def reroute_ts(ts0: Any, ts1: Any, can_modify: Any = None, cannot_modify: Any = None) -> int:
    return _rewire(ts0, ts1, False, can_modify, cannot_modify)


def swap_ts(ts0: Any, ts1: Any, can_modify: Any = None, cannot_modify: Any = None) -> int:
    return _rewire(ts0, ts1, True, can_modify, cannot_modify)


def _rewire_views(sgv0: Any, sgv1: Any, swap: bool, inputs: bool = False, outputs: bool = False) -> Views:
    first, second = make_view(sgv0), make_view(sgv1)
    ops = first.ops + second.ops
    if outputs:
        _rewire(first.outputs, second.outputs, swap, cannot_modify=ops)
    if inputs:
        readers = ops + get_consuming_ops(first.passthroughs + second.passthroughs)
        given, taken = first.inputs, second.inputs
        _rewire(given, taken, swap, can_modify=readers)
        _now_reads(second, given)
        if swap:
            _now_reads(first, taken)
    return first, second


def _now_reads(view: SubGraphView, inputs: List[Any]) -> None:
    instead = dict(zip(view.inputs, inputs))
    view.outputs = [instead.get(tensor, tensor) for tensor in view.outputs]
    view.passthroughs = [instead.get(tensor, tensor) for tensor in view.passthroughs]
    view.inputs = inputs


def reroute_inputs(sgv0: Any, sgv1: Any) -> Views:
    return _rewire_views(sgv0, sgv1, False, inputs=True)


def reroute_outputs(sgv0: Any, sgv1: Any) -> Views:
    return _rewire_views(sgv0, sgv1, False, outputs=True)


def reroute_ios(sgv0: Any, sgv1: Any) -> Views:
    return _rewire_views(sgv0, sgv1, False, inputs=True, outputs=True)


def swap_inputs(sgv0: Any, sgv1: Any) -> Views:
    return _rewire_views(sgv0, sgv1, True, inputs=True)


def swap_outputs(sgv0: Any, sgv1: Any) -> Views:
    return _rewire_views(sgv0, sgv1, True, outputs=True)


def swap_ios(sgv0: Any, sgv1: Any) -> Views:
    return _rewire_views(sgv0, sgv1, True, inputs=True, outputs=True)


def add_control_inputs(op: Any, cops: Any) -> None:
    added = make_list_of_op(cops, allow_graph=False)
    if set(added) & set(op.control_inputs):
        raise ValueError(f"{op.name} already waits for one of {[it.name for it in added]}")
    set_control_inputs(op, op.control_inputs + added)


def remove_control_inputs(op: Any, cops: Any) -> None:
    removed = make_list_of_op(cops, allow_graph=False)
    if set(removed) - set(op.control_inputs):
        raise ValueError(f"{op.name} does not wait for all of {[it.name for it in removed]}")
    set_control_inputs(op, [it for it in op.control_inputs if it not in removed])


def detach_control_inputs(sgv: Any) -> None:
    inside = set(make_view(sgv).ops)
    for op in inside:
        remove_control_inputs(op, set(op.control_inputs) - inside)


def detach_control_outputs(sgv: Any, control_outputs: Any) -> None:
    inside = set(make_view(sgv).ops)
    for op in {waiting for it in inside for waiting in control_outputs.update().get(it)} - inside:
        remove_control_inputs(op, inside.intersection(op.control_inputs))


def _placeholders(view: SubGraphView, tensors: Iterable[Any]) -> List[Any]:
    with view.graph.as_default():
        return [make_placeholder_from_tensor(tensor) for tensor in tensors]


def detach_inputs(sgv: Any, control_inputs: bool = False) -> Detached:
    view = make_view(sgv)
    placeholders = _placeholders(view, view.inputs)
    reroute_inputs(placeholders, view)
    if control_inputs:
        detach_control_inputs(view)
    return view, placeholders


def detach_outputs(sgv: Any, control_outputs: Any = None) -> Detached:
    view = make_view(sgv)
    view = view.remap_outputs([tensor for tensor in view.outputs if tensor.consumers()])
    placeholders = _placeholders(view, view.outputs)
    reroute_outputs(placeholders, view)
    if control_outputs is not None:
        detach_control_outputs(view, control_outputs)
    return view, placeholders


def detach(
    sgv: Any, control_inputs: bool = False, control_outputs: Any = None, control_ios: Any = None
) -> Tuple[Any, List[Any], List[Any]]:
    control_inputs, waiting = check_cios(control_inputs, control_outputs, control_ios)
    return sgv, detach_inputs(sgv, control_inputs)[1], detach_outputs(sgv, waiting)[1]


def connect(sgv0: Any, sgv1: Any, disconnect_first: bool = False) -> Views:
    source, target = make_view(sgv0), make_view(sgv1)
    if disconnect_first:
        detach_outputs(source)
    reroute_inputs(SubGraphView(passthrough_ts=source.outputs), target)
    return source, target


def bypass(sgv: Any) -> Detached:
    """Cut the subgraph out, and join what fed it to what read it."""
    view = make_view(sgv)
    reroute_ts(view.inputs, view.outputs, cannot_modify=view.ops)
    return detach_inputs(view)
