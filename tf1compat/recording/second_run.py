"""Telling data that differs from data that does not repeat, by running the program once more.

The second run has the same seeds. All else that the program does not control is changed: the time, the hashes of
strings, and the order in which a folder's files are listed.
"""

import contextlib
import functools
import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Dict, Iterator, List, Optional

from tf1compat import patching, targets
from tf1compat.aliases import Function
from tf1compat.importer import children, installation
from tf1compat.importer.program import Program
from tf1compat.importer.settings import Settings
from tf1compat.recording import running
from tf1compat.recording.comparison import ProgramComparison
from tf1compat.recording.report import CompareOptions, CompareReport, OtherData
from tf1compat.recording.stored_run import Recording

_WHEN, _WHY = "`compare` runs a program for the second time", "Data must not depend on the order of a folder's files."
# It may take this many seconds, and so many times as long as the first run.
_SECONDS, _TIMES = 60, 3


class SecondRun:
    """It is made before the first run, which may change the working directory and the environment."""

    def __init__(self, program: Program, settings: Settings, recording: Recording, options: CompareOptions) -> None:
        self._task = {"program": vars(program), "settings": vars(settings), "options": options}
        self._recording, self._folder, self._started = recording, os.getcwd(), time.monotonic()
        self._environment = dict(children.plain_environment(), PYTHONHASHSEED="random", MPLBACKEND="agg")

    def run(self, last_step: int) -> Optional[CompareReport]:
        print(
            "tf1compat: the data is not the recorded data; running the script again to see if it repeats",
            file=sys.stderr,
        )
        with tempfile.TemporaryDirectory(prefix="tf1compat-") as folder, contextlib.suppress(subprocess.TimeoutExpired):
            result = Path(folder, "report")
            task = {
                **self._task,
                "recording": self._recording.absolute_path,
                "last_step": last_step,
                "result": str(result),
            }
            subprocess.run(
                [sys.executable, "-c", f"import sys, {__name__} as task; task.main(sys.argv[1])", json.dumps(task)],
                cwd=self._folder,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS + _TIMES * (time.monotonic() - self._started),
            )
            return pickle.loads(result.read_bytes()) if result.exists() else None
        return None


def decide_data(report: CompareReport, version: int, run_again: Callable[[int], Optional[CompareReport]]) -> None:
    """Make each input that is not the recorded one a difference, or else data that could not be checked.

    `run_again` makes the second run, up to a given step. `version` is the format of the recording.
    """
    undecided = [data for data in report.other_data.values() if not (data.other_scale or data.beyond_control)]
    again = run_again(max(max(data.digests) or data.first.step + 1 for data in undecided)) if undecided else None
    found = []
    for label, data in report.other_data.items():
        if data.other_scale:
            scale = f"{data.first.detail}; on the whole it is {data.other_scale:.3g} times as large"
            found.append(data.first._replace(detail=scale))
        elif data.beyond_control:
            report.unchecked[label] = data.beyond_control
        elif again is None or again.steps < data.first.step:
            report.note(f"a second run did not get far enough to show whether the {label} repeats")
            found.append(data.first)
        elif _repeats(data, again.other_data.get(label), again.steps):
            found.append(data.first)
        else:
            report.unchecked[label] = f"it is another in each run ({data.first.line})"
    if version == 1 and report.unchecked:
        report.accepts_data = True
        report.limits.add("a recording of format 1 cannot prove data that is drawn without a seed")
    report.differences = sorted(found + report.differences, key=lambda difference: difference.step)


def _repeats(first: OtherData, second: Optional[OtherData], steps: int) -> bool:
    return second is not None and all(
        second.digests.get(step) == it for step, it in first.digests.items() if step <= steps
    )


def main(task_text: str) -> None:
    task: Dict[str, Any] = json.loads(task_text)
    _list_files_backwards()
    recording, options = Recording(task["recording"]), CompareOptions(*task["options"])
    last_step = task["last_step"] if len(recording.processes) == 1 else None
    with ProgramComparison(recording, options, last_step) as comparison:
        status = running.run_watched(
            Program(**task["program"]), Settings.from_json(task["settings"]), comparison.main, {}
        )
        Path(task["result"]).write_bytes(pickle.dumps(comparison.finish(status)))


def _list_files_backwards() -> None:
    def reverse(owner: object, name: str, container: type) -> None:
        original: Function = getattr(owner, name)

        @functools.wraps(original)
        def backwards(*args: Any, **kwargs: Any) -> object:
            return container(list(original(*args, **kwargs))[::-1])

        patching.patch(owner, name, backwards, when=_WHEN, why=_WHY)

    def reverse_in_tensorflow() -> None:
        for name in ("list_directory_v2", "get_matching_files_v2"):
            reverse(targets.load("tensorflow.python.lib.io.file_io"), name, list)

    reverse(os, "listdir", list)
    reverse(os, "scandir", _Entries)
    installation.when_tensorflow_starts(reverse_in_tensorflow)


class _Entries(contextlib.AbstractContextManager):
    """Stands for the result of `os.scandir`."""

    def __init__(self, entries: List[os.DirEntry]) -> None:
        self._entries = iter(entries)

    def __iter__(self) -> Iterator[os.DirEntry]:
        return self

    def __next__(self) -> os.DirEntry:
        return next(self._entries)

    def close(self) -> None:
        self._entries = iter(())

    def __exit__(self, *_: object) -> None:
        self.close()
