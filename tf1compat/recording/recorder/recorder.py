"""Writing the steps of one process to a file as they happen."""

import collections
import math
import os
import weakref
from typing import IO, Any, Callable, Counter, Dict, Iterable, List, MutableMapping, NamedTuple, Optional

import numpy as np

from tf1compat import locations
from tf1compat.aliases import Nested, Operation, Session
from tf1compat.recording.recorder import ops
from tf1compat.recording.recorder.archive import ArchiveWriter, Entry, TooLarge, sample_of, storable
from tf1compat.recording.recorder.initializers import FirstValue
from tf1compat.recording.recorder.plan import StepPlan
from tf1compat.recording.recorder.watcher import Step, StepWatcher, is_tensorflow_error
from tf1compat.session.seeds import is_random, seeds_of

# By default, variables are stored as often as keeps them within this many bytes for each step.
_BYTES_PER_STEP = 3.5e6
# A step that is stored in full holds each variable before and after, and the gradients of some.
_COPIES = 2.5
_SAMPLES_OF_A_STAGE = 4


class Request(NamedTuple):
    """The options of `tf1compat record`."""

    output: str
    steps: int
    variables_every: Optional[int] = None
    stop: bool = False


class Recorder(StepWatcher):
    """Records into `file`, and calls `after_step` once each step is written, or has failed to be."""

    def __init__(self, request: Request, seed: int, file: IO[bytes], after_step: Callable[[], None]) -> None:
        super().__init__(seed, {}, _SAMPLES_OF_A_STAGE)
        self.count = 0
        #: Why it could not go on, such as a full disk.
        self.failure: Optional[str] = None
        self._request, self._writer, self._after_step = request, ArchiveWriter(file), after_step
        # For each session, the size of each variable whose initial value is stored.
        self._sizes: MutableMapping[Session, Dict[Operation, int]] = weakref.WeakKeyDictionary()
        self._stored_in_full: MutableMapping[StepPlan, int] = weakref.WeakKeyDictionary()
        self._samples_written: Counter[str] = collections.Counter()

    def end(self) -> None:
        self._ended = True

    def has_enough(self) -> bool:
        return self.count == self._request.steps or self.failure is not None

    def ending(self) -> Dict[str, Any]:
        """Return the fields with which its steps end."""
        return {
            "record": "end",
            "steps": self.count,
            "unseen": sorted(self.unseen),
            "seed": self.seed,
            "seeds": self.seeder.used,
            "saved_in": self.checkpoints.folders,
            "found_checkpoint": bool(self.checkpoints.found),
        }

    def step(self, step: Step) -> Nested:
        plan, sizes = step.plan, self._sizes.setdefault(step.session, {})
        fresh = step.fresh.take(plan.variables)
        new = [op for op in plan.variables if op in fresh or op not in sizes]
        fields: Dict[str, Any] = {
            "origins": {op.name: first.origin for op, first in fresh.items()},
            "own_seeds": own_seeds(plan, fresh.values()),
        }
        entries = [Entry("probe", op.name, first.probe) for op, first in fresh.items() if first.probe is not None]
        initial = ops.storable_values(step.session, new)
        sizes.update((op, value.nbytes) for op, value in initial.items())
        entries += _entries("initial", _by_name(initial))
        entries += [Entry("feed", tensor.name, storable(step.feeds[tensor.name])) for tensor in plan.feeds]
        fields["in_full"] = in_full = self._stores_variables(plan, sum(sizes.get(op, 0) for op in plan.variables))
        if in_full:
            self._stored_in_full[plan] = self._stored_in_full.get(plan, 0) + 1
            others = ops.storable_values(step.session, [op for op in plan.variables if op not in initial])
            entries += _entries("before", _by_name({**initial, **others}))

        tensors = [(("draw", tensor.name), tensor) for tensor in plan.random_values]
        tensors += [(("unordered", place), tensor) for place, tensor in plan.unordered.items()]
        tensors += plan.observed(with_gradients=in_full).items()
        try:
            result, values = step.run(step.feeds, [tensor for _, tensor in tensors])
        except Exception as error:
            if is_tensorflow_error(error):
                self._write(step, dict(fields, error=type(error).__name__), entries)
            raise
        entries += [Entry(role, name, storable(value)) for ((role, name), _), value in zip(tensors, values)]
        del values
        after = _by_name(ops.storable_values(step.session, [op for op in plan.variables if op in plan.written]))
        samples = {name: sample_of(value) for name, value in after.items()}
        entries += _entries("after", after) if in_full else _entries("sample", samples)
        self._write(step, dict(fields, error=None), entries)
        return result

    def _stores_variables(self, plan: StepPlan, size: int) -> bool:
        if plan.count <= 2:
            return True
        if self._request.variables_every:
            return plan.count % self._request.variables_every == 0
        return plan.count >= (self._stored_in_full.get(plan, 0) + 1) * math.ceil(_COPIES * size / _BYTES_PER_STEP)

    def _write(self, step: Step, fields: Dict[str, Any], entries: List[Entry]) -> None:
        where, drawn = locations.caller(), {entry.name for entry in entries if entry.role == "draw"}
        fields.update(
            record="step",
            line=where and f"{os.path.basename(where.file)}:{where.line}",
            variables=list(map(ops.describe, step.plan.variables)),
            draws={it.name: it.op.type for it in step.plan.random_values if it.name in drawn},
            seeds=step.plan.seeds(),
            uncontrolled=step.plan.uncontrolled,
        )
        try:
            self._write_samples()
            self._writer.write(fields, entries)
            self.count += 1
        except (OSError, TooLarge) as error:
            self.failure = getattr(error, "strerror", None) or str(error)
        self._after_step()

    def _write_samples(self) -> None:
        for stage in self.stages.known():
            for sample in stage.samples[self._samples_written[stage.name] :]:
                self._samples_written[stage.name] += 1
                parts = zip(sample._fields, sample)
                entries = [Entry(role, str(index), one) for role, part in parts for index, one in enumerate(part)]
                self._writer.write({"record": "stage", "stage": stage.name}, entries)


def own_seeds(plan: StepPlan, fresh: Iterable[FirstValue]) -> List[List[int]]:
    """Return the seeds that the program gave to the random ops whose values a step is given."""
    random_ops = {tensor.op for tensor in plan.random_values if is_random(tensor.op)}
    return sorted([*filter(any, map(seeds_of, random_ops)), *(seeds for first in fresh for seeds in first.seeds)])


def _by_name(values: Dict[Operation, np.ndarray]) -> Dict[str, np.ndarray]:
    return {variable.name: value for variable, value in values.items()}


def _entries(role: str, values: Dict[str, np.ndarray]) -> List[Entry]:
    return [Entry(role, name, value) for name, value in values.items()]
