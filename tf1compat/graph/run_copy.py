"""Repeating one run in a private copy of its subgraph, in which each effect gives what it gave in the real run."""

import contextlib
from typing import AbstractSet, Dict, Iterable, Iterator, List, NamedTuple, Optional, Sequence

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.aliases import Message, Operation
from tf1compat.graph.debug_watches import DebugWatches
from tf1compat.graph.interpreter import RunInputs
from tf1compat.graph.nodes import producer
from tf1compat.graph.private_copy import OWN_SCOPE, PrivateCopy
from tf1compat.graph.run_copy_def import RunCopyDef
from tf1compat.graph.subgraph import Subgraph
from tf1compat.graph.values import stand_in
from tf1compat.session.arguments import fetched_array


class CopyResults(NamedTuple):
    #: Each value that a tensor had, in order.
    tensors: Dict[str, List[np.ndarray]]
    variables: Dict[str, np.ndarray]


class RunCopy:
    """A private copy of `subgraph`. The effects named in `live` are not replaced, and really run."""

    def __init__(self, subgraph: Subgraph, live: AbstractSet[str] = frozenset()) -> None:
        self._subgraph = subgraph
        self._recorded_values: Dict[str, Iterator[np.ndarray]] = {}
        self._probes: Dict[str, Operation] = {}
        # One Python function serves every effect. It stays registered for as long as the graph of this op lives.
        with tf.Graph().as_default():
            self._py_func = v1.py_func(self._next_recorded_value, [""], [])
        copied = RunCopyDef(subgraph, self._py_func.get_attr("token"), live)
        self._placeholders, self._recorded_tensors = copied.placeholders, copied.recorded_tensors
        self._copy = PrivateCopy(copied.definition)

    def run(
        self,
        run_inputs: RunInputs,
        targets: Iterable[str],
        fetched: Sequence[str] = (),
        watched: Iterable[str] = (),
        variables: Iterable[str] = (),
        optimized_as: Optional[Message] = None,
    ) -> CopyResults:
        """Run `targets` from the state before the real run, and return the tensors and variables that are asked for."""
        self._recorded_values = {name: iter(values) for name, values in run_inputs.effects.items()}
        watched = {name for name in watched if self._subgraph.computes(name)} - set(fetched)
        ops = [producer(name) or name for name in targets if name not in self._placeholders]
        probes = [self._probe(name) for name in sorted(watched)]
        feeds = {self._placeholders[name]: value for name, value in run_inputs.feeds.items()}
        with self._copy.session(optimized_as) as session, contextlib.closing(DebugWatches(watched)) as watches:
            self._copy.load(session, run_inputs.variables)
            values, _, _ = session.run([list(fetched), ops, probes], feeds, watches.added_to(None))
            tensors = {**watches.take(), **{name: [fetched_array(value)] for name, value in zip(fetched, values)}}
            return CopyResults(tensors, self._copy.read(session, variables))

    def _next_recorded_value(self, encoded_name: bytes) -> np.ndarray:
        name = encoded_name.decode()
        value = next(self._recorded_values.get(name, iter(())), None)
        return stand_in(self._recorded_tensors[name]) if value is None else value

    def _probe(self, tensor: str) -> Operation:
        """Return an op that uses the tensor, since a watch sees only what is passed from one op to another."""
        if tensor not in self._probes:
            with self._copy.graph.as_default() as graph:
                self._probes[tensor] = tf.identity(graph.get_tensor_by_name(tensor), f"{OWN_SCOPE}/probe").op
        return self._probes[tensor]
