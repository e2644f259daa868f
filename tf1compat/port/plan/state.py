"""The calls that make something lasting (a variable, a layer, an optimizer), and which of them share it."""

import enum
import itertools
from typing import Dict, Iterator, List, NamedTuple, Optional, Set, Tuple

import libcst as cst

from tf1compat.port.analysis import roles
from tf1compat.port.analysis.evaluator import truth
from tf1compat.port.analysis.flow import NOTHING, Frame, Node, Role, Statement, are_exclusive, constant, known
from tf1compat.port.plan.stages import Stages

_LASTING = (Role.VARIABLE, Role.LAYER, Role.OPTIMIZER, Role.METRIC, Role.ITERATOR)
_NOT_NEW = ("collected", "Layer.weight", "train.get_global_step", "train.get_or_create_global_step")
_SCOPE_DEFAULTS = ("initializer", "regularizer", "custom_getter", "dtype", "constraint")


class Makes(enum.Enum):
    #: The call's value is the lasting thing, as with `tf.get_variable` or a helper around it.
    OBJECT = enum.auto()
    #: The call makes a layer and applies it at once, as `tf.layers.dense` does.
    APPLIED_LAYER = enum.auto()
    #: The call is of a function of the user's that makes something and computes with it.
    FUNCTION = enum.auto()


class Site(NamedTuple):
    """A call that makes something lasting, in one frame."""

    statement: Statement
    call: cst.Call
    makes: Makes
    callees: Tuple[Frame, ...] = ()


def is_lasting(node: Node) -> bool:
    if node.role in _LASTING:
        return node.name not in _NOT_NEW
    return node.role is Role.OBJECT and (
        ("lookup." in node.name and "Initializer" not in node.name)
        or node.name.endswith("Reader")
        or node.name == "train.ExponentialMovingAverage"
    )


def is_applied_layer(node: Node) -> bool:
    return bool(roles.LAYER_FUNCTIONS.fullmatch(node.name))


def builds_lazily(node: Node) -> bool:
    """Return whether the variables of `node` are made only when it is first traced."""
    return (
        is_applied_layer(node)
        or node.name in ("Layer.call", "MovingAverage.apply")
        or bool(roles.RNN_FUNCTIONS.fullmatch(node.name))
    )


def nodes_below(statement: Statement) -> Iterator[Node]:
    """Yield the nodes that `statement` makes, but not in a function that it gives to a dataset."""
    yield from statement.nodes.values()
    for frame in statement.callees.values():
        if getattr(frame.given_to, "role", None) is not Role.DATASET:
            yield from nodes_in_frame(frame)


def nodes_in_frame(frame: Frame) -> Iterator[Node]:
    return (node for statement in frame.statements.values() for node in nodes_below(statement))


def sites_of(stages: Stages, statement: Statement) -> List[Site]:
    """Return the outermost calls in `statement` that make something lasting, in the order in which they run."""
    found: Dict[cst.CSTNode, Site] = {}
    for call, node in statement.nodes.items():
        if isinstance(call, cst.Call) and (is_lasting(node) or is_applied_layer(node)):
            found[call] = Site(statement, call, Makes.OBJECT if is_lasting(node) else Makes.APPLIED_LAYER)
    for frame in statement.callees.values():
        made = list(nodes_in_frame(frame))
        is_for_dataset = getattr(frame.given_to, "role", None) is Role.DATASET
        if isinstance(frame.call, cst.Call) and frame.node not in stages.split and not is_for_dataset:
            if any(is_lasting(node) or is_applied_layer(node) for node in made):
                makes = Makes.FUNCTION if frame.is_callback or any(map(stages.needs_tensors, made)) else Makes.OBJECT
                others = found[frame.call].callees if frame.call in found else ()
                found[frame.call] = Site(statement, frame.call, makes, (*others, frame))
    # The arguments of a metric or an optimizer are evaluated in each step, and those of any other object only once.
    per_step = (Role.METRIC, Role.OPTIMIZER)
    objects = [
        call
        for call, site in found.items()
        if site.makes is Makes.OBJECT and getattr(statement.nodes.get(call), "role", None) not in per_step
    ]
    return [
        site
        for call, site in found.items()
        if not any(outer is not call and statement.file.contains(outer, call) for outer in objects)
    ]


#: The calls that lead to a node, outermost first, each with the statement that it is in.
Chain = List[Tuple[Statement, cst.CSTNode]]


