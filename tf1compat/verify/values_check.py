"""Checking forward values and variable updates.

The replay takes the gradients from the graph, and not from a tape, because an optimizer such as Adam turns the
rounding noise in a gradient that should be zero into a full step.
"""

import functools
from typing import Any, Dict, Iterator, List, NamedTuple, Optional, Sequence, Set

import numpy as np

from tf1compat.graph.accesses import Race
from tf1compat.graph.interpreter import Interpreter
from tf1compat.graph.nodes import producer
from tf1compat.graph.run_copy import CopyResults
from tf1compat.graph.values import DEAD, Unknown, Value, VariableReference, read, to_array, to_tensor
from tf1compat.numerics.closeness import Comparison
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.comparing import compare_updates, compare_values, describe, differing_outputs, result_of, worst
from tf1compat.verify.observation import Observation
from tf1compat.verify.report import FORWARD, GRADIENTS, UPDATES, RaceFound, ValueResult, Verdict


class _ReplayedValue(NamedTuple):
    """A tensor or a variable to compare. A tensor in a loop has a value for each iteration."""

    claim: str
    #: What the report calls it.
    subject: str
    #: What the graph calls it.
    name: str
    #: The ops that compute or write it.
    producers: List[str]
    eager: List[Value]
    #: What the script's own session gave, if that can be seen.
    observed: Optional[List[np.ndarray]]

    def values_in(self, results: CopyResults) -> List[np.ndarray]:
        """Return what a run of the graph's copy gave for it."""
        if self.claim != UPDATES:
            return results.tensors.get(self.name, [])
        return [results.variables[self.name]] if self.name in results.variables else []


