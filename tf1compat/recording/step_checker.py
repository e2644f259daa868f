"""Telling a real difference in one step from drift, the rounding errors that have added up over many."""

from typing import Dict, List, NamedTuple, Optional

from tf1compat import locations
from tf1compat.aliases import Nested
from tf1compat.numerics.measures import distance, unequal
from tf1compat.recording.recorder.plan import Key, StepPlan
from tf1compat.recording.report import CompareReport, Difference, ValueErrors
from tf1compat.recording.step_runner import State, StepResult, StepRunner
from tf1compat.recording.stored_run import Tolerance

# Where a step's variables are not stored, only the growth of its errors can be checked. An error of up to _GRADUAL
# times the one before is drift. One of over _SUDDEN times, if it is plainly large, is a difference.
_GRADUAL = 100
_SUDDEN = 1000
_PLAINLY_LARGE = 5e-3
# No drift is assumed to be smaller than this.
_LEAST_DRIFT = 1e-7
_ADVICE = "record with --variables-every 1 to tell drift from a difference"
# A ReLU that rounds to the other side of zero moves gradients by less than this, and not in so many steps running.
_TIE_SIZE = 0.2
_TIE_STEPS = 3


class _Checked(NamedTuple):
    """One execution of a step, with the error of each value and those that exceed the tolerance."""

    result: StepResult
    errors: Dict[Key, float]
    failing: List[Key]


