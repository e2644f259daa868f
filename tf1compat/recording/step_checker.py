"""Deciding which values of a step differ, and which are only moved by rounding, by drift or by a race."""

import weakref
from typing import Dict, List, MutableMapping, Set

import numpy as np

from tf1compat.aliases import Nested
from tf1compat.recording.drift import Drift
from tf1compat.recording.input_checker import InputChecker
from tf1compat.recording.noise import Explanations, NoiseMeter, generator_states
from tf1compat.recording.races import Races, races_of
from tf1compat.recording.recorder.plan import Key, StepPlan
from tf1compat.recording.report import CompareOptions, CompareReport, Difference, ValueErrors, current_line
from tf1compat.recording.step_errors import StepErrors
from tf1compat.recording.step_runner import StepResult, StepRunner
from tf1compat.wording import abridged

# A step that starts from drifted variables can have errors of up to so many times their drift, or their last error.
_GROWTH = 1000
# A value that has differed in so many steps is not worth measuring again.
_PLAINLY_DIFFERENT = 3


class StepChecker:
    """A step that is stored in full starts from the recorded variables, and leaves them. Elsewhere they run free."""

    def __init__(self, report: CompareReport, options: CompareOptions, drift: Drift, inputs: InputChecker) -> None:
        self._report, self._options, self._drift, self._inputs = report, options, drift, inputs
        self._last_errors: Dict[str, float] = {}
        # The updates that were made from a gradient of nothing but noise, which only a step stored in full shows.
        self._only_noise: Set[str] = set()
        self._races: MutableMapping[StepPlan, Races] = weakref.WeakKeyDictionary()

    def run(self, runner: StepRunner) -> Nested:
        """Carry the step out, enter it in the report, and return what it gave."""
        recorded, variables = runner.recorded, runner.match.variables
        if recorded.in_full:
            before = recorded.arrays["before"]
            runner.load(before)
            self._drift.reset(variables.values())
        else:
            before = runner.state(list(variables))
        generators = generator_states()
        returned, result = runner.run(before, self._inputs.replaced_pipelines(runner))
        if self._inputs.check_pipelines(runner):
            errors = StepErrors(runner, result, self._options)
            self._report_values(runner, result, errors, self._differing(runner, result, errors, generators))
        else:
            self._report.limits.add(f"step {recorded.number} had other input, and was not compared")
        self._report_extra_updates(runner)
        if recorded.in_full:
            after = {**before, **recorded.arrays["after"]}
            runner.load({name: after[name] for name in runner.changed if name in after})
        else:
            sampled = [key for key in runner.keys if key[0] == "sample"]
            samples = {key[1]: (runner.ours(key, result), runner.theirs(key)) for key in sampled}
            self._drift.changed({variables[name]: samples.get(name) for name in runner.changed})
        self._report.drift[recorded.number] = self._drift.of(variables.values())
        return returned

    def _differing(self, runner: StepRunner, result: StepResult, errors: StepErrors, generators: tuple) -> List[Key]:
        report, number = self._report, runner.recorded.number
        failing = [key for key in errors.by_key if errors.exceeds_tolerance(key)]
        failing = [key for key in failing if not self._options.ignores(runner.label(key))]
        self._only_noise.update(map(runner.label, errors.left_out))
        failing = [key for key in failing if key[0] != "sample" or runner.label(key) not in self._only_noise]
        drift = self._drift.of(runner.match.variables.values())
        if failing and not runner.recorded.in_full:
            sudden = [key for key in failing if not self._is_drift(runner.label(key), errors.by_key[key], drift)]
            if sudden != failing:
                report.drift_steps.append(number)
            failing = sudden
        rows = {key: report.rows.get(runner.label(key), ValueErrors()) for key in failing}
        to_explain = [key for key in failing if rows[key].differing_steps < _PLAINLY_DIFFERENT]
        if not to_explain or runner.recorded.uncontrolled or runner.plan.uncontrolled:
            return failing
        if runner.plan not in self._races:
            self._races[runner.plan] = races_of(runner.step)
        races = self._races[runner.plan]
        if runner.copy and runner.copy.obstacle:
            rounded, raced = Explanations(set(), runner.keys_for(races.reached).intersection(to_explain))
        else:
            rounded, raced = NoiseMeter(runner, result, drift, generators).explain(to_explain, races)
        if rounded:
            report.note("errors over the tolerance were no larger than rounding causes", number)
        if raced:
            report.raced.update(map(runner.label, raced))
            report.note(
                f"a race on {abridged(races.variables)} moved values; they were set to the recorded ones", number
            )
        return [key for key in failing if key not in rounded and key not in raced]

    def _is_drift(self, label: str, error: float, drift: float) -> bool:
        allowed = _GROWTH * max(drift, self._last_errors.get(label, 0.0))
        return error <= allowed or allowed >= 1

    def _report_values(self, runner: StepRunner, result: StepResult, errors: StepErrors, differing: List[Key]) -> None:
        report, number = self._report, runner.recorded.number
        for key in sorted(errors.vanishing):
            report.note(f"the {runner.label(key)} is zero but for rounding, so it and its updates were left out")
        for key, error in errors.by_key.items():
            label = runner.label(key)
            self._last_errors[label] = 0.0 if runner.recorded.in_full else error
            if self._options.ignores(label):
                report.ignored.add(label)
            elif key in differing or runner.is_evidence(key):
                report.rows.setdefault(label, ValueErrors()).add(number, error, key in differing)
                report.errors[number] = max(error, report.errors.get(number, 0.0))
            if key[0] == "fetch":
                self._add_to_curve(label, number, runner.theirs(key), runner.ours(key, result))
        for key in differing:
            difference = Difference(number, current_line(), runner.label(key), errors.by_key[key], errors.describe(key))
            self._report_difference(runner, difference)

    def _report_difference(self, runner: StepRunner, difference: Difference) -> None:
        report, uncontrolled = self._report, runner.recorded.uncontrolled + runner.plan.uncontrolled
        if uncontrolled:
            report.obstruct(
                f"{difference.value} differs at step {difference.step}, but {uncontrolled[0]} gives random values "
                "that cannot be injected"
            )
        elif self._drift.is_unknown(runner.match.variables.values()):
            report.doubts[difference] = "a recording of format 1 does not show how far the variables have drifted"
        elif runner.copy and runner.copy.obstacle:
            report.doubts[difference] = f"the step cannot be repeated to measure its rounding: {runner.copy.obstacle}"
        else:
            report.add_difference(difference)

    def _report_extra_updates(self, runner: StepRunner) -> None:
        paired = set(runner.match.variables.values())
        for label in (f"update of {variable.name}" for variable in runner.plan.variables if variable not in paired):
            if not self._options.ignores(label):
                detail = "the recorded step did not use this variable"
                self._report.add_difference(Difference(runner.recorded.number, current_line(), label, np.inf, detail))

    def _add_to_curve(self, label: str, step: int, theirs: np.ndarray, ours: np.ndarray) -> None:
        if all(value.size == 1 and value.dtype.kind == "f" for value in (theirs, ours)):
            self._report.curves.setdefault(label, []).append([step, theirs.item(), ours.item()])