def chain_to(node: Node) -> Chain:
    chain, frame = [(node.statement, node.expression)], node.statement.frame
    while frame.caller:
        chain.append((frame.caller, frame.call))
        frame = frame.caller.frame
    return chain[::-1]


class Sharing:
    """Finds the calls that get the same variables by their names."""

    def __init__(self, nodes: List[Node]) -> None:
        self.named = [node for node in nodes if node.name == "get_variable" or builds_lazily(node)]
        names = {node: full_name(node) for node in self.named}
        pairs = (pair for pair in itertools.combinations(self.named, 2) if _may_be_same(*map(names.__getitem__, pair)))
        self.pairs = [pair for pair in pairs if _may_share(*pair)]
        #: The nodes that depend on their scope for more than their name, or that a loop reuses.
        self.scoped: Set[Node] = {node for node in self.named if _takes_defaults(node) or _is_reused_by_loop(node)}


def own_name(node: Node) -> object:
    given = node.arguments.get("name") or node.arguments.get("scope") or constant(None)
    name = known(given, NOTHING)
    return ("default", node.name) if name is None else name if isinstance(name, str) else None


def full_name(node: Node) -> Tuple[object, ...]:
    """Return the parts of the name of `node`, with None for each that is no constant."""
    return (*(scope.name for scope in node.statement.scopes), own_name(node))


def _reuses_itself(node: Node) -> bool:
    return truth(node.arguments.get("reuse", constant(False))) is not False


def _may_be_same(name: Tuple[object, ...], other: Tuple[object, ...]) -> bool:
    return len(name) == len(other) and all(None in pair or pair[0] == pair[1] for pair in zip(name, other))


def _may_share(first: Node, second: Node) -> bool:
    """Return whether two nodes whose names may be the same can get the same variables."""
    if first.statement.graph != second.statement.graph or first.name != second.name:
        return False
    if are_exclusive(first.statement, second.statement):
        return False
    names = full_name(first), full_name(second)
    scopes = first.statement.scopes, second.statement.scopes
    common = len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], zip(*scopes))))
    is_certain = None not in (*names[0], *names[1]) and isinstance(names[0][-1], str)
    relevant = [scope for each in scopes for scope in each[0 if is_certain else common :]]
    if not is_certain and _are_siblings(first, second):
        return False
    return any(scope.may_reuse for scope in relevant) or _reuses_itself(second)


def _are_siblings(first: Node, second: Node) -> bool:
    """Return whether one visit to a scope makes both, so that they get different default names."""
    return (
        first.statement.frame is second.statement.frame
        and [scope.statement for scope in first.statement.scopes]
        == [scope.statement for scope in second.statement.scopes]
        and first.expression is not second.expression
    )


def _takes_defaults(node: Node) -> bool:
    return any(
        made.name == "variable_scope"
        and any(known(made.arguments.get(key, constant(None)), key) for key in _SCOPE_DEFAULTS)
        for scope in node.statement.scopes
        for made in scope.statement.nodes.values()
    )


def _is_reused_by_loop(node: Node) -> bool:
    if node.name == "Layer.call" or not (_reuses_itself(node) or any(s.may_reuse for s in node.statement.scopes)):
        return False
    for statement, _ in chain_to(node):
        if statement.loops:
            inner = [scope for scope in node.statement.scopes if scope.statement.first > _loop_start(statement)]
            if None not in (*(scope.name for scope in inner), own_name(node)):
                if inner or isinstance(own_name(node), str):
                    return True
    return False


def _loop_start(statement: Statement) -> int:
    return statement.frame.statements[statement.loops[-1]].first


def divergence(first: Node, second: Node) -> Optional[Tuple[Chain, Chain]]:
    """Return the chains to two nodes from the first call that they do not have in common."""
    chains = chain_to(first), chain_to(second)
    for depth, (one, other) in enumerate(zip(*chains)):
        if one[0] is not other[0] or one[1] is not other[1]:
            return chains[0][depth:], chains[1][depth:]
    return None


def is_in_loop(node: Node, outside: Statement) -> bool:
    """Return whether `node` may be made several times for one run of the statement `outside`."""
    around = {outer for each in outside.chain for outer in each.file.control_around(each.node)}
    return any(loop not in around for statement in node.statement.chain for loop in statement.loops)
