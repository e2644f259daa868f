"""The ported model between the graph and its source: functions, made of nodes, which compute values.

A node is a Python expression in which each value stands as a token. Tokens are delimited by NUL,
which `repr` escapes, so no string from the user's graph can be mistaken for one.
"""

import re
from dataclasses import dataclass, field
from typing import Any, Callable, Dict, Iterable, Iterator, List, Optional, Sequence, Set, Tuple, Union

from tf1compat.locations import Location
from tf1compat.port.tracing import Call, OpOrigin
from tf1compat.session.walks import reachable, topological_order

_TOKEN = re.compile("\0([0-9]+)\0")
_values: List["Value"] = []


class Value:
    """A result of a node, a parameter, an attribute of the model or a function. Its `str` is its token."""

    def __init__(self, source: Any = None, hint: Optional[str] = None) -> None:
        #: The tensor, IndexedSlices or op of the old graph.
        self.source = source
        #: Its name if the user gave it none.
        self.hint = hint
        #: The lifting scope that can compute it. A parameter has none.
        self.scope: Any = None
        self.function: Optional[Function] = None
        self.member: Optional[Member] = None
        #: For a constant, import or copied function of model.py: its statement, in which it stands for its own name.
        self.definition: Optional[str] = None
        #: As an optional parameter: the source of its default.
        self.default: Optional[str] = None
        self._token = f"\0{len(_values)}\0"
        _values.append(self)

    def __str__(self) -> str:
        return self._token


@dataclass(eq=False)
class Member:
    """An attribute of the model: a variable, or an object such as a cell or optimizer that holds variables."""

    hint: str
    origin: OpOrigin
    #: The source that makes it, given the attribute's name.
    construct: Callable[[str], str]
    #: For a variable that an object holds: that object. `hint` is then its attribute there.
    owner: Optional[Value] = None
    #: For an optimizer: the variables that it trains, and the old name of each of its own, given the new names.
    trains: Sequence[Value] = ()
    state_names: Optional[Callable[[Dict[Value, str]], Dict[str, str]]] = None


@dataclass(eq=False)
class Node:
    """One expression, and the values that it yields."""

    text: str
    #: A value, or lists and tuples of values in the shape of the expression's result.
    outputs: Any = ()
    origin: OpOrigin = field(default_factory=lambda: OpOrigin(0, {}))
    #: Values that must be computed first, though the expression does not use them.
    after: List[Value] = field(default_factory=list)
    #: Whether it changes variables.
    effect: bool = False
    #: A literal or another name for a value: written wherever it is used.
    inline: bool = False
    #: For `tape.gradient`: the targets and the sources. The text has `TAPE` in place of the tape.
    gradient: Optional[Tuple[List[Value], List[Value]]] = None
    #: A name for its result, or one for each item of a tuple, should the user have given none.
    hint: Union[str, Tuple[str, ...], None] = None
    #: Why it cannot be ported.
    problem: Optional[str] = None
    #: Values that stand for its side effects, in other nodes' `after`.
    markers: List[Value] = field(default_factory=list)

    @property
    def inputs(self) -> List[Value]:
        return uses(self.text)

    @property
    def needs(self) -> List[Value]:
        return [*self.inputs, *self.after]

    @property
    def provides(self) -> List[Value]:
        return [*leaves(self.outputs), *self.markers]


@dataclass(eq=False)
class Function:
    hint: str
    #: Each parameter is a value, or a nest of values.
    parameters: List[Any]
    nodes: List[Node]
    result: str
    #: "local" sees the values around it; "module" and "method" see only their parameters.
    kind: str = "local"
    decorator: Optional[str] = None
    location: Optional[Location] = None
    #: The user's function that it stands for, whose names it takes.
    call: Optional[Call] = None
    #: For one that is called as a method: its result as a nest of values.
    outputs: Any = None
    #: Values that are constant in this function, with their source.
    fixed: Dict[Value, str] = field(default_factory=dict)

    @property
    def free(self) -> List[Value]:
        """What it uses without defining it."""
        defined = {*leaves(self.parameters), *self.fixed, *(it for node in self.nodes for it in node.provides)}
        used = [*(it for node in self.nodes for it in node.inputs), *uses(self.result)]
        return unique(it for it in used if it not in defined)

    def as_value(self) -> Value:
        value = Value(hint=self.hint)
        value.function = self
        return value


TAPE = "\0tape\0"


def mentioned(text: str) -> List[Value]:
    return [_values[int(number)] for number in _TOKEN.findall(text)]


def uses(text: str) -> List[Value]:
    """The data that an expression needs, which includes what its local functions capture."""
    used = []
    for value in mentioned(text):
        if value.function is None and value.definition is None:
            used.append(value)
        elif value.function is not None and value.function.kind == "local":
            used += value.function.free
    return used


def substitute(text: str, replacement: Callable[[Value], str]) -> str:
    return _TOKEN.sub(lambda match: replacement(_values[int(match.group(1))]), text)


def leaves(nest: Any) -> Iterator[Any]:
    if isinstance(nest, (list, tuple)):
        for item in nest:
            yield from leaves(item)
    elif nest is not None:
        yield nest


def map_nest(function: Callable[[Any], Any], nest: Any) -> Any:
    """Named tuples, such as an LSTM's state, become plain ones."""
    if isinstance(nest, (list, tuple)):
        items = [map_nest(function, item) for item in nest]
        return items if isinstance(nest, list) else tuple(items)
    return None if nest is None else function(nest)


def unique(items: Iterable[Any]) -> List[Any]:
    return list(dict.fromkeys(items))


def producers(nodes: Iterable[Node]) -> Dict[Value, Node]:
    return {value: node for node in nodes for value in node.provides}


def ancestors(values: Iterable[Value], nodes: Iterable[Node]) -> Set[Node]:
    """Those of `nodes` that `values` depend on."""
    producer = producers(nodes)
    needed = reachable(values, lambda value: producer[value].needs if value in producer else ())
    return {producer[value] for value in needed if value in producer}


def in_order(nodes: Iterable[Node]) -> List[Node]:
    """The order in which the script made them, except that variables change as late as possible."""
    nodes = list(nodes)
    producer = producers(nodes)
    waiting = {node: {producer[it] for it in node.needs if it in producer} - {node} for node in nodes}
    rank = {node: (node.effect, node.origin.position, index) for index, node in enumerate(nodes)}
    return topological_order(waiting, rank.__getitem__)


def nested_nodes(nodes: Iterable[Node], result: str = "") -> Iterator[Node]:
    """`nodes`, and those of every function that they or `result` mention."""
    nodes = list(nodes)
    yield from nodes
    for value in unique(it for text in (*(node.text for node in nodes), result) for it in mentioned(text)):
        if value.function is not None:
            yield from nested_nodes(value.function.nodes, value.function.result)
