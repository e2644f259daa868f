"""Choosing the values that get no name, and are written where they are used."""

import re
from typing import Callable, Dict, List, Set, Union

from tf1compat.port import ir
from tf1compat.port.ir import Node, Value
from tf1compat.port.tapes import Tape

LONGEST_LINE = 100
# A layer, which is one part inside another, stays on one line for longer.
_LONGEST_LAYER = 150
_SHORTEST_PART = 20


def inlinable(
    block: List[Union[Node, Tape]], needs_no_name: Callable[[Value], bool], length: Callable[[Value], int]
) -> Set[Node]:
    """The nodes to write into their one use. No tape's edge may lie between them, nor a change of what they read."""
    inlined: Set[Node] = set()
    waiting: Dict[Value, Node] = {}
    sizes: Dict[Value, int] = {}
    reading: Set[Value] = set()

    def size(node: Node, parts: List[Value]) -> int:
        return len(ir.substitute(node.text, lambda it: "x" * (sizes[it] if it in parts else length(it))))

    for node in block:
        if isinstance(node, Tape):
            inlined |= inlinable(node.body, needs_no_name, length)
            waiting.clear()
            continue
        # A line that is too long loses its largest part. The items of a list stay, to become a comprehension.
        parts = sorted((it for it in ir.mentioned(node.text) if it in waiting), key=sizes.__getitem__)
        while parts and sizes[parts[-1]] > _SHORTEST_PART and not _are_items(node, parts):
            if size(node, parts) <= (_LONGEST_LAYER if len(parts) == 1 else LONGEST_LINE):
                break
            parts.pop()
        inlined.update(waiting[it] for it in parts)
        value = node.outputs
        if node.effect:
            waiting = {it: made for it, made in waiting.items() if it not in reading}
        elif isinstance(value, Value) and not node.gradient and needs_no_name(value):
            waiting[value], sizes[value] = node, size(node, parts)
            if any(it.member or it.function or it in reading for it in ir.mentioned(node.text)):
                reading.add(value)
    return inlined


def _are_items(node: Node, parts: List[Value]) -> bool:
    items = re.search(r"\[(\0\d+\0, )+\0\d+\0\]", node.text)
    return items is not None and set(ir.mentioned(items.group())) == set(parts) and len(parts) > 2
