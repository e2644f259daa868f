"""Rolling up the Python loops that the script unrolled into its graph, such as one over time steps."""

import dataclasses
import re
from typing import Any, Dict, List, Optional, Sequence, Tuple

from tf1compat.port import ir
from tf1compat.port.ir import Function, Node, Value
from tf1compat.port.literals import literal
from tf1compat.port.methods import Method, nodes_of
from tf1compat.port.outlining import shape_of, whole_parts

_FEWEST_TURNS = 4
# A token, or a whole number.
_BLANK = re.compile(r"(\0\d+\0|(?<![\w.\0])\d+(?![\w.\0]))")

Turn = List[Node]


def roll_up(methods: List[Method]) -> None:
    nodes = sorted(nodes_of(methods), key=lambda it: it.origin.position)
    watched = {it for node in nodes if node.gradient for part in node.gradient for it in part}
    keys = [_key(it, methods, watched) for it in nodes]
    start = 0
    while start < len(nodes):
        period, count = _repetition(keys, start)
        turns = [nodes[start + turn * period : start + (turn + 1) * period] for turn in range(count)]
        loop = _loop(turns, methods) if count >= _FEWEST_TURNS else None
        if loop is None:
            start += 1
            continue
        rolled = set(ir.leaves(turns))
        for function in (it.function for it in methods if turns[0][0] in it.function.nodes):
            function.nodes = ir.in_order([loop, *(it for it in function.nodes if it not in rolled)])
        start += period * count


def _key(node: Node, methods: List[Method], watched: set) -> Any:
    """Equal for the nodes that one line makes in different turns. Layers with variables of their own differ."""
    functions = [it.function for it in ir.mentioned(node.text) if it.function]
    if node.effect or node.gradient or node.inline or node.after or watched.intersection(node.provides):
        return node
    if any(it.kind == "local" for it in functions):
        return node
    return (
        tuple(_BLANK.split(node.text)[::2]),
        node.origin.location(),
        tuple(it for it in node.inputs if it.member),
        tuple(map(shape_of, functions)),
        tuple(node in it.function.nodes for it in methods),
    )


def _repetition(keys: List[Any], start: int) -> Tuple[int, int]:
    """The period and count of the longest repetition that begins at `start`."""
    best = (1, 1)
    periods = [it for it in range(1, (len(keys) - start) // _FEWEST_TURNS + 1) if keys[start + it] == keys[start]]
    for period in periods[:8]:
        count = 1
        while keys[start + count * period : start + (count + 1) * period] == keys[start : start + period]:
            count += 1
        best = max(best, (period, count), key=lambda it: it[0] * it[1])
    return best


def _loop(turns: List[Turn], methods: List[Method]) -> Optional[Node]:
    """One node for all the turns, if each takes only its own item, and the state that the one before left."""
    made = [[it for node in turn for it in ir.leaves(node.outputs)] for turn in turns]
    inside = set(ir.leaves(made))
    sequences: Dict[str, Value] = {}
    # By the position in a turn's results that it carries on: its value before the first turn, and its parameter.
    carried: Dict[int, Tuple[Value, Value]] = {}

    def blank(column: Sequence[str], has_text: bool) -> Optional[str]:
        if len(set(column)) == 1:
            return column[0]
        if all(it.isdigit() for it in column):
            first, stride = int(column[0]), int(column[1]) - int(column[0])
            numbers = range(first, first + stride * len(column), stride or 1)
            is_range = list(numbers) == list(map(int, column)) and not has_text
            return (
                str(sequences.setdefault(repr(numbers).replace("(0, ", "(", stride == 1), Value(hint="t")))
                if is_range
                else None
            )
        values = [it for text in column for it in ir.mentioned(text)]
        if len(values) != len(column):
            return None
        if values[0].function is not None:
            return column[0]
        if not inside.intersection(values):
            return str(sequences.setdefault(literal(values, str), Value(hint="item")))
        for position, results in enumerate(zip(*made)):
            if list(results) == values:
                return column[0]
            if list(results[:-1]) == values[1:] and values[0] not in inside:
                initial, parameter = carried.setdefault(position, (values[0], Value(hint="state")))
                return str(parameter) if initial is values[0] else None
        return None

    body = []
    for nodes in zip(*turns):
        parts: List[Any] = _BLANK.split(nodes[0].text)
        columns = zip(*(_BLANK.split(it.text)[1::2] for it in nodes))
        parts[1::2] = [blank(it, "'" in nodes[0].text or '"' in nodes[0].text) for it in columns]
        if None in parts:
            return None
        body.append(dataclasses.replace(nodes[0], text="".join(parts)))
    if inside.intersection(it for node in body for it in node.inputs) - set(made[0]):
        return None

    rolled = set(ir.leaves(turns))
    used = {it for node in nodes_of(methods) if node not in rolled for it in node.inputs}
    used.update(it for method in methods for it in ir.uses(method.function.result))
    # What is wanted of the last turn alone is in the final state, if it is carried.
    is_wanted = [bool(used.intersection(it[: -1 if at in carried else None])) for at, it in enumerate(zip(*made))]
    wanted = [it for it, keep in zip(made[0], is_wanted) if keep]
    output = _one(ir.unique(wanted))
    states = [made[0][it] for it in carried]
    state = _one([part for node in turns[0] for part in whole_parts(_without_repeats(node.outputs), states)])

    def in_turn(nest: Any, turn: int) -> Any:
        return ir.map_nest(lambda it: made[turn][made[0].index(it)], nest)

    def entering(side: int) -> Any:
        return ir.map_nest(lambda it: next(carried[at][side] for at in carried if made[0][at] is it), state)

    items = next(iter(sequences)) if len(sequences) == 1 else f"zip({', '.join(sequences)})"
    item = _one(list(sequences.values())) or Value(hint="_")
    outputs = [in_turn(output, turn) for turn in range(len(turns))]
    if not sequences:
        items = f"range({len(turns)})"
    if not carried:
        step = Function("each", [item], body, literal(output, str)).as_value()
        return Node(f"list(map({step}, {items}))", outputs, turns[-1][-1].origin, hint="outputs")
    step = Function("step", [item, entering(1)], body, literal((output, state), str)).as_value()
    text = f"unroll({step}, {items}, {literal(entering(0), str)})"
    return Node(text, (outputs, in_turn(state, -1)), turns[-1][-1].origin, hint=("outputs", "state"))


def _one(parts: List[Any]) -> Any:
    return parts[0] if len(parts) == 1 else tuple(parts)


def _without_repeats(outputs: Any) -> Any:
    """Of a cell's results just the state, since that holds the output too."""
    is_cell = isinstance(outputs, tuple) and len(outputs) == 2 and outputs[0] in ir.leaves(outputs[1])
    return outputs[1] if is_cell else outputs
