"""Walking a graph: the ops that an op depends on, and the ops that depend on it."""

import collections
import heapq
from typing import Callable, Container, Iterable, List, Mapping, Set, TypeVar

from tf1compat.aliases import Graph, Operation, Tensor, TensorOrOp
from tf1compat.errors import UnsupportedError

Item = TypeVar("Item")


def reachable(roots: Iterable[Item], neighbours: Callable[[Item], Iterable[Item]]) -> List[Item]:
    """Return `roots` and all that can be reached from them. Outside cycles, each comes after its neighbours."""
    order: List[Item] = []
    seen: Set[Item] = set()
    path: List[Item] = []
    unvisited = [iter(roots)]
    while unvisited:
        for item in unvisited[-1]:
            if item not in seen:
                seen.add(item)
                path.append(item)
                unvisited.append(iter(neighbours(item)))
                break
        else:
            unvisited.pop()
            if path:
                order.append(path.pop())
    return order


def topological_order(waits: Mapping[Item, Iterable[Item]], priority: Callable[[Item], tuple]) -> List[Item]:
    """Return the keys of `waits`, each after those it waits for, and otherwise by priority, which no two share."""
    blocked = {item: len(set(parents)) for item, parents in waits.items()}
    children = collections.defaultdict(list)
    for item, parents in waits.items():
        for parent in set(parents):
            children[parent].append(item)
    ready = sorted((priority(item), item) for item, count in blocked.items() if not count)
    order = []
    while ready:
        order.append(heapq.heappop(ready)[1])
        for child in children[order[-1]]:
            blocked[child] -= 1
            if not blocked[child]:
                heapq.heappush(ready, (priority(child), child))
    if len(order) < len(waits):
        raise UnsupportedError("the graph has a cycle that is not a while_loop")
    return order


def ancestors(
    roots: Iterable[TensorOrOp], is_fed: Callable[[Tensor], bool] = lambda tensor: False, stop_at: Container[str] = ()
) -> Set[Operation]:
    """Return the ops that a session runs for `roots`, through inputs and control inputs.

    A tensor that `is_fed` needs no op. An op whose type is in `stop_at` is included, but what it depends on is not.
    """
    needed = (op_of(root) for root in roots if root is op_of(root) or not is_fed(root))
    return set(reachable(needed, lambda op: () if op.type in stop_at else parents(op, is_fed)))


def descendants(graph: Graph, is_root: Callable[[Operation], bool], stop_at: Container[str] = ()) -> Set[Operation]:
    """Return the ops that `is_root` accepts, and those that have one among their `ancestors` with this `stop_at`."""
    children = collections.defaultdict(list)
    for op in graph.get_operations():
        if op.type not in stop_at:
            for parent in parents(op):
                children[parent].append(op)
    return set(reachable(filter(is_root, graph.get_operations()), children.__getitem__))


def is_in_control_flow(op: Operation) -> bool:
    """Return whether `op` lies in a `cond` or `while_loop`, where it can be neither fetched nor fed."""
    if not op.graph.is_fetchable(op):
        return True
    # An imported graph does not know that, but its ops show it.
    above = ancestors([op], lambda tensor: tensor.op.type.endswith(("Merge", "Exit")))
    return any(ancestor.type.endswith(("Switch", "Enter")) for ancestor in above)


def parents(op: Operation, is_fed: Callable[[Tensor], bool] = lambda tensor: False) -> List[Operation]:
    """Return the ops that `op` waits for."""
    return [*(tensor.op for tensor in op.inputs if not is_fed(tensor)), *op.control_inputs]


def op_of(element: TensorOrOp) -> Operation:
    """Return the op that makes a tensor, a variable or an IndexedSlices. An op is returned as it is."""
    return getattr(element, "op", element)


def serial(op: Operation) -> int:
    """Return 1 for the first op that was made in a graph, 2 for the second, and so on."""
    return op._id
