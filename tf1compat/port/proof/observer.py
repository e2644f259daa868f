"""The process that `observing` starts. It records the old program, with the full values of a few of its steps."""

import json
import sys
import time
from pathlib import Path
from typing import Any, Dict, List, Optional, cast

from tf1compat.errors import Tf1compatError
from tf1compat.importer.program import Program
from tf1compat.importer.settings import Settings
from tf1compat.old_libs.numpy import ordering, ragged
from tf1compat.port.proof.observing import FACTS, NOTHING_RAN, SCRIPT_FAILED
from tf1compat.recording import running
from tf1compat.recording.races import Races, races_of
from tf1compat.recording.recorder.archive import Entry
from tf1compat.recording.recorder.plan import StepPlan
from tf1compat.recording.recorder.program import ProgramRecorder
from tf1compat.recording.recorder.recorder import Recorder, Request
from tf1compat.recording.recorder.watcher import Step

#: The steps of one signature, counted from 1, whose variables and gradients are stored.
_IN_FULL = (1, 2, 3, 16, 128, 1024)
#: Past this size, a recording keeps little more than the first steps of each signature.
_BYTES = 32 * 2**20
_SMALL_RESULT = 2**16
#: How long the program may go on after its first step.
_SECONDS = 30


class _SparseRecorder(Recorder):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        # The port's own test gives it no seeds for its data.
        self.supply.is_on = False
        self._size = 0
        self._deadline: Optional[float] = None
        self._is_late = False
        self.races: List[Races] = []
        self._races_by_plan: Dict[StepPlan, Races] = {}

    def has_enough(self) -> bool:
        return self._is_late or super().has_enough()

    def _stores_variables(self, plan: StepPlan, size: int) -> bool:
        return (
            plan.count == 1
            or (plan.count == 2 and size < _BYTES)
            or (plan.count in _IN_FULL and self._size + 3 * size < _BYTES)
        )

    def _write(self, step: Step, fields: Dict[str, Any], entries: List[Entry]) -> None:
        entries = [entry for entry in entries if entry.role not in ("probe", "sample", "unordered")]
        if not fields["in_full"] and self._size > _BYTES:
            entries = [entry for entry in entries if entry.role == "fetch" and entry.value.nbytes < _SMALL_RESULT]
        self._size += sum(entry.value.nbytes for entry in entries)
        if step.plan not in self._races_by_plan:
            self._races_by_plan[step.plan] = races_of(step)
        self.races.append(self._races_by_plan[step.plan] if fields["in_full"] else Races([], []))
        self._deadline = self._deadline or time.monotonic() + _SECONDS
        self._is_late = time.monotonic() > self._deadline and step.plan.count > 1
        super()._write(step, fields, entries)


def main(task_text: str) -> int:
    task = json.loads(task_text)
    output, steps = task["request"]
    program, settings = Program(**task["program"]), Settings.from_json(task["settings"])
    tied = ordering.places = set()
    try:
        with ProgramRecorder(Request(output, steps, stop=True), None, _SparseRecorder) as recorder:
            sparse = cast(_SparseRecorder, recorder.main)
            if running.run_watched(program, settings, sparse, recorder.about):
                return SCRIPT_FAILED
            places = {"ragged": list(filter(None, ragged.places)), "tied": list(filter(None, tied))}
            Path(output).with_suffix(FACTS).write_text(json.dumps({**places, "races": sparse.races}), "utf-8")
            return recorder.finish(0) if sparse.count else NOTHING_RAN
    except Tf1compatError as error:
        print(error, file=sys.stderr)
        return SCRIPT_FAILED
