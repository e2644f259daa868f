"""Checking what is injected into a step: its feeds, the elements of its pipelines, and its variables' first values."""

from typing import Dict, Optional, Set

import numpy as np

from tf1compat.aliases import Operation
from tf1compat.numerics import closeness
from tf1compat.numerics.closeness import Comparison
from tf1compat.numerics.measures import distance
from tf1compat.recording.drift import Drift
from tf1compat.recording.recorder import ops
from tf1compat.recording.recorder.archive import digest, storable
from tf1compat.recording.recorder.initializers import GIVEN, RESTORED, UNKNOWN, FirstValue
from tf1compat.recording.recorder.plan import StepPlan
from tf1compat.recording.recorder.recorder import own_seeds
from tf1compat.recording.report import CompareOptions, CompareReport, Difference, OtherData, current_line
from tf1compat.recording.step_runner import State, StepRunner
from tf1compat.session import op_types

_WORDING = "it is {}, recorded {}"
# An orthogonal initializer rounds its probe this much.
_PROBE_RTOL = 1e-3
# Drift is measured on samples, so the restored variables may be this many times as far off.
_DRIFT_MARGIN = 100


class InputChecker:
    """`version` is the recording's format. The first did not control random data, and did not store initializers."""

    def __init__(self, report: CompareReport, options: CompareOptions, drift: Drift, version: int) -> None:
        self._report, self._options, self._drift, self._is_format_1 = report, options, drift, version == 1
        self._other_pipelines: Set[str] = set()

    def check_feeds(self, runner: StepRunner) -> None:
        for name, tensor in runner.match.feeds.items():
            ours, theirs = storable(runner.step.feeds[tensor.name]), runner.recorded.arrays["feed"][name]
            self.check_data(f"feed {tensor.name}", runner.recorded.number, current_line(), ours, theirs)

    def replaced_pipelines(self, runner: StepRunner) -> Set[Operation]:
        """Return the reads whose own elements are not to be used: they have differed, or threads decide their order."""
        reads = {tensor.op for tensor in runner.match.draws.values() if tensor.op.type in op_types.PIPELINE_READS}
        if reads and self._is_format_1:
            self._report.limits.add("a recording of format 1 cannot prove a shuffled input pipeline")
            return reads
        # These are checked stage by stage.
        queued = {op for op in reads if op.type.startswith("QueueDequeue") and _is_filled_by_stage(op, runner.plan)}
        return queued | {op for op in reads if op.name in self._other_pipelines}

    def check_pipelines(self, runner: StepRunner) -> bool:
        """Compare the step's own elements with the recorded ones, and return whether it has computed from the same."""
        are_same = True
        for name, tensor in runner.match.draws.items():
            if tensor.name in runner.own_elements:
                ours, theirs = runner.own_elements[tensor.name], runner.recorded.arrays["draw"][name]
                line = ops.place_of(tensor.op)
                data = self.check_data(f"input {tensor.name}", runner.recorded.number, line, ours, theirs)
                if data and self._shuffled_otherwise() and ops.is_shuffled(tensor.graph):
                    data.beyond_control = "the recorded release shuffled in another order for the same seed"
                if not self.compare(ours, theirs).agrees:
                    self._other_pipelines.add(tensor.op.name)
                    are_same = False
                if ours.shape != theirs.shape and runner.plan.seeded:  # They have drawn another amount of numbers.
                    runner.plan.uncontrolled.append(runner.plan.seeded[0].name)
        return are_same

    def check_first_values(self, runner: StepRunner, fresh: Dict[Operation, FirstValue]) -> None:
        """Compare the variables that the recorded step was the first to use, and give them the recorded values."""
        recorded, variables = runner.recorded, runner.match.variables
        theirs = recorded.arrays["initial"]
        ours, restored = runner.state(list(theirs)), []
        for name, value in theirs.items():
            first = fresh.get(variables[name], FirstValue(GIVEN))
            origins = first.origin, recorded.origins.get(name, first.origin if self._is_format_1 else GIVEN)
            if name not in ours:
                self._add_initial(runner, name, Comparison.mismatched("this run has not given it a value"))
            elif RESTORED in origins and {*origins} <= {RESTORED, GIVEN}:
                restored.append(name)
            elif origins == (GIVEN, GIVEN):
                line = ops.place_of(variables[name])
                self.check_data(_initial(variables[name]), recorded.number, line, ours[name], value, is_exact=True)
            elif not np.array_equal(ours[name], value):
                self._check_random(runner, name, first, origins[1])
        self._check_restored(runner, {name: ours[name] for name in restored})
        self._report.inputs.update(_initial(variables[name]) for name in theirs)
        if not self._is_format_1 and recorded.own_seeds != own_seeds(runner.plan, fresh.values()):
            self._report.limits.add("the program's own seeds give other random numbers here")
        runner.load(theirs)
        self._drift.reset(variables[name] for name in theirs)

    def check_data(
        self, label: str, step: int, line: Optional[str], ours: np.ndarray, theirs: np.ndarray, is_exact: bool = False
    ) -> Optional[OtherData]:
        """Compare what the program has made by itself, which may not be repeatable. Return the finding, if any."""
        if self.leaves_out(label):
            return None
        self._report.inputs.add(label)
        comparison = self.compare(ours, theirs, is_exact)
        if comparison.agrees:
            return None
        first = Difference(step, line, label, comparison.error, comparison.describe(_WORDING))
        data = self._report.other_data.setdefault(label, OtherData(first))
        data.add(step, digest(ours), [ours], [theirs])
        return data

    def compare(self, ours: np.ndarray, theirs: np.ndarray, is_exact: bool = False) -> Comparison:
        """Compare two inputs. Even an exact one may have been computed, so its last bits are free."""
        if ours.dtype == theirs.dtype and np.array_equal(ours, theirs):
            return Comparison(True)
        rtol = closeness.rtol_for(theirs, self._options.rtol or (0.0 if is_exact else None))
        noise = closeness.cancellation_noise(theirs, closeness.typical_magnitude(theirs)) + closeness.storage_noise(
            theirs
        )
        return closeness.compare(ours, theirs, rtol, noise=noise + self._options.atol)

    def cannot_check(self, label: str, reason: str) -> None:
        if not self.leaves_out(label):
            self._report.unchecked.setdefault(label, reason)

    def _check_random(self, runner: StepRunner, name: str, first: FirstValue, origin: str) -> None:
        probe = runner.recorded.arrays["probe"].get(name)
        if self._is_format_1:
            self._report.limits.add("a recording of format 1 cannot prove random initializers")
        elif UNKNOWN in (first.origin, origin):
            self.cannot_check(_initial(runner.match.variables[name]), "its initializer is random, and cannot be probed")
        elif first.origin != origin or first.probe is None or probe is None:
            self._add_initial(
                runner, name, Comparison.mismatched(f"it is {_told(first.origin)}, and was {_told(origin)}")
            )
        else:
            comparison = closeness.compare(first.probe, probe, max(_PROBE_RTOL, self._options.rtol or 0))
            wording = "its initializer gives {} for the random numbers for which the recorded one gave {}"
            self._add_initial(
                runner, name, comparison, wording.format(str(comparison.actual), str(comparison.expected))
            )

    def _check_restored(self, runner: StepRunner, ours: State) -> None:
        theirs = {name: runner.recorded.arrays["initial"][name] for name in ours}
        if not 0 < distance(ours, theirs) <= _DRIFT_MARGIN * self._drift.largest:
            for name in ours:
                self._add_initial(runner, name, self.compare(ours[name], theirs[name], is_exact=True))

    def _add_initial(self, runner: StepRunner, name: str, comparison: Comparison, detail: str = "") -> None:
        variable = runner.match.variables[name]
        if not comparison.agrees and not self.leaves_out(_initial(variable)):
            detail = comparison.mismatch or detail or comparison.describe(_WORDING)
            where = runner.recorded.number, ops.place_of(variable)
            self._report.add_difference(Difference(*where, _initial(variable), comparison.error, detail))

    def leaves_out(self, label: str) -> bool:
        """Return whether the user has left this value out, and enter it in the report if so."""
        if self._options.ignores(label):
            self._report.ignored.add(label)
        return label in self._report.ignored

    def _shuffled_otherwise(self) -> bool:
        return not self._report.recording["tensorflow"].startswith(("1.15.", "2."))


def _is_filled_by_stage(dequeue: Operation, plan: StepPlan) -> bool:
    return all(enqueue.inputs[0].op is not dequeue.inputs[0].op for enqueue in plan.enqueues)


def _initial(variable: Operation) -> str:
    return f"initial value of {variable.name}"


def _told(origin: str) -> str:
    return {GIVEN: "a constant", RESTORED: "restored"}.get(origin, f"made from {origin}")
