"""A copy of one kind of run in a graph and session of our own, where it can be repeated and looked into freely.

Each effect is replaced by what it gave in the real run. The optimizer is off, so every op runs as it was written,
on the same kernels as in eager execution: a value on the edge of a ReLU falls on the same side in both.
"""

import collections
import contextlib
from typing import AbstractSet, Any, Dict, Iterable, Iterator, List, NamedTuple, Sequence

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.graph import roles
from tf1compat.graph.interpreter import Givens
from tf1compat.graph.nodes import Node, producer
from tf1compat.graph.subgraph import Subgraph
from tf1compat.graph.values import stand_in
from tf1compat.verify.shadow_graph import OURS, ShadowGraph
from tf1compat.verify.taps import Taps
from tf1compat.verify.variables import own_array, read_variables


class Outcome(NamedTuple):
    #: Each value that a tensor had, in order.
    tensors: Dict[str, List[np.ndarray]]
    variables: Dict[str, np.ndarray]


class Shadow:
    """The effects named in `live` are not replaced."""

    def __init__(self, run: Subgraph, live: AbstractSet[str] = frozenset()) -> None:
        self._run = run
        self._draws: Dict[str, Iterator[np.ndarray]] = {}
        self._probes: Dict[str, Any] = {}
        self._graph = tf.Graph()
        with self._graph.as_default():
            # One Python function serves every effect, and the graph that it is registered in keeps it alive.
            token = v1.py_func(self._draw, [""], [], name=f"{OURS}/draw").get_attr("token")
            copy = ShadowGraph(run, token, live)
            self._feeds, self._recorded = copy.feeds, copy.recorded
            tf.import_graph_def(copy.definition, name="")
            self._loaders = {node.name: self._loader(node) for node in run if node.action in roles.VARIABLES}

    def run(
        self,
        givens: Givens,
        targets: Iterable[str],
        fetched: Sequence[str] = (),
        watched: Iterable[str] = (),
        variables: Iterable[str] = (),
        optimized_as: Any = None,
    ) -> Outcome:
        """Run from the state before the real run; `optimized_as` is a ConfigProto to use in place of ours."""
        self._draws = collections.defaultdict(lambda: iter(()), {it: iter(v) for it, v in givens.effects.items()})
        watched = {name for name in watched if self._run.computes(name)} - set(fetched)
        ops = [*(producer(it) or it for it in targets if it not in self._feeds), *map(self._probe, sorted(watched))]
        feeds = {self._feeds[name]: value for name, value in givens.feeds.items()}
        loaded = [(self._loaders[name], value) for name, value in givens.variables.items() if name in self._loaders]
        with v1.Session(graph=self._graph, config=_config(optimized_as)) as session:
            session.run([op for op, _ in loaded], {op.inputs[1]: value for op, value in loaded})
            with contextlib.closing(Taps(watched)) as taps:
                values, _ = session.run([list(fetched), ops], feeds, taps.added_to(None))
                tensors = {**taps.take(), **{name: [own_array(value)] for name, value in zip(fetched, values)}}
            return Outcome(tensors, read_variables(session, map(self._graph.get_operation_by_name, variables)))

    def _draw(self, name: bytes) -> np.ndarray:
        array = next(self._draws[name.decode()], None)
        return stand_in(self._recorded[name.decode()]) if array is None else array

    def _probe(self, tensor: str) -> Any:
        """An op that uses the tensor, since a tap sees only what is passed from one op to another."""
        if tensor not in self._probes:
            with self._graph.as_default():
                self._probes[tensor] = tf.identity(self._graph.get_tensor_by_name(tensor), f"{OURS}/probe").op
        return self._probes[tensor]

    def _loader(self, variable: Node) -> Any:
        target = self._graph.get_tensor_by_name(variable.outputs[0])
        dtype = tf.as_dtype(variable.attr["dtype"].type)
        with tf.name_scope(f"{OURS}/"):
            value = v1.placeholder(dtype)
            if target.dtype != tf.resource:
                return tf.raw_ops.Assign(ref=target, value=value, validate_shape=False).op
            tf.raw_ops.ReadVariableOp(resource=target, dtype=dtype)
            return tf.raw_ops.AssignVariableOp(resource=target, value=value)


def _config(optimized_as: Any) -> Any:
    # The program's runs may fill the shared pool with py_funcs that wait for this thread.
    config = v1.ConfigProto(use_per_session_threads=True, allow_soft_placement=True)
    if optimized_as is None:
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        config.graph_options.optimizer_options.opt_level = v1.OptimizerOptions.L0
    else:
        config.graph_options.CopyFrom(optimized_as.graph_options)
    return config
