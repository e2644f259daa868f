"""Finding ops and tensors: by name, by a test, or by walking along the edges."""

import collections
import re
from typing import Any, Callable, Dict, Iterable, List, Optional, Tuple

from tf1compat._tf.v2.graph_editing import op_selector
from tf1compat.legacy.namespace import tf1

__all__ = [
    "ControlOutputs",
    "can_be_regex",
    "check_cios",
    "compute_boundary_ts",
    "filter_ops",
    "filter_ops_from_regex",
    "filter_ts",
    "filter_ts_from_regex",
    "get_backward_walk_ops",
    "get_consuming_ops",
    "get_forward_walk_ops",
    "get_generating_ops",
    "get_name_scope_ops",
    "get_ops_ios",
    "get_tensors",
    "get_walks_intersection_ops",
    "get_walks_union_ops",
    "get_within_boundary_ops",
    "make_list_of_op",
    "make_list_of_t",
    "make_regex",
    "select_ops",
    "select_ops_and_ts",
    "select_ts",
]

get_backward_walk_ops = op_selector.get_backward_walk_ops
get_consuming_ops = op_selector.get_consuming_ops
get_generating_ops = op_selector.get_generating_ops
get_tensors = op_selector.get_tensors
make_list_of_op = op_selector.make_list_of_op
make_list_of_t = op_selector.make_list_of_t
make_regex = re.compile


def unique(items: Iterable[Any]) -> List[Any]:
    return list(dict.fromkeys(items))


class ControlOutputs:
    """For each op, the ops that wait for it. A graph stores only the opposite direction."""

    def __init__(self, graph: Any) -> None:
        self.graph, self._version = graph, None
        self._waiting: Dict[Any, List[Any]] = {}
        self.update()

    def update(self) -> "ControlOutputs":
        if self._version != self.graph.version:
            self._version, self._waiting = self.graph.version, {}
            for op in self.graph.get_operations():
                for awaited in unique(op.control_inputs):
                    self._waiting.setdefault(awaited, []).append(op)
        return self

    def get(self, op: Any) -> Any:
        return self._waiting.get(op, ())

    def get_all(self) -> Dict[Any, List[Any]]:
        return self._waiting


def check_cios(control_inputs: bool = False, control_outputs: Any = None, control_ios: Any = None) -> Tuple[bool, Any]:
    """`control_ios` stands for both of the others."""
    if control_ios is not None and control_outputs is not None:
        raise ValueError("give control_outputs or control_ios, not both")
    waiting = control_ios or control_outputs
    return control_inputs or control_ios is not None, waiting and waiting.update()


def can_be_regex(obj: Any) -> bool:
    return isinstance(obj, (str, re.Pattern))


def filter_ops(ops: Any, positive_filter: Any) -> List[Any]:
    return [op for op in make_list_of_op(ops) if positive_filter is True or positive_filter(op)]


def filter_ts(ops: Any, positive_filter: Any) -> List[Any]:
    inputs, outputs = _inputs_and_outputs(make_list_of_op(ops))
    return [tensor for tensor in unique(inputs + outputs) if positive_filter is True or positive_filter(tensor)]


def filter_ops_from_regex(ops: Any, regex: Any) -> List[Any]:
    return filter_ops(ops, lambda op: re.search(regex, op.name))


def filter_ts_from_regex(ops: Any, regex: Any) -> List[Any]:
    return filter_ts(ops, lambda tensor: re.search(regex, tensor.name))


def get_name_scope_ops(ops: Any, scope: str) -> List[Any]:
    return filter_ops_from_regex(ops, f"^{scope.rstrip('/')}(/|$)")


def _inputs_and_outputs(ops: List[Any]) -> Tuple[List[Any], List[Any]]:
    return unique(tensor for op in ops for tensor in op.inputs), [tensor for op in ops for tensor in op.outputs]


def compute_boundary_ts(ops: Any) -> Tuple[List[Any], List[Any], List[Any]]:
    """The tensors that enter `ops`, those that leave or end there, and those that pass between them."""
    ops = make_list_of_op(ops)
    inside, (inputs, outputs) = set(ops), _inputs_and_outputs(ops)
    return (
        [tensor for tensor in inputs if tensor.op not in inside],
        [tensor for tensor in outputs if not (tensor.consumers() and inside.issuperset(tensor.consumers()))],
        [tensor for tensor in inputs if tensor.op in inside],
    )


def get_ops_ios(
    ops: Any, control_inputs: bool = False, control_outputs: Any = None, control_ios: Any = None
) -> List[Any]:
    """The ops that are one edge away from `ops`."""
    control_inputs, waiting = check_cios(control_inputs, control_outputs, control_ios)
    return unique(
        neighbour
        for op in make_list_of_op(ops)
        for neighbour in (
            *(tensor.op for tensor in op.inputs),
            *_following(op, waiting),
            *(op.control_inputs if control_inputs else ()),
        )
    )


def _following(op: Any, waiting: Optional[ControlOutputs], stops: Any = ()) -> List[Any]:
    consumers = [consumer for tensor in op.outputs if tensor not in stops for consumer in tensor.consumers()]
    return [*consumers, *(waiting.get(op) if waiting else ())]


