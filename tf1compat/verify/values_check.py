"""The claims about forward values and variable updates.

The replay takes the gradients from the graph, so that each claim stands alone: an optimizer such as Adam turns the
rounding noise in a gradient that should be zero into a full step.
"""

import functools
from typing import Any, Callable, Dict, Iterator, List, NamedTuple, Optional, Sequence, Set

import numpy as np

from tf1compat.graph.accesses import Race
from tf1compat.graph.interpreter import Interpreter
from tf1compat.graph.nodes import producer
from tf1compat.graph.run_copy import CopyResults
from tf1compat.graph.values import DEAD, Unknown, VariableReference, read, to_array, to_tensor
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.closeness import Closeness, Gap
from tf1compat.verify.locating import describe, differing_outputs
from tf1compat.verify.observation import Observation
from tf1compat.verify.report import FORWARD, GRADIENTS, UPDATES, RaceFound, ValueResult, Verdict


class _Value(NamedTuple):
    """One thing to compare. In a loop it has a value for each iteration."""

    claim: str
    subject: str
    makers: List[str]
    eager: List[Any]
    #: What the script's session gave, if that can be seen.
    real: Optional[List[np.ndarray]]
    of: Callable[[CopyResults], List[np.ndarray]]


class ValuesCheck:
    def __init__(self, analysis: RunAnalysis, seen: Observation, closeness: Closeness) -> None:
        self._analysis, self._seen, self._closeness = analysis, seen, closeness
        run, run_inputs = analysis.run, seen.run_inputs
        built = (
            name
            for call in analysis.calls
            for parts in call.results.values()
            for name in parts
            if call.built(analysis.nodes.of(name))
        )
        self._gradients = {name for name in built if run.computes(name) and not run.frames[producer(name)]}
        self._graph = self._run_copy(watched=[*analysis.arguments, *self._gradients])
        self._replay = Interpreter(analysis.nodes, run_inputs)
        cut = {
            name: to_tensor(self._graph.tensors[name][0]) if name in self._graph.tensors else DEAD
            for name in self._gradients
        }
        shared = (name for race in analysis.races for name in race.reader.inputs if name in analysis.accesses.aliases)
        needed = run.ancestors([*analysis.results, *analysis.arguments, *analysis.writers, *shared], self._gradients)
        self._scope = self._replay.run(run, {**self._replay.feeds, **cut}, needed)
        self._races = self._races_in_branches_taken(needed)
        self._optimized = functools.lru_cache(maxsize=None)(lambda: self._run_copy(optimized_as=analysis.config))
        self._differing = functools.lru_cache(maxsize=None)(
            lambda: differing_outputs(analysis, run_inputs, analysis.wanted, self._replay.trace, closeness)
        )
        self._racy = self._downstream_of_races()
        self._redrawn = analysis.accesses.downstream(map(producer, analysis.capture.redrawn))
        self._hidden = analysis.hidden_by_functions(run_inputs, self._replay.trace)

    def races(self) -> Iterator[RaceFound]:
        for race in self._races:
            yield RaceFound(race.variable, None if race.is_fetch else describe(race.reader), describe(race.writer))
        for variable in self._analysis.variables:
            if variable.name in self._seen.disturbed:
                yield RaceFound(variable.name, None, None)

    def findings(self) -> Iterator[ValueResult]:
        for value in self._values():
            finding = self._judge(value)
            # A fetched gradient is the tape's to judge. Here it only shows whether the real run had the same.
            if value.claim != GRADIENTS or finding.verdict != Verdict.AGREE:
                yield finding

    def _run_copy(self, **options: Any) -> CopyResults:
        analysis = self._analysis
        return analysis.copy.run(
            self._seen.run_inputs,
            analysis.wanted + analysis.writers,
            analysis.results,
            variables=analysis.written,
            **options,
        )

    def _values(self) -> Iterator[_Value]:
        analysis, seen = self._analysis, self._seen
        for name in analysis.results:
            if name in analysis.fetched_gradients or name not in self._gradients:
                claim = GRADIENTS if name in analysis.fetched_gradients else FORWARD
                subject = analysis.fetched_gradients.get(name, name)
                yield _Value(claim, subject, [producer(name)], [self._scope[name]], [seen.fetched[name]], _tensor(name))
        passed: Dict[str, List[Any]] = {name: [] for name in analysis.arguments if name not in self._gradients}
        for node, outputs in self._replay.trace:
            for name, value in zip(node.outputs, outputs):
                if name in passed and value is not DEAD:
                    passed[name].append(value)
        for name, values in passed.items():
            # One that shares a variable's memory may have been overwritten since.
            if values and name not in analysis.accesses.aliases:
                yield _Value(FORWARD, name, [producer(name)], values, None, _tensor(name))
        for name, after in seen.variables.items():
            writers = [node.name for node in analysis.accesses.writers[name]]
            yield _Value(UPDATES, name, writers, [self._replay.variables[name].value], [after], _variable(name))

    def _judge(self, value: _Value) -> ValueResult:
        def finding(verdict: Verdict, gap: Gap) -> ValueResult:
            return ValueResult(value.claim, value.subject, verdict, gap.error, gap.detail)

        tensors = [read(it) for it in value.eager]
        unknown = next((it.reason for it in tensors if isinstance(it, Unknown)), None)
        reason = next((self._hidden[it] for it in value.makers if it in self._hidden), unknown)
        if reason is not None:
            return ValueResult(value.claim, value.subject, Verdict.SKIPPED, detail=reason)
        eager = [to_array(it) for it in tensors if it is not DEAD and it is not None]
        real = value.real if self._redrawn.isdisjoint(value.makers) else None
        gap = self._gap(value, eager, real or value.of(self._graph))
        if gap.agrees:
            return finding(Verdict.AGREE, gap)
        as_written = self._gap(value, eager, value.of(self._graph))
        is_racy = not self._racy.isdisjoint([*value.makers, value.subject])
        if not as_written.agrees:
            upstream = self._analysis.run.ancestors(value.makers)
            culprit = next((it for it in self._differing() if it.name in upstream and it.name not in self._racy), None)
            if culprit is not None or not is_racy:
                culprit = culprit or self._analysis.nodes[value.makers[-1]]
                return finding(Verdict.DIFFER, as_written)._replace(culprit=describe(culprit), stage="output")
        if is_racy:
            return finding(Verdict.RACE, gap)
        if not self._gap(value, eager, value.of(self._optimized())).agrees:
            return finding(Verdict.ROUNDING, gap)
        reason = (
            "a second session, given the same variables, feeds and draws, agrees with eager but not with the script's"
        )
        return finding(Verdict.SKIPPED, gap._replace(detail=reason))

    def _gap(self, value: _Value, eager: Sequence[np.ndarray], expected: Sequence[np.ndarray]) -> Gap:
        if len(eager) != len(expected):
            return Gap(False, float("inf"), f"it is computed {len(eager)} times in eager, {len(expected)} in the graph")
        before = self._seen.run_inputs.variables.get(value.subject) if value.claim == UPDATES else None
        gaps = (self._closeness.updates(one, other, before) for one, other in zip(eager, expected))
        return max(gaps, key=lambda gap: (not gap.agrees, gap.error))

    def _races_in_branches_taken(self, replayed: Set[str]) -> List[Race]:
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
        """Names of ops, and of the fetched tensors that are a variable."""
        accesses = self._analysis.accesses
        readers = [race.reader.name for race in self._races if not race.is_fetch]
        readers += (node.name for variable in self._seen.disturbed for node in accesses.readers.get(variable, ()))
        racy = accesses.downstream(readers)
        unsteady = {name for name, writers in accesses.writers.items() if any(it.name in racy for it in writers)}
        unsteady.update(race.variable for race in self._races if race.is_fetch)
        return racy | {name for name in self._analysis.results if unsteady & accesses.aliases.get(name, frozenset())}


def _tensor(name: str) -> Callable[[CopyResults], List[np.ndarray]]:
    return lambda outcome: outcome.tensors.get(name, [])


def _variable(name: str) -> Callable[[CopyResults], List[np.ndarray]]:
    return lambda outcome: [outcome.variables[name]] if name in outcome.variables else []
