"""Repeating a step in a private copy of its graph.

That is needed where it cannot run twice in its session, as it has effects or random ops inside control flow. The real
run is then watched, and each such op of the copy gives what it gave there.
"""

import contextlib
from typing import Any, Dict, List, Optional, Set, Tuple

import numpy as np

from tf1compat.aliases import Nested
from tf1compat.errors import UnsupportedError
from tf1compat.recording.recorder.watcher import Feeds, Step
from tf1compat.session import op_types
from tf1compat.session.arguments import fetched_array


class StepCopy:
    """For the steps of one signature, in which the tensors named in `fed` are fed."""

    def __init__(self, step: Step, fed: Set[str]) -> None:
        # These load TensorFlow, which has to wait until the program has set its environment.
        from tf1compat._tf import sessions
        from tf1compat.graph.capture import EffectCapture
        from tf1compat.graph.debug_watches import DebugWatches
        from tf1compat.graph.nodes import OpNodes
        from tf1compat.graph.subgraph import Subgraph

        plan, self._config = step.plan, sessions.config_of(step.session)
        self._tensors = list({tensor.name: None for tensor in plan.observed(with_gradients=True).values()})
        self._targets = [fetch.name for fetch in plan.targets]
        self._written = [variable.name for variable in plan.written]
        self._graph = Subgraph(OpNodes(step.session.graph), self._tensors + self._targets, fed)
        #: The py_funcs that pass rounding errors on, and are therefore called again.
        self.live = {
            node.name
            for node in self._graph
            if node.type in op_types.PY_FUNCS and any(tensor.dtype.is_floating for tensor in node.op.inputs)
        }
        #: Why the step cannot be repeated, if so.
        self.obstacle: Optional[str] = None
        self._watched: List[str] = []
        self._fetched: List[str] = []
        self._in_functions: List[str] = []
        try:
            capture = EffectCapture(self._graph, self._tensors, not self._config.graph_options.ByteSize())
            self._watched, self._fetched = capture.watched, capture.fetched
            self._in_functions = [name for names in capture.in_calls.values() for name in names]
            if capture.redrawn:
                self.obstacle = f"what {capture.redrawn[0]} draws cannot be watched"
        except UnsupportedError as error:
            self.obstacle = str(error)
        self._watches = DebugWatches(self._watched)
        self._effects: Dict[str, List[np.ndarray]] = {}
        self._copies: Dict[bool, Any] = {}
        self._to_close = contextlib.ExitStack()
        self._to_close.callback(self._watches.close)

    def run_watched(self, step: Step, feeds: Feeds, fetches: List[Nested]) -> Tuple[Nested, Nested]:
        """Do as `step.run`, and keep what its effects gave."""
        try:
            options = self._watches.added_to(step.call.options)
            returned, (values, fetched) = step.run(feeds, [fetches, self._fetched], options)
        finally:
            self._effects = self._watches.take()
        self._effects.update((name, [fetched_array(value)]) for name, value in zip(self._fetched, fetched))
        for name in self._in_functions:
            if name not in self._effects:
                self.obstacle = f"what {name} gives inside its function cannot be watched"
        return returned, values

    def repeat(self, variables: Feeds, feeds: Feeds, rounds_otherwise: bool) -> Tuple[Feeds, Feeds]:
        """Run the last watched step from these values, and return its tensors and the variables that it wrote."""
        from tf1compat.graph.interpreter import RunInputs
        from tf1compat.graph.rounding import round_otherwise
        from tf1compat.graph.run_copy import RunCopy

        if rounds_otherwise not in self._copies:
            copy = RunCopy(self._graph, self.live, *([round_otherwise] if rounds_otherwise else []))
            self._to_close.callback(copy.keep_session(self._config).close)
            self._copies[rounds_otherwise] = copy
        computed = list(filter(self._graph.computes, self._tensors))
        inputs = RunInputs(feeds, variables, self._effects)
        found = self._copies[rounds_otherwise].run(inputs, self._targets, computed, variables=self._written)
        return {**feeds, **{name: values[0] for name, values in found.tensors.items()}}, found.variables

    def close(self) -> None:
        self._to_close.close()
