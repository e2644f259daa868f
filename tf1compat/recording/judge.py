"""Telling a real difference in one step from rounding errors that have added up over many."""

from typing import Any, Dict, List, NamedTuple, Optional

import numpy as np

from tf1compat import locations
from tf1compat.recording.expectation import Limits
from tf1compat.recording.measures import distance, unequal
from tf1compat.recording.outcome import Difference, Outcome, Row
from tf1compat.recording.portable.plan import Key, Plan
from tf1compat.recording.trial import Attempt, State, Trial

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
    attempt: Attempt
    errors: Dict[Key, float]
    failing: List[Key]


class Judge:
    """Lets the variables run free. A step that fails is repeated from the recorded variables, which decides."""

    def __init__(self, outcome: Outcome, limits: Limits) -> None:
        self._outcome, self._limits = outcome, limits
        self._last_errors: Dict[str, float] = {}
        # By variable: the distance of the model after its last full step, and the updates made since.
        self._distances: Dict[str, float] = {}
        self._unchecked: Dict[str, int] = {}
        # By kind of step: the differences of the latest steps, while they may be ties.
        self._doubts: Dict[Plan, List[List[Difference]]] = {}

    def run(self, trial: Trial) -> Any:
        """Carry the step out, enter it in the outcome, and return the script's result."""
        if self._outcome.differences:  # Only the curves are still of interest.
            result = _attempt(trial, trial.state() if trial.recorded.in_full else {})
        else:
            result = self._by_repeating(trial) if trial.recorded.in_full else self._by_growth(trial)
            self._enter_values(trial, result)
        self._enter_curves(trial, result)
        return result.attempt.result

    def _by_repeating(self, trial: Trial) -> _Result:
        recorded, plan = trial.recorded, trial.plan
        theirs, ours = recorded.arrays["before"], trial.state()
        self._check_drift(trial, distance(ours, theirs))
        has_drifted = bool(unequal(ours, theirs))

        # What cannot be repeated has one attempt, and makes it from the recorded variables.
        free = _attempt(trial, ours) if plan.is_repeatable or not has_drifted else None
        if free is None or (free.failing and has_drifted):
            trial.load(theirs)
            result = _attempt(trial, theirs)
        else:
            result = free
        if result.failing and not plan.seeded:  # Those would draw other numbers, now and in all later steps.
            remaining = trial.not_due_to_rounding(result.attempt, result.failing)
            if remaining != result.failing:
                self._outcome.note("errors over the tolerance were no larger than rounding causes", recorded.number)
            result = result._replace(failing=remaining)
        if free is not None and free.attempt is not result.attempt and not result.failing:
            self._outcome.drift_steps.append(recorded.number)

        after = distance(result.attempt.state, {**theirs, **recorded.arrays["after"]})
        self._distances.update(dict.fromkeys(theirs, after))
        self._unchecked.update(dict.fromkeys(theirs, 0))
        return result

    def _check_drift(self, trial: Trial, drift: float) -> None:
        """See that the steps since the last full one moved the variables no further apart than drift would."""
        self._outcome.drift[trial.recorded.number] = drift
        updates = max((self._unchecked.get(name, 0) for name in trial.match.variables), default=0)
        if updates and drift > max(_SUDDEN * updates * self._level(trial), self._limits.rtol_for(np.float32)):
            self._outcome.obstruct(f"the variables were {drift:.2g} apart by step {trial.recorded.number}; {_ADVICE}")

    def _by_growth(self, trial: Trial) -> _Result:
        outcome, number, result = self._outcome, trial.recorded.number, _attempt(trial, {})
        outcome.note("variables were not recorded, so only fetches were compared", number)
        sudden = []
        for key in result.failing:
            error, earlier = result.errors[key], max(self._last_errors.get(trial.label(key), 0.0), self._level(trial))
            if error <= _GRADUAL * earlier:
                outcome.drift_steps += [] if number in outcome.drift_steps[-1:] else [number]
            elif error >= max(_SUDDEN * earlier, _PLAINLY_LARGE):
                sudden.append(key)
                outcome.note("the error jumped, which the updates just before may have caused", number)
            else:
                outcome.obstruct(f"the error of {trial.label(key)} rose to {error:.2g} at step {number}; {_ADVICE}")
        for name, variable in trial.match.variables.items():
            self._unchecked[name] = self._unchecked.get(name, 0) + (variable in trial.plan.written)
        return result._replace(failing=sudden)

    def _level(self, trial: Trial) -> float:
        return max([_ROUNDING, *(self._distances.get(name, 0.0) for name in trial.match.variables)])

    def _enter_values(self, trial: Trial, result: _Result) -> None:
        outcome, number = self._outcome, trial.recorded.number
        for key in sorted(trial.vanishing):
            outcome.note(f"the {trial.label(key)} is zero but for rounding, so it and its updates were left out")
        for key, error in result.errors.items():
            self._last_errors[trial.label(key)] = error
            if key in result.failing or trial.says_something(key):
                outcome.rows.setdefault(trial.label(key), Row()).add(number, error)

        details = {key: trial.expected[key].describe(result.attempt.values[key]) for key in result.failing}
        found = [Difference(number, current_line(), trial.label(it), result.errors[it], details[it]) for it in details]
        if found and _may_be_a_tie(trial, result):
            doubts = self._doubts.setdefault(trial.plan, [])
            doubts.append(found)
            outcome.obstruct(
                f"the {found[0].value} is off by {found[0].error:.2g} at step {number}, as when a ReLU or a maximum "
                "rounds the other way; draws inside cond or while_loop keep the step from being repeated to find out"
            )
            found = doubts[0] if len(doubts) == _TIE_STEPS else []
        elif trial.recorded.in_full:
            self._doubts.pop(trial.plan, None)
        outcome.differences = found

    def _enter_curves(self, trial: Trial, result: _Result) -> None:
        number = trial.recorded.number
        errors = [error for key, error in result.errors.items() if error or trial.says_something(key)]
        if errors:
            self._outcome.errors[number] = max(errors)
        for key in result.errors:
            both = trial.expected[key].value, result.attempt.values[key]
            if key[0] == "fetch" and all(it.size == 1 and it.dtype.kind == "f" for it in both):
                self._outcome.curves.setdefault(trial.label(key), []).append([number, *(it.item() for it in both)])


def current_line() -> Optional[str]:
    where = locations.caller()
    return None if where is None else str(where)


def _attempt(trial: Trial, before: State) -> _Result:
    attempt = trial.run(before)
    errors = trial.errors(attempt)
    return _Result(attempt, errors, trial.failing(errors))


def _may_be_a_tie(trial: Trial, result: _Result) -> bool:
    """Whether a step that could not be probed has right values and slightly wrong gradients, unlike the first."""
    gradients = [result.errors[key] for key in result.failing if key[0] == "gradient"]
    only_backward = bool(gradients) and all(role in ("gradient", "update") for role, _ in result.failing)
    return bool(trial.plan.seeded) and trial.plan.count > 1 and only_backward and max(gradients) < _TIE_SIZE
