"""Making one real run, and keeping all that is needed to replay it."""

from typing import Any, Callable, Dict, Mapping, NamedTuple, Set

import numpy as np

from tf1compat.graph.interpreter import Givens
from tf1compat.session.feeds import fed_array
from tf1compat.session.interception import RunCall
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.taps import Taps
from tf1compat.verify.variables import own_array, read_variables


class Observation(NamedTuple):
    givens: Givens
    fetched: Dict[str, np.ndarray]
    #: The variables that the run writes, as it left them.
    variables: Dict[str, np.ndarray]
    #: The variables that other threads' runs may have written meanwhile.
    disturbed: Set[str]


class Observer:
    """It adds no op, and fetches no computed value, so the session optimizes and computes just what it would have."""

    def __init__(self, analysis: RunAnalysis, call: RunCall, feeds: Mapping[str, Any], taps: Taps) -> None:
        self._analysis, self._call, self._taps = analysis, call, taps
        self._feeds = {
            name: fed_array(value, analysis.nodes.tensor(name).dtype.as_numpy_dtype).copy()
            for name, value in feeds.items()
        }
        self._before = read_variables(call.session, (node.op for node in analysis.variables))

    def run(self, proceed: Callable[[RunCall], Any]) -> Any:
        """What the script's own call returns, or raises."""
        call = self._call
        analysis = self._analysis
        names = analysis.fetched + analysis.capture.fetched
        fetches = [call.fetches, {name: analysis.nodes.tensor(name) for name in names}]
        try:
            result, fetched = proceed(call._replace(fetches=fetches, options=self._taps.added_to(call.options)))
        finally:
            self._effects = self._taps.take()
        self._fetched = {name: own_array(value) for name, value in fetched.items()}
        self._effects.update((name, [self._fetched[name]]) for name in analysis.capture.fetched)
        return result

    def finish(self, disturbed: Set[str]) -> Observation:
        analysis, session = self._analysis, self._call.session
        return Observation(
            Givens(self._feeds, self._before, self._effects),
            self._fetched,
            read_variables(session, [analysis.nodes[name].op for name in analysis.written]),
            disturbed,
        )
