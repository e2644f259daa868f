"""Recognizing random ops, and reading and setting their seeds."""

from typing import List

from tf1compat.aliases import Operation


def is_random(op: Operation) -> bool:
    """Return whether the op gives random values. A shuffling queue has seeds too, but gives only its handle."""
    return "Queue" not in op.type and op.op_def is not None and any(attr.name == "seed2" for attr in op.op_def.attr)


def seeds_of(op: Operation) -> List[int]:
    """Return the two seeds of a random op. Both are zero if it is not seeded."""
    return [op.get_attr("seed"), op.get_attr("seed2")]


def set_seeds(op: Operation, seeds: List[int]) -> None:
    set_integer_attribute(op, "seed", seeds[0])
    set_integer_attribute(op, "seed2", seeds[1])


def set_integer_attribute(op: Operation, name: str, number: int) -> None:
    """Change an attribute of an op that no session has run yet."""
    attribute = op.node_def.attr[name]
    attribute.i = number
    if getattr(op, "_c_op", None):  # In the releases that keep the graph in C, `node_def` is a copy.
        op._set_attr(name, attribute)
