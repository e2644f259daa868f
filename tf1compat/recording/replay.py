"""Taking a running process through its part of a recording, step by step."""

import os
from typing import Callable, Dict, Iterator, Optional

import numpy as np

from tf1compat.aliases import Nested
from tf1compat.errors import first_line
from tf1compat.recording.drift import Drift
from tf1compat.recording.input_checker import InputChecker
from tf1compat.recording.matching import Mismatch, match
from tf1compat.recording.recorder.generators import derived_seed
from tf1compat.recording.recorder.plan import StepPlan
from tf1compat.recording.recorder.watcher import Step, StepWatcher, is_tensorflow_error
from tf1compat.recording.report import CompareOptions, CompareReport, Difference, current_line
from tf1compat.recording.stage_checker import OWN_SAMPLES, StageChecker
from tf1compat.recording.step_checker import StepChecker
from tf1compat.recording.step_copy import StepCopy
from tf1compat.recording.step_runner import StepRunner
from tf1compat.recording.stored_run import RecordedStep, Recording
from tf1compat.session.arguments import with_values


class Replay(StepWatcher):
    """Compares the process of this name, and calls `after_step` after each step, also one that ends the comparison."""

    def __init__(
        self, recording: Recording, process: Optional[str], options: CompareOptions, after_step: Callable[[], None]
    ) -> None:
        is_recorded = process in recording.processes
        absent = {
            "steps": 0,
            "complete": True,
            "seeds": {},
            "seed": derived_seed(recording.about["seed"], process or ""),
        }
        about = recording.processes[process] if is_recorded else {**recording.about, **absent}
        super().__init__(about["seed"], about["seeds"], OWN_SAMPLES)
        self.supply.is_on = recording.version > 1
        self.report = CompareReport(about, options.accepts_data, unseen=self.unseen)
        self.unseen.update(about["unseen"])
        self._steps: Iterator[RecordedStep] = recording.steps(process) if is_recorded else iter(())
        self._after_step = after_step
        drift = Drift()
        self._inputs = InputChecker(self.report, options, drift, recording.version)
        self._checker = StepChecker(self.report, options, drift, self._inputs)
        self._stage_checker = StageChecker(self.report, self.stages, self._inputs)
        self._copies: Dict[StepPlan, StepCopy] = {}

    @property
    def has_ended(self) -> bool:
        """Whether no further step can be compared."""
        return self._ended

    def close(self) -> None:
        self._ended, self._steps = True, iter(())
        for copy in self._copies.values():
            copy.close()

    def step(self, step: Step) -> Nested:
        try:
            return self._compare(step, next(self._steps, None))
        except Mismatch as mismatch:
            self.report.obstruct(str(mismatch))
            self._ended = True
        finally:
            about = self.report.recording
            self._ended |= self.report.steps == about["steps"] and not about["complete"]
            self._note_leftover_checkpoint()
            self._after_step()
        return step.run(step.feeds, [])[0]

    def _compare(self, step: Step, recorded: Optional[RecordedStep]) -> Nested:
        if recorded is None:
            raise Mismatch(f"the script goes on after the {self.report.steps} steps with which the recorded run ended")
        runner = self._runner(step, recorded)
        self._inject(runner)
        try:
            returned = step.run(runner.feeds, [])[0] if recorded.error else self._run(runner)
        except Exception as error:
            if not is_tensorflow_error(error):
                raise
            if type(error).__name__ == recorded.error:
                self.report.steps += 1
            else:
                message = f"raised {type(error).__name__}: {first_line(error)}"
                self.report.obstruct(f"step {recorded.number} ({current_line()}) {message}")
                self._ended = True
            raise
        if recorded.error:
            detail = f"the recorded step raised {recorded.error}, and this one did not"
            self.report.add_difference(Difference(recorded.number, current_line(), "error", np.inf, detail))
        self.report.steps += 1
        # So the script takes the recorded path, and what it computes from results can be compared exactly.
        return with_values(returned, {**recorded.arrays["fetch"], **recorded.arrays["unordered"]})

    def _runner(self, step: Step, recorded: RecordedStep) -> StepRunner:
        try:
            return StepRunner(step, recorded, match(recorded, step), self._copies)
        except Mismatch as mismatch:
            raise Mismatch(
                f"step {recorded.number} ({current_line()}, recorded at {recorded.line}): {mismatch}"
            ) from None

    def _inject(self, runner: StepRunner) -> None:
        recorded, variables = runner.recorded, runner.match.variables
        fresh = runner.step.fresh.take(list(variables.values()))
        for name, variable in variables.items():
            if variable in fresh and name not in recorded.arrays["initial"]:
                raise Mismatch(f"only this run initializes or restores {variable.name} before step {recorded.number}")
        self._inputs.check_first_values(runner, fresh)
        self._inputs.check_feeds(runner)

    def _run(self, runner: StepRunner) -> Nested:
        returned = self._checker.run(runner)
        self._stage_checker.check(runner.recorded)
        return returned

    def _note_leftover_checkpoint(self) -> None:
        """End the comparison if it went wrong after restoring a checkpoint that the recorded run may have left."""
        report, about = self.report, self.report.recording
        if not (report.differences or report.obstacle):
            return
        may_have_left = bool(about["saved_in"]) or not about["complete"] or not about["found_checkpoint"]
        for path in self.checkpoints.found:
            files = [file for file in (path, f"{path}.index") if os.path.isfile(file)]
            is_new = any(os.path.getmtime(file) > about["started"] for file in files)
            if may_have_left and (is_new or not about["found_checkpoint"]) and self._began_wrong():
                report.withhold_verdict(leftover_message(path))
                self._ended = True

    def _began_wrong(self) -> bool:
        differences = self.report.differences
        return differences[0].value.startswith("initial value") if differences else True


def leftover_message(path: str) -> str:
    return (
        f"this run resumes from the checkpoint {path}, from which the recorded run did not start. An earlier run has "
        "left it there: move it away, or give the script an empty folder, and compare again"
    )
