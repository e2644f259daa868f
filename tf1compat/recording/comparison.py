"""Comparing a whole program with a recording: its main process and its children."""

import contextlib
import functools
import os
import pickle
from typing import Any, Dict, Optional

from tf1compat.child_processes import Exchange
from tf1compat.errors import StopProgram
from tf1compat.importer import installation
from tf1compat.progress import progress_bar
from tf1compat.recording.recorder.generators import seed_python
from tf1compat.recording.recorder.program import watching_child
from tf1compat.recording.replay import Replay, leftover_message
from tf1compat.recording.report import CompareOptions, CompareReport
from tf1compat.recording.stored_run import Recording


class ProgramComparison:
    """Compares inside a `with` block. With `last_step`, the program is stopped after so many steps of its own."""

    def __init__(self, recording: Recording, options: CompareOptions, last_step: Optional[int] = None) -> None:
        self._recording, self._last_step, self._exchange = recording, last_step, Exchange()
        self._task = {"recording": recording.absolute_path, "options": options}
        self._contexts = contextlib.ExitStack()
        self._was_stopped = False
        self.main = Replay(recording, None, options, self._after_step)
        self.main.for_child = functools.partial(_child_replay, self._exchange, self._task)
        folders = map(os.path.abspath, recording.about["saved_in"])
        self._leftovers = [folder for folder in folders if os.path.isfile(os.path.join(folder, "checkpoint"))]

    def __enter__(self) -> "ProgramComparison":
        enter = self._contexts.enter_context
        enter(contextlib.closing(self.main))
        enter(self.main.supply.for_python())
        enter(self._exchange.inviting(f"{__name__}:compare_child", self._task))
        self._progress = enter(progress_bar("comparing", self._recording.about["steps"]))
        seed_python(self.main.seed)
        return self

    def __exit__(self, *_: object) -> None:
        self._contexts.close()

    def finish(self, status: int) -> CompareReport:
        """Return the report, given the status with which the script has ended. Its `other_data` is still undecided."""
        report, about = self.main.report, self._recording.about
        if status != 0 and not self._was_stopped:
            report.obstruct(
                f"the script failed with exit status {status}, after {report.steps} of {about['steps']} steps"
            )
        if report.steps < about["steps"]:
            report.obstruct(f"the script ended after {report.steps} of the {about['steps']} recorded steps")
        if not report.steps and about["steps"] and status == 0 and self._leftovers and not about["found_checkpoint"]:
            report.withhold_verdict(leftover_message(f"in {self._leftovers[0]}"))
        self._add_children(report)
        _decide_doubts(report)
        if not report.rows:
            report.obstruct("the steps gave no value other than those that were injected")
        if report.unseen:
            report.withhold_verdict(f"the script uses {min(report.unseen)}, which cannot be recorded")
        if report.here.get("arguments") != about["arguments"]:
            report.note(f"the recorded run had other arguments: {about['arguments']}")
        return report

    def _add_children(self, report: CompareReport) -> None:
        children = {member.name: pickle.loads(message) for member, message in self._exchange.messages()}
        for name, child in children.items():
            if name not in self._recording.processes:
                child.obstacle = "it runs steps, but the recording has none of that process"
            report.add_child(name, child)
        for name in filter(None, self._recording.processes):
            about = self._recording.processes[name]
            steps = children[name].steps if name in children else 0
            if steps < about["steps"] and self._recording.about["complete"]:
                report.obstruct(f"{name} ended after {steps} of its {about['steps']} recorded steps")
            elif steps < about["steps"]:
                report.limits.add(f"{name} had run {steps} of its {about['steps']} recorded steps at the end")

    def _after_step(self) -> None:
        self._progress.update()
        if self.main.has_ended or self.main.report.steps == self._last_step:
            self._was_stopped = True
            raise StopProgram


def compare_child(exchange: Exchange, task: Dict[str, Any]) -> None:
    """Compare this child process, once it has imported TensorFlow."""
    installation.when_tensorflow_starts(watching_child(functools.partial(_child_replay, exchange, task)))


def _child_replay(exchange: Exchange, task: Dict[str, Any]) -> Replay:
    """Return the replay for this child process. The child is never stopped, since its parent may wait for it."""
    member = exchange.join()

    def after_step() -> None:
        with contextlib.suppress(FileNotFoundError):  # The comparison is over.
            member.leave(pickle.dumps(replay.report))

    replay = Replay(Recording(task["recording"]), member.name, CompareOptions(*task["options"]), after_step)
    replay.for_child = functools.partial(_child_replay, exchange, task)
    return replay


def _decide_doubts(report: CompareReport) -> None:
    """Count a value as different if it is off in most of its steps, which no ReLU that rounds the other way does."""
    for difference, reason in report.doubts.items():
        row = report.rows[difference.value]
        if 2 * row.differing_steps > row.steps:
            report.add_difference(difference)
        else:
            report.obstruct(
                f"{difference.value} is off by {difference.error:.2g} at step {difference.step}, but {reason}"
            )
