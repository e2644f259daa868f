"""Telling a real difference in one step from rounding errors that have added up over many."""

from typing import Any, Dict, List, NamedTuple, Optional

import numpy as np

from tf1compat import locations
from tf1compat.numerics.measures import distance, unequal
from tf1compat.recording.expectation import Limits
from tf1compat.recording.recorder.plan import Key, StepPlan
from tf1compat.recording.report import CompareReport, Difference, Row
from tf1compat.recording.step_runner import State, StepResult, StepRunner

# Where a step's variables are not stored, only the growth of errors can be judged. An error up to
# _GRADUAL times the one before is drift. One over _SUDDEN times, and plainly large, is a difference.
_GRADUAL = 100
_SUDDEN = 1000
_PLAINLY_LARGE = 5e-3
_ROUNDING = 1e-7
_ADVICE = "record with --variables-every 1 to tell drift from a difference"
# A ReLU that rounds to the other side of zero moves gradients by less than this, and not in so many steps running.
_TIE_SIZE = 0.2
_TIE_STEPS = 3


class _Result(NamedTuple):
    attempt: StepResult
    errors: Dict[Key, float]
    failing: List[Key]


class StepChecker:
    """Lets the variables run free. A step that fails is repeated from the recorded variables, which decides."""

    def __init__(self, report: CompareReport, limits: Limits) -> None:
        self._report, self._limits = report, limits
        self._last_errors: Dict[str, float] = {}
        # By variable: the distance of the model after its last full step, and the updates made since.
        self._distances: Dict[str, float] = {}
        self._unchecked: Dict[str, int] = {}
        # By kind of step: the differences of the latest steps, while they may be ties.
        self._doubts: Dict[StepPlan, List[List[Difference]]] = {}

    def run(self, runner: StepRunner) -> Any:
        """Carry the step out, enter it in the report, and return the script's result."""
        if self._report.differences:  # Only the curves are still of interest.
            result = _attempt(runner, runner.state() if runner.recorded.in_full else {})
        else:
            result = self._by_repeating(runner) if runner.recorded.in_full else self._by_growth(runner)
            self._enter_values(runner, result)
        self._enter_curves(runner, result)
        return result.attempt.result

    def _by_repeating(self, runner: StepRunner) -> _Result:
        recorded, plan = runner.recorded, runner.plan
        theirs, ours = recorded.arrays["before"], runner.state()
        self._check_drift(runner, distance(ours, theirs))
        has_drifted = bool(unequal(ours, theirs))

        # What cannot be repeated has one attempt, and makes it from the recorded variables.
        free = _attempt(runner, ours) if plan.is_repeatable or not has_drifted else None
        if free is None or (free.failing and has_drifted):
            runner.load(theirs)
            result = _attempt(runner, theirs)
        else:
            result = free
        if result.failing and not plan.seeded:  # Those would draw other numbers, now and in all later steps.
            remaining = runner.not_due_to_rounding(result.attempt, result.failing)
            if remaining != result.failing:
                self._report.note("errors over the tolerance were no larger than rounding causes", recorded.number)
            result = result._replace(failing=remaining)
        if free is not None and free.attempt is not result.attempt and not result.failing:
            self._report.drift_steps.append(recorded.number)

        after = distance(result.attempt.state, {**theirs, **recorded.arrays["after"]})
        self._distances.update(dict.fromkeys(theirs, after))
        self._unchecked.update(dict.fromkeys(theirs, 0))
        return result

    def _check_drift(self, runner: StepRunner, drift: float) -> None:
        """See that the steps since the last full one moved the variables no further apart than drift would."""
        self._report.drift[runner.recorded.number] = drift
        updates = max((self._unchecked.get(name, 0) for name in runner.match.variables), default=0)
        if updates and drift > max(_SUDDEN * updates * self._level(runner), self._limits.rtol_for(np.float32)):
            self._report.obstruct(f"the variables were {drift:.2g} apart by step {runner.recorded.number}; {_ADVICE}")

    def _by_growth(self, runner: StepRunner) -> _Result:
        report, number, result = self._report, runner.recorded.number, _attempt(runner, {})
        report.note("variables were not recorded, so only fetches were compared", number)
        sudden = []
        for key in result.failing:
            error, earlier = result.errors[key], max(self._last_errors.get(runner.label(key), 0.0), self._level(runner))
            if error <= _GRADUAL * earlier:
                report.drift_steps += [] if number in report.drift_steps[-1:] else [number]
            elif error >= max(_SUDDEN * earlier, _PLAINLY_LARGE):
                sudden.append(key)
                report.note("the error jumped, which the updates just before may have caused", number)
            else:
                report.obstruct(f"the error of {runner.label(key)} rose to {error:.2g} at step {number}; {_ADVICE}")
        for name, variable in runner.match.variables.items():
            self._unchecked[name] = self._unchecked.get(name, 0) + (variable in runner.plan.written)
        return result._replace(failing=sudden)

    def _level(self, runner: StepRunner) -> float:
        return max([_ROUNDING, *(self._distances.get(name, 0.0) for name in runner.match.variables)])

    def _enter_values(self, runner: StepRunner, result: _Result) -> None:
        report, number = self._report, runner.recorded.number
        for key in sorted(runner.vanishing):
            report.note(f"the {runner.label(key)} is zero but for rounding, so it and its updates were left out")
        for key, error in result.errors.items():
            self._last_errors[runner.label(key)] = error
            if key in result.failing or runner.says_something(key):
                report.rows.setdefault(runner.label(key), Row()).add(number, error)

        details = {key: runner.expected[key].describe(result.attempt.values[key]) for key in result.failing}
        found = [Difference(number, current_line(), runner.label(it), result.errors[it], details[it]) for it in details]
        if found and _may_be_a_tie(runner, result):
            doubts = self._doubts.setdefault(runner.plan, [])
            doubts.append(found)
            report.obstruct(
                f"the {found[0].value} is off by {found[0].error:.2g} at step {number}, as when a ReLU or a maximum "
                "rounds the other way; draws inside cond or while_loop keep the step from being repeated to find out"
            )
            found = doubts[0] if len(doubts) == _TIE_STEPS else []
        elif runner.recorded.in_full:
            self._doubts.pop(runner.plan, None)
        report.differences = found

    def _enter_curves(self, runner: StepRunner, result: _Result) -> None:
        number = runner.recorded.number
        errors = [error for key, error in result.errors.items() if error or runner.says_something(key)]
        if errors:
            self._report.errors[number] = max(errors)
        for key in result.errors:
            both = runner.expected[key].value, result.attempt.values[key]
            if key[0] == "fetch" and all(it.size == 1 and it.dtype.kind == "f" for it in both):
                self._report.curves.setdefault(runner.label(key), []).append([number, *(it.item() for it in both)])


def current_line() -> Optional[str]:
    where = locations.caller()
    return None if where is None else str(where)


def _attempt(runner: StepRunner, before: State) -> _Result:
    attempt = runner.run(before)
    errors = runner.errors(attempt)
    return _Result(attempt, errors, runner.failing(errors))


def _may_be_a_tie(runner: StepRunner, result: _Result) -> bool:
    """Whether a step that could not be probed has right values and slightly wrong gradients, unlike the first."""
    gradients = [result.errors[key] for key in result.failing if key[0] == "gradient"]
    only_backward = bool(gradients) and all(role in ("gradient", "update") for role, _ in result.failing)
    return bool(runner.plan.seeded) and runner.plan.count > 1 and only_backward and max(gradients) < _TIE_SIZE
