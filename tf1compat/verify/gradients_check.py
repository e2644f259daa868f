"""Checking gradients: what a tape derives, against what the backward graph computes."""

import collections
import functools
from typing import Dict, Iterator, List, NamedTuple, Optional, Tuple

from tf1compat import versions
from tf1compat.graph.backward import Parts
from tf1compat.graph.interpreter import RunInputs
from tf1compat.graph.nodes import OpNode, producer
from tf1compat.graph.tape import Derivation, TapePlan
from tf1compat.numerics.closeness import Comparison, largest_magnitude, rtol_for
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.comparing import (
    Gradient,
    compare_gradients,
    dense_pair,
    describe,
    differing_outputs,
    gradient_arrays,
    result_of,
    worst,
)
from tf1compat.verify.report import GRADIENTS, ValueResult, Verdict

# One sample of rounding noise may well be this much smaller than the next.
_MARGIN = 8


class _Subject(NamedTuple):
    """One gradient to compare."""

    #: The forward tensor that the gradient is for.
    tensor: str
    #: The graph's tensors that hold it.
    parts: Parts
    #: Whether it is on its way into an op with side effects, whose recorded results would hide a fault before it.
    is_upstream: bool = False


class GradientsCheck:
    """Derives the gradients of one call of `tf.gradients` with a tape, and compares them with the graph's."""

    def __init__(self, analysis: RunAnalysis, plan: TapePlan, run_inputs: RunInputs, rtol: Optional[float]) -> None:
        self._analysis, self._plan, self._run_inputs, self._rtol = analysis, plan, run_inputs, rtol
        self.derivation = Derivation(plan, run_inputs)
        self._derived = self._gradients_of(self.derivation)
        self._targets = [name for subject in self._derived for name in subject.parts]
        self._in_graph = analysis.copy.run(run_inputs, (), watched=self._targets).tensors
        # Until noise is measured, it is taken to be the last bit of the largest gradient.
        value_tensors = [subject.parts[0] for subject in self._derived if subject.parts]
        arrays = (array for name in value_tensors for array in self._in_graph.get(name, ()))
        self._least_noise = max(
            (rtol_for(array, rtol) / 1000 * largest_magnitude(array) for array in arrays), default=0
        )
        self._noise = functools.lru_cache(maxsize=None)(self._measure_noise)
        self._differing_ops = functools.lru_cache(maxsize=None)(self._find_differing_ops)

    def results(self) -> Iterator[ValueResult]:
        """Yield the verdict on each gradient."""
        hidden = self._analysis.hidden_by_functions(self._run_inputs, self.derivation.trace)
        for subject in self._derived:
            name = self._analysis.subject(subject.tensor)
            reason = next((hidden[op] for op in map(producer, subject.parts) if op in hidden), None)
            if reason is not None:
                yield ValueResult(GRADIENTS, name, Verdict.SKIPPED, detail=reason)
                continue
            comparison = self._compare(subject, self._least_noise)
            if not comparison.agrees:
                comparison = self._compare(subject, self._least_noise + self._noise()[subject])
            if not comparison.agrees:
                yield self._with_cause(subject, result_of(GRADIENTS, name, Verdict.DIFFER, comparison))
            elif any(self._derived[subject]) and not subject.is_upstream:
                yield result_of(GRADIENTS, name, Verdict.AGREE, comparison)

    def _gradients_of(self, derivation: Derivation) -> Dict[_Subject, List[Gradient]]:
        """Return each gradient that the tape found, once for each iteration if it is in a loop."""
        found = {_Subject(x, parts): derivation.gradients[x] for x, parts in self._plan.results.items()}
        for name, iterations in derivation.upstreams.items():
            outputs, upstream = self._analysis.nodes[name].outputs, self._plan.call.steps[name].upstream
            for index, (output, parts) in enumerate(zip(outputs, upstream)):
                if parts and self._analysis.run.computes(parts[0]):
                    found[_Subject(output, parts, is_upstream=True)] = [iteration[index] for iteration in iterations]
        return {subject: list(map(gradient_arrays, gradients)) for subject, gradients in found.items()}

    def _compare(self, subject: _Subject, noise: float) -> Comparison:
        derived = self._derived[subject]
        expected = list(zip(*(self._in_graph.get(name, ()) for name in subject.parts))) or [() for _ in derived]
        if subject.is_upstream and len(expected) != len(derived):
            return Comparison(True)  # In a loop the graph passes back zeros where the tape passes back nothing.
        if len(expected) != len(derived):
            return Comparison.mismatched(f"the tape finds it {len(derived)} times, the graph {len(expected)}")
        return worst(compare_gradients(eager, graph, self._rtol, noise) for eager, graph in zip(derived, expected))

    def _measure_noise(self) -> Dict[_Subject, float]:
        """Measure how far rounding alone moves each gradient, since a tape and a graph add up in different orders.

        Cotangents that are larger by a few units in the last place round differently all the way back.
        """
        dtype = self._analysis.nodes.tensor(self._plan.seeds[0][0]).dtype.real_dtype
        last_place = {2: 2.0**-10, 4: 2.0**-23, 8: 2.0**-52}[dtype.size]
        noise = dict.fromkeys(self._derived, 0.0)
        for units in (1, 3, -2):
            scaled = Derivation(self._plan, self._run_inputs, scale=1 + units * last_place)
            again = self._gradients_of(scaled)
            for subject, gradients in self._derived.items():
                for first, second in zip(gradients, again.get(subject, ())):
                    if first or second:
                        one, other = dense_pair(first, second)
                        noise[subject] = max(noise[subject], _MARGIN * largest_magnitude(one - other))
        return noise

    def _with_cause(self, subject: _Subject, difference: ValueResult) -> ValueResult:
        """Return the difference marked as a race, or with the first op that differs."""
        analysis = self._analysis
        needed = analysis.run.ancestors(subject.parts)
        racing = (race.reader.name for race in analysis.races if not race.is_fetch and race.writer.name in needed)
        if analysis.accesses.downstream(racing).intersection(map(producer, subject.parts)):
            return difference._replace(verdict=Verdict.RACE)
        in_output, in_gradient = self._differing_ops()
        if in_output:
            return difference._replace(first_op=describe(in_output[0]), differs_in="output")
        on_the_way = self._plan.forward.descendants([producer(subject.tensor)])
        node = next((node for node in in_gradient if node.name in on_the_way), None)
        if node is None:
            return difference
        if self._plan.sites[node.name] is None and not node.callees:
            cause = f"in eager execution {node.type} has another standard gradient than in a {versions.current()} graph"
            difference = difference._replace(detail=f"{difference.detail} ({cause})")
        return difference._replace(first_op=describe(node), differs_in="gradient")

    def _find_differing_ops(self) -> Tuple[List[OpNode], List[OpNode]]:
        """Return the ops whose outputs differ or, if there are none, those whose gradients do."""
        forward = [execution for execution in self.derivation.trace if not self._plan.call.built(execution.node)]
        in_output = differing_outputs(self._analysis, self._run_inputs, self._targets, forward, self._rtol)
        return (in_output, []) if in_output else ([], self._differing_gradients())

    def _differing_gradients(self) -> List[OpNode]:
        """Return the ops that pass back another gradient under the tape than in the graph, last op first."""
        steps = self._plan.call.steps
        flow = Derivation(self._plan, self._run_inputs, probing=True).flow
        names = {name for node, index, _ in flow for name in steps[node.name].results[index]}
        in_graph = self._analysis.copy.run(self._run_inputs, (), watched=names).tensors
        iterations: Dict[Tuple[OpNode, int], int] = collections.Counter()
        differing: Dict[OpNode, None] = {}
        for node, index, gradient in flow:
            parts, iteration = steps[node.name].results[index], iterations[node, index]
            iterations[node, index] += 1
            if all(iteration < len(in_graph.get(name, ())) for name in parts):
                expected = [in_graph[name][iteration] for name in parts]
                if not compare_gradients(gradient_arrays(gradient), expected, self._rtol, self._least_noise).agrees:
                    differing[node] = None
        return list(differing)
