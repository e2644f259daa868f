"""Changing, in place, which tensors ops read and which ops they wait for."""

from typing import Any, Callable, Iterable, List, Optional, Tuple, Union

from tf1compat._tf.v2.graph_editing import op_selector, set_control_inputs, set_input
from tf1compat.aliases import Operation, Tensor
from tf1compat.legacy.api.contrib.graph_editor.selection import ControlOutputs, Ops, Tensors, check_cios
from tf1compat.legacy.api.contrib.graph_editor.views import SubGraphView, make_placeholder_from_tensor, make_view

#: A view, or the ops and tensors to make one of.
ViewLike = Union[SubGraphView, Ops]
Views = Tuple[SubGraphView, SubGraphView]
Detached = Tuple[SubGraphView, List[Any]]


def _rewire(
    ts0: Tensors, ts1: Tensors, swap: bool, can_modify: Optional[Ops] = None, cannot_modify: Optional[Ops] = None
) -> int:
    """Make the readers of `ts1` read `ts0`, and with `swap` the reverse too. Return how many inputs changed."""
    firsts, seconds = op_selector.make_list_of_t(ts0), op_selector.make_list_of_t(ts1)
    if len(firsts) != len(seconds):
        raise ValueError(f"cannot pair {len(firsts)} tensors with {len(seconds)}")
    for first, second in zip(firsts, seconds):
        if not (first.dtype.is_compatible_with(second.dtype) and first.shape.is_compatible_with(second.shape)):
            raise ValueError(f"{first} cannot stand for {second}: the types or shapes differ")
    instead = {**dict(zip(seconds, firsts)), **dict(zip(firsts, seconds) if swap else ())}
    allowed = None if can_modify is None else set(op_selector.make_list_of_op(can_modify))
    barred = set(op_selector.make_list_of_op(cannot_modify or ()))
    changes = [
        (op, index, instead[tensor])
        for op in op_selector.get_consuming_ops(list(instead))
        if op not in barred and (allowed is None or op in allowed)
        for index, tensor in enumerate(op.inputs)
        if instead.get(tensor, tensor) is not tensor
    ]
    for change in changes:
        set_input(*change)
    return len(changes)


def reroute_ts(
    ts0: Tensors, ts1: Tensors, can_modify: Optional[Ops] = None, cannot_modify: Optional[Ops] = None
) -> int:
    return _rewire(ts0, ts1, False, can_modify, cannot_modify)


def swap_ts(ts0: Tensors, ts1: Tensors, can_modify: Optional[Ops] = None, cannot_modify: Optional[Ops] = None) -> int:
    return _rewire(ts0, ts1, True, can_modify, cannot_modify)


def _view_rewirer(swap: bool, inputs: bool = False, outputs: bool = False) -> Callable[[ViewLike, ViewLike], Views]:
    """Make the function that gives a second view the inputs or readers of a first, and with `swap` the reverse too."""

    def rewire(sgv0: ViewLike, sgv1: ViewLike) -> Views:
        first, second = make_view(sgv0), make_view(sgv1)
        ops = first.ops + second.ops
        if outputs:
            _rewire(first.outputs, second.outputs, swap, cannot_modify=ops)
        if inputs:
            readers = ops + op_selector.get_consuming_ops(first.passthroughs + second.passthroughs)
            first_inputs, second_inputs = first.inputs, second.inputs
            _rewire(first_inputs, second_inputs, swap, can_modify=readers)
            _set_inputs(second, first_inputs)
            if swap:
                _set_inputs(first, second_inputs)
        return first, second

    return rewire


def _set_inputs(view: SubGraphView, inputs: List[Tensor]) -> None:
    instead = dict(zip(view.inputs, inputs))
    view.outputs = [instead.get(tensor, tensor) for tensor in view.outputs]
    view.passthroughs = [instead.get(tensor, tensor) for tensor in view.passthroughs]
    view.inputs = inputs


reroute_inputs = _view_rewirer(swap=False, inputs=True)
reroute_outputs = _view_rewirer(swap=False, outputs=True)
reroute_ios = _view_rewirer(swap=False, inputs=True, outputs=True)
swap_inputs = _view_rewirer(swap=True, inputs=True)
swap_outputs = _view_rewirer(swap=True, outputs=True)
swap_ios = _view_rewirer(swap=True, inputs=True, outputs=True)


def add_control_inputs(op: Operation, cops: Ops) -> None:
    added = op_selector.make_list_of_op(cops, allow_graph=False)
    if set(added) & set(op.control_inputs):
        raise ValueError(f"{op.name} already waits for one of {[other.name for other in added]}")
    set_control_inputs(op, op.control_inputs + added)


def remove_control_inputs(op: Operation, cops: Ops) -> None:
    removed = op_selector.make_list_of_op(cops, allow_graph=False)
    if set(removed) - set(op.control_inputs):
        raise ValueError(f"{op.name} does not wait for all of {[other.name for other in removed]}")
    set_control_inputs(op, [other for other in op.control_inputs if other not in removed])


def detach_control_inputs(sgv: ViewLike) -> None:
    inside = set(make_view(sgv).ops)
    for op in inside:
        remove_control_inputs(op, set(op.control_inputs) - inside)


def detach_control_outputs(sgv: ViewLike, control_outputs: ControlOutputs) -> None:
    inside = set(make_view(sgv).ops)
    for op in {waiting for awaited in inside for waiting in control_outputs.update().get(awaited)} - inside:
        remove_control_inputs(op, inside.intersection(op.control_inputs))


def _placeholders(view: SubGraphView, tensors: Iterable[Tensor]) -> List[Tensor]:
    with view.graph.as_default():
        return [make_placeholder_from_tensor(tensor) for tensor in tensors]


def detach_inputs(sgv: ViewLike, control_inputs: bool = False) -> Detached:
    view = make_view(sgv)
    placeholders = _placeholders(view, view.inputs)
    reroute_inputs(placeholders, view)
    if control_inputs:
        detach_control_inputs(view)
    return view, placeholders


def detach_outputs(sgv: ViewLike, control_outputs: Optional[ControlOutputs] = None) -> Detached:
    view = make_view(sgv)
    view = view.remap_outputs([tensor for tensor in view.outputs if tensor.consumers()])
    placeholders = _placeholders(view, view.outputs)
    reroute_outputs(placeholders, view)
    if control_outputs is not None:
        detach_control_outputs(view, control_outputs)
    return view, placeholders


def detach(
    sgv: ViewLike,
    control_inputs: bool = False,
    control_outputs: Optional[ControlOutputs] = None,
    control_ios: Optional[ControlOutputs] = None,
) -> Tuple[ViewLike, List[Tensor], List[Tensor]]:
    control_inputs, waiting = check_cios(control_inputs, control_outputs, control_ios)
    return sgv, detach_inputs(sgv, control_inputs)[1], detach_outputs(sgv, waiting)[1]


def connect(sgv0: ViewLike, sgv1: ViewLike, disconnect_first: bool = False) -> Views:
    source, target = make_view(sgv0), make_view(sgv1)
    if disconnect_first:
        detach_outputs(source)
    reroute_inputs(SubGraphView(passthrough_ts=source.outputs), target)
    return source, target


def bypass(sgv: ViewLike) -> Detached:
    """Cut the subgraph out, and join what fed it to what read it."""
    view = make_view(sgv)
    reroute_ts(view.inputs, view.outputs, cannot_modify=view.ops)
    return detach_inputs(view)
