"""The error of each value of a step, beyond the noise that can be estimated without repeating it."""

from typing import Dict, Set

import numpy as np

from tf1compat.numerics import closeness
from tf1compat.numerics.closeness import Comparison, is_floating, widened
from tf1compat.numerics.measures import distance, vanishing_gradients
from tf1compat.recording.recorder import ops
from tf1compat.recording.recorder.plan import Key
from tf1compat.recording.report import CompareOptions
from tf1compat.recording.step_runner import StepResult, StepRunner

# An update may be this many times as far off as the gradient that it was made from.
_MARGIN = 4


class StepErrors:
    def __init__(self, runner: StepRunner, result: StepResult, options: CompareOptions) -> None:
        self._runner, self._result, self._options = runner, result, options
        gradients = {key: runner.theirs(key) for key in runner.keys if key[0] == "gradient"}
        #: The gradients that hold nothing but noise. They and their updates are `left_out`.
        self.vanishing: Set[Key] = set(vanishing_gradients(result.observed, gradients))
        recorded_names = {variable: name for name, variable in runner.match.variables.items()}
        # For each update, the gradient that its optimizer op takes.
        self._gradients = {
            ("update", recorded_names.get(variable)): key
            for key in gradients
            for variable in ops.variables_written(runner.plan.appliers[runner.match.variables[key[1]].name])
        }
        self.left_out = self.vanishing | {
            update for update in runner.keys if self._gradients.get(update) in self.vanishing
        }
        self._comparisons: Dict[Key, Comparison] = {}
        #: The largest relative error of each value or, if it is not floating, the share of its unequal elements.
        self.by_key: Dict[Key, float] = {}
        for key in runner.keys:
            if key not in self.left_out:
                self.by_key[key] = self._measure(key)

    def exceeds_tolerance(self, key: Key) -> bool:
        return not self._comparisons[key].agrees

    def describe(self, key: Key) -> str:
        text = self._comparisons[key].describe("it is {}, recorded {}")
        return f"in a sample of the new value, {text}" if key[0] == "sample" else text

    def _measure(self, key: Key) -> float:
        ours, theirs = self._runner.ours(key, self._result), self._runner.theirs(key)
        rtol, noise = closeness.rtol_for(theirs, self._options.rtol), self._least_noise(key, theirs)
        comparison = closeness.compare(ours, theirs, rtol, noise=noise)
        gradient = self._gradients.get(key)
        if not comparison.agrees and gradient is not None and self._comparisons[gradient].agrees:
            comparison = closeness.compare(ours, theirs, rtol, noise=noise + self._magnified(gradient, theirs))
        self._comparisons[key] = comparison
        if comparison.mismatch or not is_floating(theirs):
            return comparison.error if comparison.mismatch else comparison.failing / max(comparison.size, 1)
        is_drifting = key[0] == "sample" and np.isfinite(comparison.error)
        return distance({key: ours}, {key: theirs}) if is_drifting else comparison.error

    def _least_noise(self, key: Key, theirs: np.ndarray) -> closeness.Noise:
        role, name = key
        noise: closeness.Noise = self._options.atol
        if role in ("gradient", "update"):  # Any element may be a sum of terms like the largest.
            noise += closeness.cancellation_noise(theirs, closeness.largest_magnitude(theirs))
        stored = self._runner.recorded.arrays
        return noise + closeness.storage_noise(stored["after"].get(name, theirs)) if role == "update" else noise

    def _magnified(self, gradient: Key, update: np.ndarray) -> closeness.Noise:
        """Return the noise from Adam and its kin, which divide by an element's size and so magnify the small ones."""
        ours, theirs = self._runner.ours(gradient, self._result), self._runner.theirs(gradient)
        if not is_floating(update) or ours.shape != update.shape:
            return 0.0
        scale = np.maximum(np.abs(widened(update)), closeness.typical_magnitude(update))
        with np.errstate(invalid="ignore", divide="ignore"):
            noise = scale * np.abs(widened(ours) - theirs) / np.maximum(np.abs(ours), np.abs(theirs))
        return _MARGIN * np.where(np.isfinite(noise), noise, 0)