class StepChecker:
    """Checks each step while the variables run free. A step that fails is repeated from the recorded variables."""

    def __init__(self, report: CompareReport, tolerance: Tolerance) -> None:
        self._report = report
        self._harmless_drift = 1e-4 if tolerance.rtol is None else tolerance.rtol
        self._last_errors: Dict[str, float] = {}
        # By variable: the model's drift after the last step that stored it, and the number of updates since.
        self._drift: Dict[str, float] = {}
        self._unchecked_updates: Dict[str, int] = {}
        # By signature: the differences of the latest steps, while they may still be ties.
        self._possible_ties: Dict[StepPlan, List[List[Difference]]] = {}

    def run(self, runner: StepRunner) -> Nested:
        """Carry the step out, enter it in the report, and return what the script is to get."""
        if self._report.differences:  # Only the curves are still of interest.
            checked = _run_and_check(runner, runner.state() if runner.recorded.in_full else {})
        else:
            checked = self._check_with_variables(runner) if runner.recorded.in_full else self._check_growth(runner)
            self._report_errors(runner, checked)
            self._report_differences(runner, checked)
        self._report_curves(runner, checked)
        return checked.result.returned

    def _check_with_variables(self, runner: StepRunner) -> _Checked:
        """Check a step whose variables are stored, so that drift can be ruled out by starting from them."""
        recorded, plan = runner.recorded, runner.plan
        theirs, ours = recorded.arrays["before"], runner.state()
        self._check_drift(runner, distance(ours, theirs))
        has_drifted = bool(unequal(ours, theirs))

        # A step that cannot be repeated is run once, from the recorded variables.
        free = _run_and_check(runner, ours) if plan.is_repeatable or not has_drifted else None
        if free is None or (free.failing and has_drifted):
            runner.load(theirs)
            checked = _run_and_check(runner, theirs)
        else:
            checked = free
        was_repeated = free is not None and checked is not free
        # Repeating seeded random ops would change their numbers, now and in all later steps.
        if checked.failing and not plan.seeded:
            remaining = runner.beyond_noise(checked.result, checked.failing)
            if remaining != checked.failing:
                self._report.note("errors over the tolerance were no larger than rounding causes", recorded.number)
            checked = checked._replace(failing=remaining)
        if was_repeated and not checked.failing:
            self._report.drift_steps.append(recorded.number)

        drift = distance(checked.result.state, {**theirs, **recorded.arrays["after"]})
        self._drift.update(dict.fromkeys(theirs, drift))
        self._unchecked_updates.update(dict.fromkeys(theirs, 0))
        return checked

    def _check_drift(self, runner: StepRunner, drift: float) -> None:
        """Check that the steps since the variables were last stored moved them no further apart than drift would."""
        self._report.drift[runner.recorded.number] = drift
        updates = max((self._unchecked_updates.get(name, 0) for name in runner.match.variables), default=0)
        if updates and drift > max(_SUDDEN * updates * self._last_drift(runner), self._harmless_drift):
            self._report.obstruct(f"the variables were {drift:.2g} apart by step {runner.recorded.number}; {_ADVICE}")

    def _check_growth(self, runner: StepRunner) -> _Checked:
        """Check a step whose variables are not stored, by how fast the errors of its fetches have grown."""
        report, number, checked = self._report, runner.recorded.number, _run_and_check(runner, {})
        report.note("variables were not recorded, so only fetches were compared", number)
        sudden = []
        for key in checked.failing:
            label, error = runner.label(key), checked.errors[key]
            earlier = max(self._last_errors.get(label, 0.0), self._last_drift(runner))
            if error <= _GRADUAL * earlier:
                if number not in report.drift_steps[-1:]:
                    report.drift_steps.append(number)
            elif error >= max(_SUDDEN * earlier, _PLAINLY_LARGE):
                sudden.append(key)
                report.note("the error jumped, which the updates just before may have caused", number)
            else:
                report.obstruct(f"the error of {label} rose to {error:.2g} at step {number}; {_ADVICE}")
        for name, variable in runner.match.variables.items():
            if variable in runner.plan.written:
                self._unchecked_updates[name] = self._unchecked_updates.get(name, 0) + 1
        return checked._replace(failing=sudden)

    def _last_drift(self, runner: StepRunner) -> float:
        return max([_LEAST_DRIFT, *(self._drift.get(name, 0.0) for name in runner.match.variables)])

    def _report_errors(self, runner: StepRunner, checked: _Checked) -> None:
        for key in sorted(runner.vanishing):
            self._report.note(f"the {runner.label(key)} is zero but for rounding, so it and its updates were left out")
        for key, error in checked.errors.items():
            self._last_errors[runner.label(key)] = error
            if key in checked.failing or runner.is_evidence(key):
                self._report.rows.setdefault(runner.label(key), ValueErrors()).add(runner.recorded.number, error)

    def _report_differences(self, runner: StepRunner, checked: _Checked) -> None:
        number, found = runner.recorded.number, []
        for key in checked.failing:
            detail = runner.expected[key].compare(checked.result.values[key]).describe("it is {}, recorded {}")
            found.append(Difference(number, current_line(), runner.label(key), checked.errors[key], detail))
        if found and _may_be_a_tie(runner, checked):
            ties = self._possible_ties.setdefault(runner.plan, [])
            ties.append(found)
            self._report.obstruct(
                f"the {found[0].value} is off by {found[0].error:.2g} at step {number}, as when a ReLU or a maximum "
                "rounds the other way; the step cannot be repeated to find out, as it has random ops inside cond or "
                "while_loop"
            )
            found = ties[0] if len(ties) == _TIE_STEPS else []
        elif runner.recorded.in_full:
            self._possible_ties.pop(runner.plan, None)
        self._report.differences = found

    def _report_curves(self, runner: StepRunner, checked: _Checked) -> None:
        number = runner.recorded.number
        errors = [error for key, error in checked.errors.items() if error or runner.is_evidence(key)]
        if errors:
            self._report.errors[number] = max(errors)
        for key in checked.errors:
            theirs, ours = runner.expected[key].value, checked.result.values[key]
            if key[0] == "fetch" and all(value.size == 1 and value.dtype.kind == "f" for value in (theirs, ours)):
                self._report.curves.setdefault(runner.label(key), []).append([number, theirs.item(), ours.item()])


def current_line() -> Optional[str]:
    """Return the script's file and line that made the current call."""
    location = locations.caller()
    return None if location is None else str(location)


def _run_and_check(runner: StepRunner, before: State) -> _Checked:
    result = runner.run(before)
    errors = runner.errors(result)
    return _Checked(result, errors, [key for key, error in errors.items() if error > runner.expected[key].rtol])


def _may_be_a_tie(runner: StepRunner, checked: _Checked) -> bool:
    """Return whether a later step, whose noise cannot be measured, has right values and slightly wrong gradients."""
    gradients = [checked.errors[key] for key in checked.failing if key[0] == "gradient"]
    only_backward = bool(gradients) and all(role in ("gradient", "update") for role, _ in checked.failing)
    return bool(runner.plan.seeded) and runner.plan.count > 1 and only_backward and max(gradients) < _TIE_SIZE
