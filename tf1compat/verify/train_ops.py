"""Listing a program's train ops, so that one which no checked run used can be named."""

from typing import Dict, Iterable, Sequence

from tf1compat import locations
from tf1compat.aliases import Graph, Operation
from tf1compat.graph.backward import GradientCall
from tf1compat.graph.nodes import producer
from tf1compat.session import op_types
from tf1compat.session.variables import is_initializer, variable_behind
from tf1compat.session.walks import reachable
from tf1compat.verify.report import TrainOp

_OPTIMIZER_STEPS = op_types.Family(r"(Resource)?(Sparse)?Apply[A-Z]\w+")


def train_ops_in(graph: Graph, calls: Sequence[GradientCall]) -> Dict[str, TrainOp]:
    """Return by name the ops that apply an optimizer's step, or that write what was made from a gradient."""
    gradients = (parts[0] for call in calls for parts in call.results.values() if parts)
    after_gradients = set(reachable((graph.get_operation_by_name(producer(name)) for name in gradients), _users))
    found = {}
    for op in graph.get_operations():
        is_update = op.type in op_types.WRITES and op in after_gradients and not is_initializer(op)
        variable = variable_behind(op) if is_update or op.type in _OPTIMIZER_STEPS else None
        if variable is not None:
            found[op.name] = TrainOp(locations.innermost(op.traceback or ()), variable.name)
    return found


def _users(op: Operation) -> Iterable[Operation]:
    if op.type in ("Shape", "ZerosLike"):  # As for a variable that is to hold the gradient.
        return ()
    return (user for tensor in op.outputs for user in tensor.consumers())