class ValuesCheck:
    """Replays one observed run eagerly, and compares it with the script's session and with a copy of the graph."""

    def __init__(self, analysis: RunAnalysis, observation: Observation, rtol: Optional[float]) -> None:
        self._analysis, self._observation, self._rtol = analysis, observation, rtol
        run, run_inputs = analysis.run, observation.run_inputs
        built = (
            name
            for call in analysis.calls
            for parts in call.results.values()
            for name in parts
            if call.built(analysis.nodes.of(name))
        )
        self._gradients = {name for name in built if run.computes(name) and not run.frames[producer(name)]}
        self._unoptimized = self._run_copy(watched=[*analysis.arguments, *self._gradients])
        self._replay = Interpreter(analysis.nodes, run_inputs)
        in_graph = self._unoptimized.tensors
        gradients = {name: to_tensor(in_graph[name][0]) if name in in_graph else DEAD for name in self._gradients}
        shared = (name for race in analysis.races for name in race.reader.inputs if name in analysis.accesses.aliases)
        needed = run.ancestors([*analysis.results, *analysis.arguments, *analysis.writers, *shared], self._gradients)
        self._frame = self._replay.run(run, {**self._replay.feeds, **gradients}, needed)
        self._races = self._races_in_branches_taken(needed)
        self._optimized = functools.lru_cache(maxsize=None)(lambda: self._run_copy(optimized_as=analysis.config))
        self._differing_ops = functools.lru_cache(maxsize=None)(
            lambda: differing_outputs(analysis, run_inputs, analysis.wanted, self._replay.trace, rtol)
        )
        self._racy = self._downstream_of_races()
        self._resampled = analysis.accesses.downstream(map(producer, analysis.capture.redrawn))
        self._hidden = analysis.hidden_by_functions(run_inputs, self._replay.trace)

    def races(self) -> Iterator[RaceFound]:
        """Yield the races within the run, and those with other threads' runs."""
        for race in self._races:
            yield RaceFound(race.variable, None if race.is_fetch else describe(race.reader), describe(race.writer))
        for variable in self._analysis.variables:
            if variable.name in self._observation.disturbed:
                yield RaceFound(variable.name, None, None)

    def results(self) -> Iterator[ValueResult]:
        """Yield the verdict on each forward value and each update."""
        for value in self._values():
            result = self._check(value)
            # The tape checks a fetched gradient. Here it only shows whether the script's session gave the same.
            if value.claim != GRADIENTS or result.verdict != Verdict.AGREE:
                yield result

    def _run_copy(self, **options: Any) -> CopyResults:
        analysis = self._analysis
        return analysis.copy.run(
            self._observation.run_inputs,
            analysis.wanted + analysis.writers,
            analysis.results,
            variables=analysis.written,
            **options,
        )

    def _values(self) -> Iterator[_ReplayedValue]:
        analysis, observation = self._analysis, self._observation
        for name in analysis.results:
            if name in analysis.fetched_gradients or name not in self._gradients:
                claim = GRADIENTS if name in analysis.fetched_gradients else FORWARD
                subject, fetched = analysis.fetched_gradients.get(name, name), observation.fetched[name]
                yield _ReplayedValue(claim, subject, name, [producer(name)], [self._frame[name]], [fetched])
        passed: Dict[str, List[Value]] = {name: [] for name in analysis.arguments if name not in self._gradients}
        for node, outputs in self._replay.trace:
            for name, value in zip(node.outputs, outputs):
                if name in passed and value is not DEAD:
                    passed[name].append(value)
        for name, values in passed.items():
            # One that shares a variable's memory may have been overwritten since.
            if values and name not in analysis.accesses.aliases:
                yield _ReplayedValue(FORWARD, name, name, [producer(name)], values, None)
        for name, after in observation.variables.items():
            writers = [node.name for node in analysis.accesses.writers[name]]
            yield _ReplayedValue(UPDATES, name, name, writers, [self._replay.variables[name].value], [after])

    def _check(self, value: _ReplayedValue) -> ValueResult:
        """Compare a value with the script's session, and if they differ, use the graph's copy to find out why."""
        result = functools.partial(result_of, value.claim, value.subject)
        tensors = list(map(read, value.eager))
        unknown = next((tensor.reason for tensor in tensors if isinstance(tensor, Unknown)), None)
        reason = next((self._hidden[op] for op in value.producers if op in self._hidden), unknown)
        if reason is not None:
            return ValueResult(value.claim, value.subject, Verdict.SKIPPED, detail=reason)
        eager = [to_array(tensor) for tensor in tensors if tensor is not DEAD and tensor is not None]
        observed = value.observed if self._resampled.isdisjoint(value.producers) else None
        comparison = self._compare(value, eager, observed or value.values_in(self._unoptimized))
        if comparison.agrees:
            return result(Verdict.AGREE, comparison)
        as_written = self._compare(value, eager, value.values_in(self._unoptimized))
        is_racy = not self._racy.isdisjoint([*value.producers, value.subject])
        if not as_written.agrees:
            suspects = self._analysis.run.ancestors(value.producers) - self._racy
            first = next((node for node in self._differing_ops() if node.name in suspects), None)
            if first is not None or not is_racy:
                first_op = describe(first or self._analysis.nodes[value.producers[-1]])
                return result(Verdict.DIFFER, as_written)._replace(first_op=first_op, differs_in="output")
        if is_racy:
            return result(Verdict.RACE, comparison)
        if not self._compare(value, eager, value.values_in(self._optimized())).agrees:
            return result(Verdict.ROUNDING, comparison)
        return result(Verdict.SKIPPED, comparison)._replace(
            detail="a second session, given the same variables, feeds and random values, agrees with eager "
            "but not with the script's"
        )

    def _compare(self, value: _ReplayedValue, eager: Sequence[np.ndarray], graph: Sequence[np.ndarray]) -> Comparison:
        if len(eager) != len(graph):
            return Comparison.mismatched(f"it is computed {len(eager)} times in eager, {len(graph)} in the graph")
        before = self._observation.run_inputs.variables.get(value.name) if value.claim == UPDATES else None
        if before is None:
            return worst(compare_values(*both, self._rtol) for both in zip(eager, graph))
        return worst(compare_updates(*both, before, self._rtol) for both in zip(eager, graph))

    def _races_in_branches_taken(self, replayed: Set[str]) -> List[Race]:
        """Return those of the graph's races whose read and write both happened in this run."""
        ran = {execution.node for execution in self._replay.trace}
        cells = {
            (name, value.state)
            for node, outputs in self._replay.trace
            for name, value in zip(node.outputs, outputs)
            if isinstance(value, VariableReference)
        }

        def did_read(race: Race) -> bool:
            if race.reader.name in replayed and race.reader not in ran:
                return False
            return any((name, self._replay.variables[race.variable]) in cells for name in race.reader.inputs)

        return [race for race in self._analysis.races if race.writer in ran and (race.is_fetch or did_read(race))]

    def _downstream_of_races(self) -> Set[str]:
        """Return the names of the ops that a race can reach, and of the fetched variables that it can."""
        accesses = self._analysis.accesses
        readers = [race.reader.name for race in self._races if not race.is_fetch]
        readers += (
            node.name for variable in self._observation.disturbed for node in accesses.readers.get(variable, ())
        )
        racy = accesses.downstream(readers)
        unsteady = {name for name, writers in accesses.writers.items() if any(node.name in racy for node in writers)}
        unsteady.update(race.variable for race in self._races if race.is_fetch)
        return racy | {name for name in self._analysis.results if unsteady & accesses.aliases.get(name, frozenset())}
