"""Placing the `GradientTape`s of a function, and the `watch` calls that they need."""

from typing import Dict, List, NamedTuple, Set, Union

from tf1compat.port import ir
from tf1compat.port.ir import Node, Value


class Tape(NamedTuple):
    #: The nodes that ask it for gradients.
    users: List[Node]
    #: The sources that it would not record by itself.
    watched: List[Value]
    body: List[Union[Node, "Tape"]]


def arrange(nodes: List[Node], trainable: Set[Value]) -> List[Union[Node, Tape]]:
    """`nodes` in order, inside one tape for each order of derivative. The tape of a first derivative is innermost."""
    order: Dict[Node, int] = {}
    for node in (it for it in nodes if it.gradient):
        order[node] = 1 + max((order[it] for it in _behind([node], nodes) if it.gradient), default=0)
    return _arrange(nodes, order, max(order.values(), default=0), trainable)


def _behind(users: List[Node], nodes: List[Node]) -> Set[Node]:
    return ir.ancestors([it for user in users for it in (user.gradient or ((),))[0]], nodes)


def _arrange(nodes: List[Node], order: Dict[Node, int], level: int, trainable: Set[Value]) -> List[Union[Node, Tape]]:
    if level == 0:
        return list(nodes)
    users = [it for it in nodes if order.get(it) == level]
    # The tapes of lower derivatives must lie inside this one, even those that it does not differentiate.
    lower = [it for it in nodes if order.get(it, level) < level]
    recorded = _behind(users, nodes) | ir.ancestors([it for node in lower for it in node.provides], nodes)
    sources = ir.unique(it for user in users for it in (user.gradient or ((), ()))[1])
    watched = [it for it in sources if it not in trainable]

    # What comes before every source is of no interest to the tape.
    before: Set[Node] = set()
    if not lower and all(it.member is None for it in sources):
        reached = set(sources)
        for node in nodes:
            if reached.intersection(node.inputs):
                reached.update(node.provides)
            elif node in recorded and not reached.intersection(node.after):
                before.add(node)
    body = _arrange([it for it in nodes if it in recorded - before], order, level - 1, trainable)
    return [
        *(it for it in nodes if it in before),
        Tape(users, watched, body),
        *(it for it in nodes if it not in recorded),
    ]
