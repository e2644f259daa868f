"""Recording a whole program: its main process and its children, into one file."""

import contextlib
import functools
import json
import platform
import random
import sys
import time
from typing import IO, Any, Callable, Dict, List, Optional, Type

from tf1compat.child_processes import Exchange
from tf1compat.errors import StopProgram, UsageError
from tf1compat.files import Output
from tf1compat.recording.recorder import archive
from tf1compat.recording.recorder.generators import UntouchedGenerators, derived_seed, seed_python
from tf1compat.recording.recorder.recorder import Recorder, Request
from tf1compat.recording.recorder.watcher import StepWatcher

_CHUNK = 2**24
_STEPS = "steps"
#: The contexts that last as long as a child process does.
_for_life = contextlib.ExitStack()


class ProgramRecorder:
    """Records inside a `with` block. The file gets its name when the main process has enough steps, or on `finish`.

    Args:
        in_children: Names the function that starts a recorder in a new Python, or is None to follow no child.
    """

    def __init__(self, request: Request, in_children: Optional[str], recorder_class: Type[Recorder] = Recorder) -> None:
        #: What the recording says about its origin.
        self.about: Dict[str, object] = {"python": platform.python_version(), "started": time.time()}
        self._request, self._in_children, self._exchange = request, in_children, Exchange()
        self._output = Output(request.output, "a recording", archive.MARK)
        self._file = self._output.nameless_file()
        self._error: Optional[UsageError] = None
        self._contexts = contextlib.ExitStack()
        self.main = recorder_class(request, random.SystemRandom().randrange(1, 2**31), self._file, self._after_step)

    def __enter__(self) -> "ProgramRecorder":
        self._contexts.enter_context(self._file)
        self._contexts.enter_context(self.main.supply.for_python())
        if self._in_children:
            task = {"request": self._request, "seed": self.main.seed}
            self._contexts.enter_context(self._exchange.inviting(self._in_children, task))
            self.main.for_child = functools.partial(child_recorder, self._exchange, task)
        seed_python(self.main.seed)
        return self

    def __exit__(self, *_: object) -> None:
        self.main.end()
        self._contexts.close()

    def finish(self, status: int) -> int:
        """Keep the recording if the script's exit status means success, and return that status."""
        if self._error is not None:
            raise self._error
        if not self.main.is_on():
            return status
        if status != 0:
            print(f"tf1compat: the script failed, so {self._request.output} was not written", file=sys.stderr)
        elif not self.main.count and not self._exchange.messages():
            reason = "".join(f" (it used {way})" for way in sorted(self.main.unseen))
            raise UsageError(f"nothing to record: no Session.run in the script's main thread computed a value{reason}")
        else:
            self.close(complete=True)
        return status

    def close(self, complete: bool) -> None:
        """Write the file. `complete` says whether the script has come to its end."""
        self.main.end()
        children = [(member, json.loads(message.decode())) for member, message in self._exchange.messages()]
        for failure in filter(None, [self.main.failure, *(message["failure"] for _, message in children)]):
            raise UsageError(f"cannot write {self._request.output}: {failure}")
        endings = [dict(self.main.ending(), process=None, processes=len(children) + 1, complete=complete, **self.about)]
        for member, message in children:
            has_ended = complete and message["ending"]["steps"] < self._request.steps
            endings.append(dict(message["ending"], process=member.name, complete=has_ended, **self.about))
        with self._output.writing() as path, open(path, "wb", 0) as file:
            archive.write_all(file, archive.SIGNATURE % archive.VERSION)
            _append(file, self._file, self._file.tell(), endings[0])
            for (member, message), ending in zip(children, endings[1:]):
                with open(member.path(_STEPS), "rb") as steps:
                    _append(file, steps, message["bytes"], ending)
        self._file.truncate(0)
        self._announce(endings)

    def _announce(self, endings: List[Dict[str, Any]]) -> None:
        limit = "" if all(ending["complete"] for ending in endings) else ", the limit that --steps sets"
        count = sum(ending["steps"] for ending in endings)
        print(f"tf1compat: recorded {count} steps in {self._request.output}{limit}", file=sys.stderr)
        for way in sorted({way for ending in endings for way in ending["unseen"]}):
            print(f"tf1compat: the script used {way}, so `compare` will not be able to give a verdict", file=sys.stderr)

    def _after_step(self) -> None:
        if self.main.has_enough():
            try:
                self.close(complete=False)
            except UsageError as error:  # The script would show it as a traceback, or catch it.
                self._error = error
            if self._error or self._request.stop:
                raise StopProgram


def child_recorder(exchange: Exchange, task: Dict[str, Any]) -> Recorder:
    """Return the recorder for this child process. It goes on past the limit, since its parent may wait for it."""
    member, request = exchange.join(), Request(*task["request"])
    file = _for_life.enter_context(open(member.path(_STEPS), "wb", 0))  # noqa: SIM115

    def after_step() -> None:
        message = {"ending": recorder.ending(), "bytes": file.tell(), "failure": recorder.failure}
        try:
            member.leave(json.dumps(message).encode())
        except OSError:  # The main process has written the recording.
            recorder.end()
        if recorder.has_enough():
            recorder.end()

    recorder = Recorder(request, derived_seed(task["seed"], member.name), file, after_step)
    recorder.for_child = functools.partial(child_recorder, exchange, task)
    return recorder


def watching_child(make_watcher: Callable[[], StepWatcher]) -> Callable[[], None]:
    """Return what a new Python has to call once it has loaded TensorFlow, to be watched from then on."""
    generators = UntouchedGenerators()

    def watch() -> None:
        watcher = make_watcher()
        generators.seed(watcher.seed)
        _for_life.enter_context(watcher.supply.for_python())
        _for_life.enter_context(watcher.watching())

    return watch


def _append(file: IO[bytes], steps: IO[bytes], size: int, ending: Dict[str, Any]) -> None:
    steps.seek(0)
    for start in range(0, size, _CHUNK):
        archive.write_all(file, steps.read(min(_CHUNK, size - start)))
    archive.ArchiveWriter(file).write(ending)
