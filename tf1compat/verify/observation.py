"""Making one real run, and keeping all that is needed to replay it."""

from typing import Dict, List, Mapping, NamedTuple, Sequence, Set

import numpy as np

from tf1compat.aliases import Nested
from tf1compat.graph.debug_watches import DebugWatches
from tf1compat.graph.interpreter import RunInputs
from tf1compat.session.arguments import fed_arrays, fetched_array
from tf1compat.session.handlers import Proceed, RunCall
from tf1compat.session.variables import read_variables
from tf1compat.verify.analysis import RunAnalysis


class Observation(NamedTuple):
    run_inputs: RunInputs
    fetched: Dict[str, np.ndarray]
    #: The variables that the run writes, as it left them.
    variables: Dict[str, np.ndarray]
    #: The variables that other threads' runs may have written meanwhile.
    disturbed: Set[str]
    #: Each value that the conditions of its branches had.
    conditions: Dict[str, List[np.ndarray]]


class Observer:
    """Makes one real run. It adds no op and fetches no other computed value, which could change the results."""

    def __init__(
        self,
        analysis: RunAnalysis,
        call: RunCall,
        feeds: Mapping[str, object],
        watches: DebugWatches,
        conditions: Sequence[str],
    ) -> None:
        """`conditions` are fetched besides. A truth value is never fused into another op."""
        self._analysis, self._call, self._watches, self._conditions = analysis, call, watches, list(conditions)
        self._feeds = {name: array.copy() for name, array in fed_arrays(call.session.graph, feeds).items()}
        self._before = read_variables(call.session, (node.op for node in analysis.variables))

    def run(self, proceed: Proceed) -> Nested:
        """Return what the script's own call returns, or raise what it raises."""
        call, analysis = self._call, self._analysis
        names = analysis.fetched + analysis.capture.fetched + self._conditions
        fetches = [call.fetches, {name: analysis.nodes.tensor(name) for name in names}]
        try:
            result, fetched = proceed(call._replace(fetches=fetches, options=self._watches.added_to(call.options)))
        finally:
            self._effects = self._watches.take()
        self._fetched = {name: fetched_array(value).copy() for name, value in fetched.items()}
        self._effects.update((name, [self._fetched[name]]) for name in analysis.capture.fetched)
        return result

    def finish(self, disturbed: Set[str]) -> Observation:
        analysis, session = self._analysis, self._call.session
        return Observation(
            RunInputs(self._feeds, self._before, self._effects),
            self._fetched,
            read_variables(session, [analysis.nodes[name].op for name in analysis.written]),
            disturbed,
            {**self._effects, **{name: [self._fetched[name]] for name in self._conditions}},
        )
