"""Recording the old program in a process of its own, with the full values of a few steps of each signature."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Dict, List, NamedTuple, Optional, Sequence

from tf1compat.errors import StopProgram, Tf1compatError
from tf1compat.importer.children import plain_environment
from tf1compat.importer.program import Program
from tf1compat.importer.settings import Settings
from tf1compat.locations import Location
from tf1compat.old_libs.numpy import ragged
from tf1compat.recording import running
from tf1compat.recording.races import Races, races_of
from tf1compat.recording.recorder.archive import Entry
from tf1compat.recording.recorder.plan import StepPlan
from tf1compat.recording.recorder.recorder import Recorder, Request
from tf1compat.recording.recorder.watcher import Step

#: The steps of one signature, counted from 1, whose variables and gradients are stored.
_IN_FULL = (1, 2, 3, 16, 128, 1024)
#: Past this size, a recording keeps little more than the first two steps of each signature.
_BYTES = 32 * 2**20
_SMALL_RESULT = 2**16
#: How long the program may go on after its first step.
_SECONDS = 30
_SCRIPT_FAILED, _NOTHING_RAN = 1, 3
#: Beside the recording, a file with this ending has what else was seen.
_FACTS = ".json"


class Observation(NamedTuple):
    #: None if the program failed or ran no step.
    recording: Optional[Path]
    has_failed: bool
    #: What the program printed, and its errors.
    output: str
    #: The lines at which NumPy was given rows of unequal length.
    ragged: Sequence[Location] = ()
    #: The `Races` of each step.
    races: Sequence[Sequence[list]] = ()


def observe(program: Program, settings: Settings, folder: Path, recording: Path, most_steps: int) -> Observation:
    """Run the old program in `folder`, until it ends or enough has been seen."""
    task = json.dumps({"program": vars(program), "settings": vars(settings), "request": [str(recording), most_steps]})
    finished = subprocess.run(
        [sys.executable, "-B", "-c", f"import sys, {__name__} as task; sys.exit(task.main(sys.argv[1]))", task],
        cwd=folder,
        env=dict(plain_environment(), PYTHONHASHSEED="0", MPLBACKEND="agg"),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    output = finished.stdout.decode(errors="replace")
    if recording.exists() and recording.with_suffix(_FACTS).exists():
        facts = json.loads(recording.with_suffix(_FACTS).read_bytes())
        return Observation(recording, False, output, [Location(*place) for place in facts["ragged"]], facts["races"])
    return Observation(None, finished.returncode != _NOTHING_RAN, output)


class _SparseRecorder(Recorder):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._size = 0
        self._deadline: Optional[float] = None
        self.races: List[Races] = []
        self._races_by_plan: Dict[StepPlan, Races] = {}

    def _stores_variables(self, occurrence: int, size: int) -> bool:
        return occurrence <= 2 or (occurrence in _IN_FULL and self._size + 3 * size < _BYTES)

    def _write(self, step: Step, entries: List[Entry], in_full: bool, error: Optional[str]) -> None:
        if not in_full and self._size > _BYTES:
            entries = [entry for entry in entries if entry.role == "fetch" and entry.value.nbytes < _SMALL_RESULT]
        self._size += sum(entry.value.nbytes for entry in entries)
        if step.plan not in self._races_by_plan:
            self._races_by_plan[step.plan] = races_of(step)
        self.races.append(self._races_by_plan[step.plan] if in_full else Races([], []))
        super()._write(step, entries, in_full, error)
        self._deadline = self._deadline or time.monotonic() + _SECONDS
        if self.is_on() and time.monotonic() > self._deadline and step.plan.count > 1:
            self._close(complete=False)
            raise StopProgram

    @property
    def has_steps(self) -> bool:
        return self._count > 0


def main(task_text: str) -> int:
    task = json.loads(task_text)
    settings = Settings(**{key: tuple(value) if isinstance(value, list) else value for key, value in task["settings"].items()})
    output, steps = task["request"]
    try:
        with _SparseRecorder(Request(output, steps, stop=True)) as recorder:
            if running.run_watched(Program(**task["program"]), settings, recorder, recorder.about):
                return _SCRIPT_FAILED
            Path(output).with_suffix(_FACTS).write_text(json.dumps({"ragged": list(filter(None, ragged.places)), "races": recorder.races}), "utf-8")
            return recorder.finish(0) if recorder.has_steps else _NOTHING_RAN
    except Tf1compatError as error:
        print(error, file=sys.stderr)
        return _SCRIPT_FAILED
