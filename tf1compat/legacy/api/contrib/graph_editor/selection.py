"""Finding ops and tensors: by name, by a test, or by walking along the edges."""

import collections
import functools
import re
from typing import Any, Callable, Collection, Dict, Iterable, List, Optional, Pattern, Sequence, Tuple, TypeVar, Union

from tf1compat._tf.v2.graph_editing import op_selector
from tf1compat.aliases import Function, Graph, Operation, Tensor
from tf1compat.legacy.namespace import tf1

#: An op, several of them, or a graph for all its ops.
Ops = Any
#: A tensor, several of them, or a graph for all its tensors.
Tensors = Any
#: A test of an op or a tensor. True lets all of them pass.
Filter = Any
Regex = Union[str, Pattern[str]]
_Item = TypeVar("_Item")

make_list_of_op, make_list_of_t = op_selector.make_list_of_op, op_selector.make_list_of_t


def _unique(items: Iterable[_Item]) -> List[_Item]:
    return list(dict.fromkeys(items))


class ControlOutputs:
    """A map from each op to the ops that wait for it. A graph stores only the opposite direction."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self._version = graph, None
        self._waiting: Dict[Operation, List[Operation]] = {}
        self.update()

    def update(self) -> "ControlOutputs":
        if self._version != self.graph.version:
            self._version, self._waiting = self.graph.version, {}
            for op in self.graph.get_operations():
                for awaited in _unique(op.control_inputs):
                    self._waiting.setdefault(awaited, []).append(op)
        return self

    def get(self, op: Operation) -> Sequence[Operation]:
        return self._waiting.get(op, ())

    def get_all(self) -> Dict[Operation, List[Operation]]:
        return self._waiting


def check_cios(
    control_inputs: bool = False,
    control_outputs: Optional[ControlOutputs] = None,
    control_ios: Optional[ControlOutputs] = None,
) -> Tuple[bool, Optional[ControlOutputs]]:
    """Return `control_inputs` and the up-to-date `control_outputs`. `control_ios` stands for both of them."""
    if control_ios is not None and control_outputs is not None:
        raise ValueError("give control_outputs or control_ios, not both")
    waiting = control_ios or control_outputs
    return control_inputs or control_ios is not None, waiting and waiting.update()


def can_be_regex(obj: object) -> bool:
    return isinstance(obj, (str, re.Pattern))


def filter_ops(ops: Ops, positive_filter: Filter) -> List[Operation]:
    return [op for op in make_list_of_op(ops) if positive_filter is True or positive_filter(op)]


def filter_ts(ops: Ops, positive_filter: Filter) -> List[Tensor]:
    inputs, outputs = _inputs_and_outputs(make_list_of_op(ops))
    return [tensor for tensor in _unique(inputs + outputs) if positive_filter is True or positive_filter(tensor)]


def filter_ops_from_regex(ops: Ops, regex: Regex) -> List[Operation]:
    return filter_ops(ops, lambda op: re.search(regex, op.name))


def filter_ts_from_regex(ops: Ops, regex: Regex) -> List[Tensor]:
    return filter_ts(ops, lambda tensor: re.search(regex, tensor.name))


def get_name_scope_ops(ops: Ops, scope: str) -> List[Operation]:
    return filter_ops_from_regex(ops, f"^{scope.rstrip('/')}(/|$)")


def _inputs_and_outputs(ops: List[Operation]) -> Tuple[List[Tensor], List[Tensor]]:
    return _unique(tensor for op in ops for tensor in op.inputs), [tensor for op in ops for tensor in op.outputs]


def compute_boundary_ts(ops: Ops) -> Tuple[List[Tensor], List[Tensor], List[Tensor]]:
    """Return the tensors that enter `ops`, those that leave or end there, and those that pass between them."""
    ops = make_list_of_op(ops)
    inside, (inputs, outputs) = set(ops), _inputs_and_outputs(ops)
    return (
        [tensor for tensor in inputs if tensor.op not in inside],
        [tensor for tensor in outputs if not (tensor.consumers() and inside.issuperset(tensor.consumers()))],
        [tensor for tensor in inputs if tensor.op in inside],
    )


def get_ops_ios(
    ops: Ops,
    control_inputs: bool = False,
    control_outputs: Optional[ControlOutputs] = None,
    control_ios: Optional[ControlOutputs] = None,
) -> List[Operation]:
    """Return the ops that are one edge away from `ops`."""
    control_inputs, waiting = check_cios(control_inputs, control_outputs, control_ios)
    neighbours: List[Operation] = []
    for op in make_list_of_op(ops):
        neighbours += [tensor.op for tensor in op.inputs] + _following(op, waiting)
        neighbours += op.control_inputs if control_inputs else []
    return _unique(neighbours)


def _following(op: Operation, waiting: Optional[ControlOutputs], stops: Collection[Tensor] = ()) -> List[Operation]:
    consumers = [consumer for tensor in op.outputs if tensor not in stops for consumer in tensor.consumers()]
    return [*consumers, *(waiting.get(op) if waiting else ())]


def _reach(seeds: List[Operation], neighbours: Callable[[Operation], Iterable[Operation]]) -> List[Operation]:
    """Walk breadth first from `seeds`, which is the order in which the graph editor listed ops."""
    reached, pending = dict.fromkeys(seeds), collections.deque(seeds)
    while pending:
        for op in neighbours(pending.popleft()):
            if op not in reached:
                reached[op] = None
                pending.append(op)
    return list(reached)


def get_within_boundary_ops(
    ops: Ops,
    seed_ops: Ops,
    boundary_ops: Ops = (),
    inclusive: bool = True,
    control_inputs: bool = False,
    control_outputs: Optional[ControlOutputs] = None,
    control_ios: Optional[ControlOutputs] = None,
) -> List[Operation]:
    seeds, boundary = make_list_of_op(seed_ops, allow_graph=False), set(make_list_of_op(boundary_ops))
    if boundary.intersection(seeds):
        raise ValueError("a seed op cannot be on the boundary")
    edges = control_inputs, control_outputs, control_ios
    reached = set(_reach(seeds, lambda op: () if op in boundary else get_ops_ios(op, *edges)))
    return filter_ops(ops, (reached if inclusive else reached - boundary).__contains__)


def get_forward_walk_ops(
    seed_ops: Ops,
    inclusive: bool = True,
    within_ops: Optional[Ops] = None,
    within_ops_fn: Optional[Function] = None,
    stop_at_ts: Tensors = (),
    control_outputs: Optional[ControlOutputs] = None,
) -> List[Operation]:
    """Return the ops that depend on `seed_ops`. A tensor among those stands for its consumers."""
    starts = list(seed_ops) if op_selector.is_iterable(seed_ops) else [seed_ops]
    seeds = _unique(op for seed in starts for op in (seed.consumers() if isinstance(seed, tf1.Tensor) else [seed]))
    allowed = None if within_ops is None else set(make_list_of_op(within_ops, allow_graph=False))
    if allowed:
        seeds = [op for op in seeds if op in allowed]
    waiting, stops = check_cios(False, control_outputs)[1], set(make_list_of_t(stop_at_ts))

    def is_within(op: Operation) -> bool:
        return (allowed is None or op in allowed) and (within_ops_fn is None or within_ops_fn(op))

    reached = _reach(seeds, lambda op: filter(is_within, _following(op, waiting, stops)))
    return reached if inclusive else reached[len(seeds) :]


def _both_walks(combine: Function) -> Callable[..., List[Operation]]:
    """Make a function that walks forward and backward, and returns `combine` of the two lists of ops."""

    def walk(
        forward_seed_ops: Ops,
        backward_seed_ops: Ops,
        forward_inclusive: bool = True,
        backward_inclusive: bool = True,
        within_ops: Optional[Ops] = None,
        within_ops_fn: Optional[Function] = None,
        control_inputs: bool = False,
        control_outputs: Optional[ControlOutputs] = None,
        control_ios: Optional[ControlOutputs] = None,
    ) -> List[Operation]:
        control_inputs, waiting = check_cios(control_inputs, control_outputs, control_ios)
        within = {"within_ops": within_ops, "within_ops_fn": within_ops_fn}
        backward = {"control_inputs": control_inputs, **within}
        return combine(
            get_forward_walk_ops(forward_seed_ops, forward_inclusive, control_outputs=waiting, **within),
            op_selector.get_backward_walk_ops(backward_seed_ops, backward_inclusive, **backward),
        )

    return walk


get_walks_intersection_ops = _both_walks(lambda forward, backward: filter_ops(forward, set(backward).__contains__))
get_walks_union_ops = _both_walks(lambda forward, backward: _unique(forward + backward))


def _selector(wanted: str, convert: Function, search: Function) -> Callable[..., list]:
    """Make `select_ops` or `select_ts`. A pattern that starts with (?#ops) or (?#ts) applies to that one alone."""

    def select(
        *args: Any,
        graph: Optional[Graph] = None,
        positive_filter: Optional[Filter] = None,
        restrict_ops_regex: bool = False,
        restrict_ts_regex: bool = False,
    ) -> list:
        needs_mark, found = restrict_ops_regex if wanted == "ops" else restrict_ts_regex, []
        for arg in args:
            if not can_be_regex(arg):
                found += convert(arg)
                continue
            if graph is None:
                raise ValueError("to select by a regular expression, pass graph=")
            mark = re.match(r"\(\?#(ops|ts)\)", re.compile(arg).pattern)
            applies = mark[1] == wanted if mark else not needs_mark
            if applies:
                found += search(graph, arg)
        return [item for item in _unique(found) if positive_filter is None or positive_filter(item)]

    return select


select_ops = _selector("ops", functools.partial(make_list_of_op, ignore_ts=True), filter_ops_from_regex)
select_ts = _selector("ts", functools.partial(make_list_of_t, ignore_ops=True), filter_ts_from_regex)


def select_ops_and_ts(*args: Any, **kwargs: Any) -> Tuple[List[Operation], List[Tensor]]:
    return select_ops(*args, **kwargs), select_ts(*args, restrict_ts_regex=True, **kwargs)
