"""The claim about gradients: what a tape derives, against what the backward graph computes."""

import functools
from typing import Dict, Iterator, List, NamedTuple, Sequence, Tuple

from tf1compat import versions
from tf1compat.graph.backward import Parts
from tf1compat.graph.interpreter import RunInputs
from tf1compat.graph.nodes import OpNode, producer
from tf1compat.graph.tape import Derivation, TapePlan, Variation
from tf1compat.verify.analysis import RunAnalysis
from tf1compat.verify.closeness import Closeness, Gap, Gradient, comparable, gradient_arrays, largest
from tf1compat.verify.locating import describe, differing_gradients, differing_outputs
from tf1compat.verify.report import GRADIENTS, ValueResult, Verdict


class _Subject(NamedTuple):
    #: The forward tensor that the gradient is for.
    tensor: str
    #: The graph's tensors that hold it.
    parts: Parts
    #: Whether it is on its way into an effect, whose recorded results would hide a fault before it.
    is_upstream: bool = False


class GradientsCheck:
    def __init__(self, analysis: RunAnalysis, plan: TapePlan, run_inputs: RunInputs, closeness: Closeness) -> None:
        self._analysis, self._plan, self._givens, self._closeness = analysis, plan, run_inputs, closeness
        self.derivation = Derivation(plan, run_inputs)
        self._derived = self._gradients_of(self.derivation)
        self._targets = [name for subject in self._derived for name in subject.parts]
        self._seen = analysis.copy.run(run_inputs, (), watched=self._targets).tensors
        # Beside the largest gradient, one that is zero but for rounding has no scale of its own.
        values = (
            array for subject in self._derived for name in subject.parts[:1] for array in self._seen.get(name, ())
        )
        self._floor = max((closeness.rtol_for(it) * largest(it) / 1000 for it in values), default=0.0)
        self._noise = functools.lru_cache(maxsize=None)(self._measure_noise)
        self._differing = functools.lru_cache(maxsize=None)(self._locate)

    def findings(self) -> Iterator[ValueResult]:
        hidden = self._analysis.hidden_by_functions(self._givens, self.derivation.trace)
        for subject in self._derived:
            name = self._analysis.subject(subject.tensor)
            reason = next((hidden[producer(it)] for it in subject.parts if producer(it) in hidden), None)
            if reason is not None:
                yield ValueResult(GRADIENTS, name, Verdict.SKIPPED, detail=reason)
                continue
            gap = self._gap(subject, self._floor)
            if not gap.agrees:
                gap = self._gap(subject, self._floor + self._noise()[subject])
            if not gap.agrees:
                yield self._difference(subject, ValueResult(GRADIENTS, name, Verdict.DIFFER, gap.error, gap.detail))
            elif any(self._derived[subject]) and not subject.is_upstream:
                yield ValueResult(GRADIENTS, name, Verdict.AGREE, 0.0 if self._is_noise(gap, subject) else gap.error)

    def _is_noise(self, gap: Gap, subject: _Subject) -> bool:
        """A gradient that passed only as rounding noise has no relative error worth stating."""
        return gap.error > 10 * self._closeness.rtol_for(next(it[0] for it in self._derived[subject] if it))

    def _gradients_of(self, derivation: Derivation) -> Dict[_Subject, List[Gradient]]:
        found = {_Subject(x, parts): derivation.gradients[x] for x, parts in self._plan.results.items()}
        for name, turns in derivation.upstreams.items():
            outputs, upstream = self._analysis.nodes[name].outputs, self._plan.call.steps[name].upstream
            for index, (output, parts) in enumerate(zip(outputs, upstream)):
                if parts and self._analysis.run.computes(parts[0]):
                    found[_Subject(output, parts, is_upstream=True)] = [turn[index] for turn in turns]
        return {subject: [gradient_arrays(it) for it in gradients] for subject, gradients in found.items()}

    def _gap(self, subject: _Subject, allowance: float) -> Gap:
        derived = self._derived[subject]
        expected: Sequence[Gradient] = list(zip(*(self._seen.get(name, ()) for name in subject.parts)))
        expected = expected or [()] * len(derived)
        if subject.is_upstream and len(expected) != len(derived):
            return Gap(True)  # In a loop the graph passes back zeros where the tape passes back nothing.
        if len(expected) != len(derived):
            return Gap(False, float("inf"), f"the tape finds it {len(derived)} times, the graph {len(expected)}")
        gaps = (self._closeness.gradients(one, other, allowance) for one, other in zip(derived, expected))
        return max(gaps, key=lambda gap: (not gap.agrees, gap.error), default=Gap(True))

    def _measure_noise(self) -> Dict[_Subject, float]:
        """How far rounding alone moves each gradient, since a tape and a graph add things up in different orders.

        Cotangents that are larger by a few units in the last place round differently all the way back.
        """
        dtype = self._analysis.nodes.tensor(self._plan.seeds[0][0]).dtype.real_dtype
        unit = {2: 2.0**-10, 4: 2.0**-23, 8: 2.0**-52}[dtype.size]
        noise = dict.fromkeys(self._derived, 0.0)
        for units in (1, 3, -2):
            again = self._gradients_of(Derivation(self._plan, self._givens, Variation(scale=1 + units * unit)))
            for subject, gradients in self._derived.items():
                pairs = (comparable(*it) for it in zip(gradients, again.get(subject, ())) if any(it))
                noise[subject] = max([noise[subject], *(8 * largest(one - other) for one, other in pairs)])
        return noise

    def _difference(self, subject: _Subject, finding: ValueResult) -> ValueResult:
        run = self._analysis.run
        needed = run.ancestors(subject.parts)
        racing = (it.reader.name for it in self._analysis.races if not it.is_fetch and it.writer.name in needed)
        if self._analysis.accesses.downstream(racing).intersection(map(producer, subject.parts)):
            return finding._replace(verdict=Verdict.RACE)
        outputs, gradients = self._differing()
        on_the_way = self._plan.forward.descendants([producer(subject.tensor)])
        culprits = [
            *((it, "output") for it in outputs),
            *((it, "gradient") for it in gradients if it.name in on_the_way),
        ]
        if not culprits:
            return finding
        node, stage = culprits[0]
        if stage == "gradient" and self._plan.sites[node.name] is None and not node.callees:
            cause = f"in eager execution {node.type} has another standard gradient than in a {versions.current()} graph"
            finding = finding._replace(detail=f"{finding.detail} ({cause})")
        return finding._replace(culprit=describe(node), stage=stage)

    def _locate(self) -> Tuple[List[OpNode], List[OpNode]]:
        analysis, run_inputs, plan = self._analysis, self._givens, self._plan
        forward = [it for it in self.derivation.trace if not plan.call.built(it.node)]
        outputs = differing_outputs(analysis, run_inputs, self._targets, forward, self._closeness)
        return outputs, [] if outputs else differing_gradients(analysis, run_inputs, plan, self._closeness, self._floor)