def _reach(seeds: List[Any], neighbours: Callable[[Any], Iterable[Any]]) -> List[Any]:
    reached, pending = dict.fromkeys(seeds), collections.deque(seeds)
    while pending:
        for op in neighbours(pending.popleft()):
            if op not in reached:
                reached[op] = None
                pending.append(op)
    return list(reached)


def get_within_boundary_ops(
    ops: Any,
    seed_ops: Any,
    boundary_ops: Any = (),
    inclusive: bool = True,
    control_inputs: bool = False,
    control_outputs: Any = None,
    control_ios: Any = None,
) -> List[Any]:
    seeds, boundary = make_list_of_op(seed_ops, allow_graph=False), set(make_list_of_op(boundary_ops))
    if boundary.intersection(seeds):
        raise ValueError("a seed op cannot be on the boundary")
    edges = control_inputs, control_outputs, control_ios
    reached = set(_reach(seeds, lambda op: () if op in boundary else get_ops_ios(op, *edges)))
    return filter_ops(ops, (reached if inclusive else reached - boundary).__contains__)


def get_forward_walk_ops(
    seed_ops: Any,
    inclusive: bool = True,
    within_ops: Any = None,
    within_ops_fn: Any = None,
    stop_at_ts: Any = (),
    control_outputs: Any = None,
) -> List[Any]:
    """The ops that depend on `seed_ops`; tensors there stand for their consumers."""
    given = list(seed_ops) if op_selector.is_iterable(seed_ops) else [seed_ops]
    seeds = unique(op for seed in given for op in (seed.consumers() if isinstance(seed, tf1.Tensor) else [seed]))
    allowed = None if within_ops is None else set(make_list_of_op(within_ops, allow_graph=False))
    if allowed:
        seeds = [op for op in seeds if op in allowed]
    waiting, stops = check_cios(False, control_outputs)[1], set(make_list_of_t(stop_at_ts))

    def is_within(op: Any) -> bool:
        return (allowed is None or op in allowed) and (within_ops_fn is None or within_ops_fn(op))

    reached = _reach(seeds, lambda op: filter(is_within, _following(op, waiting, stops)))
    return reached if inclusive else reached[len(seeds) :]


def _both_walks(combine: Callable[[List[Any], List[Any]], List[Any]]) -> Callable[..., List[Any]]:
    def walk(
        forward_seed_ops: Any,
        backward_seed_ops: Any,
        forward_inclusive: bool = True,
        backward_inclusive: bool = True,
        within_ops: Any = None,
        within_ops_fn: Any = None,
        control_inputs: bool = False,
        control_outputs: Any = None,
        control_ios: Any = None,
    ) -> List[Any]:
        control_inputs, waiting = check_cios(control_inputs, control_outputs, control_ios)
        within = {"within_ops": within_ops, "within_ops_fn": within_ops_fn}
        return combine(
            get_forward_walk_ops(forward_seed_ops, forward_inclusive, control_outputs=waiting, **within),
            get_backward_walk_ops(backward_seed_ops, backward_inclusive, control_inputs=control_inputs, **within),
        )

    return walk


get_walks_intersection_ops = _both_walks(lambda forward, backward: list(filter(set(backward).__contains__, forward)))
get_walks_union_ops = _both_walks(lambda forward, backward: unique(forward + backward))


def _select(wanted: str, args: Any, graph: Any, positive_filter: Any, marked_only: bool) -> List[Any]:
    """`wanted` is "ops" or "ts". A pattern that starts with (?#ops) or (?#ts) applies to that kind alone."""
    found = []
    for arg in args:
        if not can_be_regex(arg):
            found += make_list_of_op(arg, ignore_ts=True) if wanted == "ops" else make_list_of_t(arg, ignore_ops=True)
            continue
        if graph is None:
            raise ValueError("to select by a regular expression, pass graph=")
        mark = re.match(r"\(\?#(ops|ts)\)", re.compile(arg).pattern)
        if mark[1] == wanted if mark else not marked_only:
            found += (filter_ops_from_regex if wanted == "ops" else filter_ts_from_regex)(graph, arg)
    return [item for item in unique(found) if positive_filter is None or positive_filter(item)]


def select_ops(
    *args: Any,
    graph: Any = None,
    positive_filter: Any = None,
    restrict_ops_regex: bool = False,
    restrict_ts_regex: bool = False,
) -> List[Any]:
    return _select("ops", args, graph, positive_filter, restrict_ops_regex)


def select_ts(
    *args: Any,
    graph: Any = None,
    positive_filter: Any = None,
    restrict_ops_regex: bool = False,
    restrict_ts_regex: bool = False,
) -> List[Any]:
    return _select("ts", args, graph, positive_filter, restrict_ts_regex)


def select_ops_and_ts(*args: Any, **kwargs: Any) -> Tuple[List[Any], List[Any]]:
    return select_ops(*args, **kwargs), select_ts(*args, restrict_ts_regex=True, **kwargs)
