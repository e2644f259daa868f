"""Taking a running program through a recording, step by step."""

from typing import Any, NoReturn, Optional, Set

import numpy as np

from tf1compat.recording.expectation import Limits
from tf1compat.recording.judge import Judge, current_line
from tf1compat.recording.matching import Mismatch, match
from tf1compat.recording.outcome import Difference, Outcome
from tf1compat.recording.portable import ops
from tf1compat.recording.portable.seeds import Seeder, seed_python
from tf1compat.recording.portable.watcher import Step, Watcher, is_tensorflow_error
from tf1compat.recording.running import stop
from tf1compat.recording.stored_run import RecordedStep, Recording
from tf1compat.recording.trial import Trial


class Replay(Watcher):
    def __init__(self, recording: Recording, limits: Limits) -> None:
        self._about = recording.about
        super().__init__(Seeder(self._about["seed"], self._about["seeds"]))
        self.outcome = Outcome(self._about)
        self._steps, self._limits = recording.steps(), limits
        # Opened now, since the script may change the working directory.
        self._next: Optional[RecordedStep] = next(self._steps, None)
        self._judge = Judge(self.outcome, limits)
        self._uncontrolled: Optional[str] = None
        self._stopped = False
        seed_python(self._about["seed"])

    def close(self) -> None:
        self._steps.close()

    def loaded(self, session: Any, variables: Set[Any]) -> None:
        """The recording says when initial values are due."""

    def step(self, step: Step) -> Any:
        recorded = self._next
        if self._stopped:  # The script caught the first request to stop.
            stop()
        if recorded is None:
            self._give_up(f"the script goes on after the {self.outcome.steps} steps with which the recorded run ended")
        try:
            found = match(recorded, step)
        except Mismatch as mismatch:
            self._give_up(f"step {recorded.number} ({current_line()}, recorded at {recorded.line}): {mismatch}")
        if not self.outcome.differences:
            self._uncontrolled = self._uncontrolled or next(iter(recorded.uncontrolled + step.plan.uncontrolled), None)

        trial = Trial(step, recorded, found, self._limits)
        self._inject(trial, step)
        try:
            result = trial.run({}).result if recorded.error else self._judge.run(trial)
        except Exception as error:
            if not is_tensorflow_error(error):
                raise
            if type(error).__name__ != recorded.error:
                message = error.message.strip().partition("\n")[0]  # type: ignore[attr-defined]
                self._give_up(f"step {recorded.number} ({current_line()}) raised {type(error).__name__}: {message}")
            self._advance()
            raise
        if recorded.error and not self.outcome.differences:
            detail = f"the recorded step raised {recorded.error}, and this one did not"
            self.outcome.differences.append(Difference(recorded.number, current_line(), "error", np.inf, detail))
        self._advance()
        return result

    def finish(self, status: int) -> Outcome:
        """The script has ended with `status`."""
        outcome, total = self.outcome, self._about["steps"]
        unseen = sorted({*self.unseen, *self._about["unseen"]})
        if status != 0 and not self._stopped:
            outcome.obstruct(f"the script failed with exit status {status}, after {outcome.steps} of {total} steps")
        if outcome.steps < total:
            outcome.obstruct(f"the script ended after {outcome.steps} of the {total} recorded steps")
        if not outcome.rows:
            outcome.obstruct("the steps gave no value other than those that were injected")
        if unseen:
            self._disbelieve(f"the script uses {unseen[0]}, which cannot be recorded")
        elif outcome.differences and self._uncontrolled:
            self._disbelieve(f"{self._uncontrolled} gives random values that cannot be injected")
        if outcome.here.get("arguments") != self._about["arguments"]:
            outcome.note(f"the recorded run had other arguments: {self._about['arguments']}")
        return outcome

    def _inject(self, trial: Trial, step: Step) -> None:
        recorded, found = trial.recorded, trial.match
        initial = recorded.arrays["initial"]
        own = trial.state() if initial else {}
        changed = {name: value for name, value in initial.items() if not np.array_equal(own.get(name), value)}
        trial.load(changed)
        if changed:
            names = [found.variables[name].name for name in changed]
            listed = ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
            self.outcome.note(f"the recorded initial values replaced others in {listed}", recorded.number)
        for name, tensor in found.feeds.items():
            if not np.array_equal(ops.plain(step.feeds[tensor.name]), recorded.arrays["feed"][name]):
                self.outcome.note(f"the recorded feed replaced another for {tensor.name}", recorded.number)
        if any(ops.is_pipeline(tensor.op) for tensor in found.draws.values()):
            self.outcome.note("an input pipeline's elements were injected, not compared", recorded.number)

    def _advance(self) -> None:
        self.outcome.steps += 1
        self._next = next(self._steps, None)
        if self._next is None and not self._about["complete"]:
            self._stopped = True
            stop()

    def _give_up(self, reason: str) -> NoReturn:
        self.outcome.obstruct(reason)
        self._stopped = True
        stop()

    def _disbelieve(self, reason: str) -> None:
        """Neither agreement nor a difference means anything."""
        if self.outcome.differences:
            first = self.outcome.differences[0]
            reason = f"{first.value} differs at step {first.step}, but {reason}"
        self.outcome.differences, self.outcome.obstacle = [], reason
