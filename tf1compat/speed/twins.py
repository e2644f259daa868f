"""Putting faster twins in the place of some ops of a callable, while the program's graph stays as it is.

Only the session's runtime is told of the twins. A callable's `tensor_connection` then gives a twin's result to the
users of the op, so that the op itself is not run.
"""

import collections
import threading
from typing import Collection, Dict, FrozenSet, List, Optional, Set

from tf1compat import patching
from tf1compat._tf import runtime_graph, sessions, tf, v1
from tf1compat.aliases import Function, Message, Operation, Session
from tf1compat.graph.nodes import OpNodes
from tf1compat.graph.subgraph import Subgraph
from tf1compat.session import handlers, op_types
from tf1compat.session.walks import ancestors, reachable, serial
from tf1compat.speed import kernels

_ATTRIBUTE = "_tf1compat_twins"
#: The ops by which a gradient waits for its siblings. They would keep the op itself alive, so they get twins too.
_GATES = ("NoOp", "Identity")

_adding = threading.Lock()


def ops_of(session: Session, options: Message) -> Set[Operation]:
    """Return the ops that a callable with these options runs."""
    wanted = map(session.graph.as_graph_element, [*options.fetch, *options.target])
    fed = set(options.feed)
    return ancestors(wanted, lambda tensor: tensor.name in fed)


def with_twins(session: Session, options: Message, ops: Collection[Operation]) -> Message:
    """Return the options of a callable that gives the same as one with `options`, which runs `ops`."""
    if sessions.config_of(session).graph_options.rewrite_options.disable_meta_optimizer:
        return options
    fast = {op for op in ops if kernels.gains_from_onednn(op)}
    if not fast or options.tensor_connection or not runtime_graph.has_onednn(session):
        return options
    named = {name.partition(":")[0] for name in (*options.feed, *options.fetch, *options.target)}
    twinned = _with_gates(fast, ops, named)
    suffix = _add_twins(session, twinned) if twinned else None
    if suffix is None:
        return options
    connected = type(options)()
    connected.CopyFrom(options)
    used = {tensor.op for op in ops if op not in twinned for tensor in op.inputs}
    for op in sorted(twinned & used, key=serial):
        connected.tensor_connection.add(from_tensor=f"{op.name}{suffix}:0", to_tensor=f"{op.name}:0")
    return connected


def _with_gates(fast: Set[Operation], ops: Collection[Operation], named: Set[str]) -> FrozenSet[Operation]:
    """Return those of `fast` that can be replaced, and all that wait for them."""
    waiting: Dict[Operation, List[Operation]] = collections.defaultdict(list)
    for op in ops:
        for control in op.control_inputs:
            waiting[control].append(op)
    # TensorFlow refuses a connection that closes a cycle.
    in_loops = _in_loops(ops)
    twinned: Set[Operation] = set()
    for op in fast:
        group = reachable([op], waiting.__getitem__)
        if all((it in fast or it.type in _GATES) and it.name not in named and it not in in_loops for it in group):
            twinned.update(group)
    return frozenset(twinned)


def _in_loops(ops: Collection[Operation]) -> Set[Operation]:
    ends = [op for op in ops if op_types.plain_type(op.type) == "NextIteration"]
    if not ends:
        return set()
    run = Subgraph(OpNodes(ends[0].graph), [op.name for op in ends])
    return {node.op for node in run if run.frames[node.name]}


def _add_twins(session: Session, twinned: FrozenSet[Operation]) -> Optional[str]:
    """Return what the twins' names end in, or None if the runtime refuses them. Each set is added only once."""
    with _adding:
        suffixes = vars(session).setdefault(_ATTRIBUTE, {})
        if twinned not in suffixes:
            suffix = f"/tf1compat_twin_{len(suffixes)}"
            names = {op.name for op in twinned}
            nodes = [node for op in sorted(twinned, key=serial) for node in _twin(op, names, suffix)]
            suffixes[twinned] = suffix if runtime_graph.add_nodes(session, nodes) else None
        return suffixes[twinned]


def _twin(op: Operation, twinned: Set[str], suffix: str) -> List[Message]:
    def renamed(source: str) -> str:
        name = source.partition(":")[0]
        return name + suffix if name.lstrip("^") in twinned else source

    old = op.node_def
    node = v1.NodeDef(name=op.name + suffix, op=op.type, input=map(renamed, old.input), device=op.device, attr=old.attr)
    node.attr.pop("_class", None)
    return [node] if op.type in _GATES else kernels.on_onednn(node)


def give_twins_to_keras() -> None:
    """Do the same for the callables that Keras makes for its steps, which do not pass through `Session.run`."""
    base_session = handlers.session_class()
    original = base_session._make_callable_from_options

    def _make_callable_from_options(session: Session, options: Message) -> Function:
        try:
            sessions.extend_graph(session)
            return original(session, with_twins(session, options, ops_of(session, options)))
        except (KeyError, ValueError, tf.errors.OpError):
            return original(session, options)

    when, why = "old code is running", "to give large convolutions and products to oneDNN"
    patching.patch(base_session, "_make_callable_from_options", _make_callable_from_options, when=when, why=why)
