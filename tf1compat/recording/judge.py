"""Telling a real difference in one step from rounding errors that have added up over many."""

from typing import Any, Dict, List

import numpy as np

from tf1compat import locations
from tf1compat.recording.expectation import Limits
from tf1compat.recording.measures import distance
from tf1compat.recording.outcome import Difference, Outcome, Row
from tf1compat.recording.portable import ops
from tf1compat.recording.portable.plan import Key, Plan
from tf1compat.recording.stored_run import RecordedStep
from tf1compat.recording.trial import Attempt, Trial

# Where a step's variables are not stored, only the growth of errors can be judged. An error up to
# _GRADUAL times the one before is drift. One over _SUDDEN times, and plainly large, is a difference.
_GRADUAL = 100
_SUDDEN = 1000
_PLAINLY_LARGE = 5e-3
_ROUNDING = 1e-7
_ADVICE = "record with --variables-every 1 to tell drift from a difference"


class Judge:
    """Lets the variables run free. A step that fails is repeated from the recorded variables, which decides."""

    def __init__(self, outcome: Outcome, limits: Limits) -> None:
        self._outcome, self._limits = outcome, limits
        self._last_errors: Dict[str, float] = {}
        # By variable: the distance of the model after its last full step, and the updates made since.
        self._distances: Dict[str, float] = {}
        self._unchecked: Dict[str, int] = {}

    def run(self, trial: Trial, recorded: RecordedStep, plan: Plan) -> Any:
        """Carry the step out, enter it in the outcome, and return the script's result."""
        labels = {key: _label(key, trial) for key in trial.expected}
        if self._outcome.differences:  # Only the curves are still of interest.
            attempt = trial.run(trial.state() if recorded.in_full else {})
            errors, failing = trial.errors(attempt), []
        elif recorded.in_full:
            attempt, errors, failing = self._in_full(trial, recorded, plan, labels)
        else:
            attempt = trial.run({})
            errors = trial.errors(attempt)
            failing = self._by_growth(trial, recorded, errors, labels)
            for name, variable in trial.match.variables.items():
                self._unchecked[name] = self._unchecked.get(name, 0) + (variable in plan.written)
        self._enter(trial, recorded, attempt, errors, failing, labels)
        return attempt.result

    def _in_full(self, trial: Trial, recorded: RecordedStep, plan: Plan, labels: Dict[Key, str]) -> Any:
        outcome, theirs, ours = self._outcome, recorded.arrays["before"], trial.state()
        self._check_drift(recorded, distance(ours, theirs))
        has_drifted = any(not np.array_equal(ours.get(name), value) for name, value in theirs.items())

        def attempt_from(state: Any) -> Any:
            if state is not ours:
                trial.load(state)
            attempt = trial.run(state)
            noise = trial.noise(attempt)
            for key in sorted(key for key in noise if key[0] == "gradient"):
                outcome.notes.setdefault(f"the {labels[key]} is zero but for rounding; its updates were left out", [])
            errors = {key: error for key, error in trial.errors(attempt).items() if key not in noise}
            return attempt, errors, trial.failing(errors)

        attempt, errors, failing = attempt_from(theirs if has_drifted and not plan.is_repeatable else ours)
        drift_failed = bool(failing) and has_drifted and plan.is_repeatable
        if drift_failed:
            attempt, errors, failing = attempt_from(theirs)
        if failing:
            suspects, failing = failing, trial.not_due_to_rounding(attempt, failing)
            if len(failing) < len(suspects):
                outcome.note("values passed the tolerance, but move as much when last bits change", recorded.number)
        if drift_failed and not failing:
            outcome.drift_steps.append(recorded.number)
        remaining = distance(attempt.state, {**theirs, **recorded.arrays["after"]})
        self._distances.update(dict.fromkeys(theirs, remaining))
        self._unchecked.update(dict.fromkeys(theirs, 0))
        return attempt, errors, failing

    def _check_drift(self, recorded: RecordedStep, drift: float) -> None:
        """See that the steps since the last full one moved the variables no further apart than drift would."""
        self._outcome.drift[recorded.number] = drift
        updates = max((self._unchecked.get(name, 0) for name in recorded.arrays["before"]), default=0)
        explained = _SUDDEN * max(updates, 1) * self._level(recorded)
        if drift > max(explained, self._limits.rtol_for(np.float32)):
            self._undecided(f"the variables had moved {drift:.2g} apart by step {recorded.number}")

    def _by_growth(
        self, trial: Trial, recorded: RecordedStep, errors: Dict[Key, float], labels: Dict[Key, str]
    ) -> List[Key]:
        self._outcome.note("variables were not recorded, so only fetches were compared", recorded.number)
        sudden = []
        for key in trial.failing(errors):
            earlier = max(self._last_errors.get(labels[key], 0.0), self._level(recorded))
            if errors[key] <= _GRADUAL * earlier and np.isfinite(errors[key]):
                if recorded.number not in self._outcome.drift_steps[-1:]:
                    self._outcome.drift_steps.append(recorded.number)
            elif errors[key] >= max(_SUDDEN * earlier, _PLAINLY_LARGE):
                sudden.append(key)
                self._outcome.note("the error jumped, and may stem from the updates just before", recorded.number)
            else:
                self._undecided(f"the error of {labels[key]} rose to {errors[key]:.2g} at step {recorded.number}")
        return sudden

    def _level(self, recorded: RecordedStep) -> float:
        return max([_ROUNDING, *(self._distances.get(name, 0.0) for name, _, _ in recorded.variables)])

    def _undecided(self, what: str) -> None:
        self._outcome.obstacle = self._outcome.obstacle or f"{what}; {_ADVICE}"

    def _enter(
        self,
        trial: Trial,
        recorded: RecordedStep,
        attempt: Attempt,
        errors: Dict[Key, float],
        failing: List[Key],
        labels: Dict[Key, str],
    ) -> None:
        outcome, number = self._outcome, recorded.number
        for key, error in errors.items():
            expected, actual = trial.expected[key].value, attempt.values[key]
            if key[0] == "fetch" and expected.dtype.kind == actual.dtype.kind == "f":
                if expected.size == actual.size == 1:
                    outcome.curves.setdefault(labels[key], []).append([number, expected.item(), actual.item()])
            self._last_errors[labels[key]] = error
            if not outcome.differences and (key in failing or _says_something(key, trial, recorded)):
                outcome.rows.setdefault(labels[key], Row()).add(number, error)
        if errors:
            outcome.errors[number] = max(errors.values())
        for key in failing:
            outcome.rows[labels[key]].differs = True
            detail = trial.expected[key].describe(attempt.values[key])
            outcome.differences.append(Difference(number, current_line(), labels[key], errors[key], detail))


def current_line() -> Any:
    where = locations.caller()
    return where and str(where)


def _says_something(key: Key, trial: Trial, recorded: RecordedStep) -> bool:
    """False for a value that is empty, or was itself injected."""
    if key[0] == "argument" or not trial.expected[key].value.size:
        return False
    if key[0] != "fetch":
        return True
    tensor = trial.match.observed[key]
    injected = [trial.match.variables[name] for name in recorded.arrays["initial"]]
    return ops.variable_read(tensor) not in injected and all(tensor is not it for it in trial.match.draws.values())


def _label(key: Key, trial: Trial) -> str:
    role, name = key
    if role == "fetch":
        return f"fetch {trial.match.observed[key].name}"
    if role == "argument":
        op, _, index = name.rpartition(":")
        return f"argument {index} of {op}"
    return f"{role} of {trial.match.variables[name].name}"
