"""Taking a running program through a recording, step by step."""

import weakref
from typing import MutableMapping, NoReturn, Optional, Set

import numpy as np

from tf1compat.aliases import Nested, Operation, Session
from tf1compat.errors import StopProgram, first_line
from tf1compat.numerics.measures import unequal
from tf1compat.recording.matching import Mismatch, match
from tf1compat.recording.recorder.archive import storable
from tf1compat.recording.recorder.ops import starts_at_random
from tf1compat.recording.recorder.seeding import Seeder, seed_python
from tf1compat.recording.recorder.watcher import Step, StepWatcher, is_tensorflow_error
from tf1compat.recording.report import CompareReport, Difference
from tf1compat.recording.step_checker import StepChecker, current_line
from tf1compat.recording.step_runner import StepRunner
from tf1compat.recording.stored_run import RecordedStep, Recording, Tolerance
from tf1compat.session import op_types
from tf1compat.wording import abridged


class Replay(StepWatcher):
    def __init__(self, recording: Recording, tolerance: Tolerance) -> None:
        self._about = recording.about
        super().__init__(Seeder(self._about["seed"], self._about["seeds"]))
        self.report = CompareReport(self._about)
        self._steps, self._tolerance = recording.steps(), tolerance
        # Opened now, since the script may change the working directory.
        self._next: Optional[RecordedStep] = next(self._steps, None)
        self._checker = StepChecker(self.report, tolerance)
        self._uncontrolled: Optional[str] = None
        self._stopped = False
        # For each session, the variables that were initialized or restored since a step last used them.
        self._fresh: MutableMapping[Session, Set[Operation]] = weakref.WeakKeyDictionary()
        seed_python(self._about["seed"])

    def close(self) -> None:
        self._steps.close()

    def loaded(self, session: Session, variables: Set[Operation]) -> None:
        self._fresh.setdefault(session, set()).update(variables)

    def step(self, step: Step) -> Nested:
        recorded = self._next
        if self._stopped:  # The script caught the first request to stop.
            raise StopProgram
        if recorded is None:
            self._give_up(f"the script goes on after the {self.report.steps} steps with which the recorded run ended")
        try:
            found = match(recorded, step)
        except Mismatch as mismatch:
            self._give_up(f"step {recorded.number} ({current_line()}, recorded at {recorded.line}): {mismatch}")
        if not self.report.differences:
            self._uncontrolled = self._uncontrolled or next(iter(recorded.uncontrolled + step.plan.uncontrolled), None)

        runner = StepRunner(step, recorded, found, self._tolerance)
        self._inject(runner, step)
        try:
            result = runner.run({}).returned if recorded.error else self._checker.run(runner)
        except Exception as error:
            if not is_tensorflow_error(error):
                raise
            if type(error).__name__ != recorded.error:
                message = first_line(error)
                self._give_up(f"step {recorded.number} ({current_line()}) raised {type(error).__name__}: {message}")
            self._advance()
            raise
        if recorded.error and not self.report.differences:
            detail = f"the recorded step raised {recorded.error}, and this one did not"
            self.report.differences.append(Difference(recorded.number, current_line(), "error", np.inf, detail))
        self._advance()
        return result

    def finish(self, status: int) -> CompareReport:
        """Return the report, given the status with which the script has ended."""
        report, total = self.report, self._about["steps"]
        unseen = sorted({*self.unseen, *self._about["unseen"]})
        if status != 0 and not self._stopped:
            report.obstruct(f"the script failed with exit status {status}, after {report.steps} of {total} steps")
        if report.steps < total:
            report.obstruct(f"the script ended after {report.steps} of the {total} recorded steps")
        if not report.rows:
            report.obstruct("the steps gave no value other than those that were injected")
        if unseen:
            self._withhold_verdict(f"the script uses {unseen[0]}, which cannot be recorded")
        elif report.differences and self._uncontrolled:
            self._withhold_verdict(f"{self._uncontrolled} gives random values that cannot be injected")
        if report.here.get("arguments") != self._about["arguments"]:
            report.note(f"the recorded run had other arguments: {self._about['arguments']}")
        return report

    def _inject(self, runner: StepRunner, step: Step) -> None:
        recorded, found = runner.recorded, runner.match
        initial, fresh = recorded.arrays["initial"], self._fresh.get(step.session, set())
        for name, variable in found.variables.items():
            if variable in fresh and name not in initial:
                self._give_up(f"only this run initializes or restores {variable.name} before step {recorded.number}")
            fresh.discard(variable)
        changed = unequal(runner.state(), initial) if initial else []
        runner.load({name: initial[name] for name in changed})
        replaced = [found.variables[name] for name in changed]
        fixed = [variable for variable in replaced if not starts_at_random(variable)]
        if replaced != fixed:
            self.report.note("random initial values were replaced by the recorded ones", recorded.number)
        if fixed:
            names = abridged([variable.name for variable in fixed])
            self.report.note(f"initial values that are not random differed and were replaced: {names}", recorded.number)
        own_feeds = {name: storable(step.feeds[tensor.name]) for name, tensor in found.feeds.items()}
        fed = [found.feeds[name].name for name in unequal(own_feeds, recorded.arrays["feed"])]
        if fed:
            self.report.note(f"feeds differed and were replaced: {abridged(fed)}", recorded.number)
        if any(tensor.op.type in op_types.PIPELINE_READS for tensor in found.draws.values()):
            self.report.note("an input pipeline's elements were injected, not compared", recorded.number)

    def _advance(self) -> None:
        self.report.steps += 1
        self._next = next(self._steps, None)
        if self._next is None and not self._about["complete"]:
            self._stopped = True
            raise StopProgram

    def _give_up(self, reason: str) -> NoReturn:
        self.report.obstruct(reason)
        self._stopped = True
        raise StopProgram

    def _withhold_verdict(self, reason: str) -> None:
        """Report that neither agreement nor a difference means anything, and why."""
        if self.report.differences:
            first = self.report.differences[0]
            reason = f"{first.value} differs at step {first.step}, but {reason}"
        self.report.differences, self.report.obstacle = [], reason
