"""Writing a program's steps to a recording as they happen."""

import contextlib
import math
import os
import platform
import random
import sys
import weakref
from typing import Dict, Iterable, List, MutableMapping, NamedTuple, Optional, Set

from tf1compat import locations
from tf1compat.aliases import Nested, Operation, Session
from tf1compat.errors import StopProgram, UsageError
from tf1compat.files import output_path
from tf1compat.recording.recorder import ops
from tf1compat.recording.recorder.archive import MARK, ArchiveWriter, Entry, storable
from tf1compat.recording.recorder.seeding import Seeder, seed_python
from tf1compat.recording.recorder.watcher import Step, StepWatcher, is_tensorflow_error

# By default variables are stored as often as this allows, within a limit.
_BYTES_PER_STEP = 2**20
_LONGEST_GAP = 20


class Request(NamedTuple):
    """The options of `tf1compat record`."""

    output: str
    steps: int
    variables_every: Optional[int] = None
    stop: bool = False


class Recorder(StepWatcher):
    """Records steps inside a `with` block. The file gets its name when it has enough of them, or on `finish()`."""

    def __init__(self, request: Request) -> None:
        self._seed = random.SystemRandom().randrange(1, 2**31)
        super().__init__(Seeder(self._seed, {}))
        #: What the recording says about its origin.
        self.about: Dict[str, object] = {"python": platform.python_version()}
        self._request = request
        self._count = 0
        # For each session, the size of each variable whose initial value is stored.
        self._sizes: MutableMapping[Session, Dict[str, int]] = weakref.WeakKeyDictionary()
        self._files = contextlib.ExitStack()

    def __enter__(self) -> "Recorder":
        partial = self._files.enter_context(output_path(self._request.output, "a recording", MARK))
        self._writer = ArchiveWriter(self._files.enter_context(partial.open("wb")))
        self._files.callback(self._writer.close)
        seed_python(self._seed)
        return self

    def __exit__(self, *_: object) -> None:
        if self.is_on():
            self._ended = True
            self._files.__exit__(UsageError, UsageError("the recording is unfinished"), None)

    def finish(self, status: int) -> int:
        """Keep the recording if the script's exit status means success, and return that status."""
        if not self.is_on():
            return status
        if status != 0:
            print(f"tf1compat: the script failed, so {self._request.output} was not written", file=sys.stderr)
        elif not self._count:
            reason = "".join(f" (it used {way})" for way in sorted(self.unseen))
            raise UsageError(f"nothing to record: no Session.run in the script's main thread computed a value{reason}")
        else:
            self._close(complete=True)
        return status

    def loaded(self, session: Session, variables: Set[Operation]) -> None:
        for variable in variables:
            self._sizes.get(session, {}).pop(variable.name, None)

    def step(self, step: Step) -> Nested:
        plan, sizes = step.plan, self._sizes.setdefault(step.session, {})
        entries = _variable_entries("initial", step.session, (op for op in plan.variables if op.name not in sizes))
        sizes.update((entry.name, entry.value.nbytes) for entry in entries)
        entries += [Entry("feed", tensor.name, storable(step.feeds[tensor.name])) for tensor in plan.feeds]
        in_full = self._stores_variables(plan.count, sum(sizes.get(op.name, 0) for op in plan.variables))
        if in_full:
            entries += _variable_entries("before", step.session, plan.variables)

        tensors = [(("draw", tensor.name), tensor) for tensor in plan.random_values]
        tensors += plan.observed(with_gradients=in_full).items()
        try:
            result, values = step.run(step.feeds, [tensor for _, tensor in tensors])
        except Exception as error:
            if is_tensorflow_error(error):
                self._write(step, entries, in_full, type(error).__name__)
            raise
        entries += [Entry(role, name, storable(value)) for ((role, name), _), value in zip(tensors, values)]
        if in_full:
            entries += _variable_entries("after", step.session, (op for op in plan.variables if op in plan.written))
        self._write(step, entries, in_full, None)
        return result

    def _stores_variables(self, occurrence: int, size: int) -> bool:
        every = self._request.variables_every or min(max(math.ceil(size / _BYTES_PER_STEP), 1), _LONGEST_GAP)
        return occurrence <= 2 or occurrence % every == 0

    def _write(self, step: Step, entries: List[Entry], in_full: bool, error: Optional[str]) -> None:
        self._count += 1
        where = locations.caller()
        fields = {
            "record": "step",
            "line": where and f"{os.path.basename(where.file)}:{where.line}",
            "in_full": in_full,
            "error": error,
            "variables": list(map(ops.describe, step.plan.variables)),
            "draws": {tensor.name: tensor.op.type for tensor in step.plan.random_values},
            "seeds": step.plan.seeds(),
            "uncontrolled": step.plan.uncontrolled,
        }
        self._writer.write(fields, entries)
        if self._count == self._request.steps:
            self._close(complete=False)
            if self._request.stop:
                raise StopProgram

    def _close(self, complete: bool) -> None:
        self._ended = True
        ending = {"steps": self._count, "complete": complete, "unseen": sorted(self.unseen)}
        self._writer.write(dict(self.about, record="end", seed=self._seed, seeds=self.seeder.used, **ending), [])
        self._files.close()
        limit = "" if complete else ", the limit that --steps sets"
        print(f"tf1compat: recorded {self._count} steps in {self._request.output}{limit}", file=sys.stderr)
        for way in sorted(self.unseen):
            print(f"tf1compat: the script used {way}, so `compare` will not be able to give a verdict", file=sys.stderr)


def _variable_entries(role: str, session: Session, wanted: Iterable[Operation]) -> List[Entry]:
    return [Entry(role, variable.name, value) for variable, value in ops.storable_values(session, wanted).items()]
