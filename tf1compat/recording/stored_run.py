"""A recording, opened for comparison: the processes that it holds, and their steps."""

import os
from collections import defaultdict
from dataclasses import dataclass
from typing import Dict, Generator, List, Optional, Tuple

import numpy as np

from tf1compat.recording import records
from tf1compat.recording.recorder.ops import VariableDescription
from tf1compat.recording.recorder.stages import Sample


@dataclass
class RecordedStep:
    number: int
    line: Optional[str]
    #: Whether its variables and gradients are stored.
    in_full: bool
    #: The class of the error that it raised.
    error: Optional[str]
    #: The variables that it used.
    variables: List[VariableDescription]
    #: The op type behind each injected random value.
    draws: Dict[str, str]
    seeds: List[List[int]]
    uncontrolled: List[str]
    #: Where the first value of each fresh variable came from.
    origins: Dict[str, str]
    own_seeds: List[List[int]]
    #: The stored arrays, by role and then by name.
    arrays: Dict[str, Dict[str, np.ndarray]]
    #: The runs of queues' stages since the step before, each with the stage's name.
    samples: List[Tuple[str, Sample]]


_STEP_FIELDS = ("line", "in_full", "error", "variables", "draws", "seeds", "uncontrolled", "origins", "own_seeds")


class Recording:
    """A recording file. Opening it reads all of it once, so that damage shows before the script starts."""

    def __init__(self, path: str) -> None:
        self.path, self.absolute_path = path, os.path.abspath(path)
        self.version = records.version_of(path)
        #: The closing record of each process, by its name. The main process has none.
        self.processes: Dict[Optional[str], records.Fields] = {}
        count, kind = 0, None
        for fields, _ in records.read(path, with_arrays=False):
            kind = fields["record"]
            count += kind == "step"
            if kind == "end" and fields["steps"] == count and fields["process"] not in self.processes:
                self.processes[fields["process"]], count = fields, 0
            elif kind == "end":
                raise records.damaged(path, "steps are missing")
        if kind != "end" or next(iter(self.processes)) is not None:
            raise records.damaged(path, "steps are missing")
        self.about = self.processes[None]
        if self.about.get("processes", 1) != len(self.processes):
            raise records.damaged(path, "a process is missing")

    def steps(self, process: Optional[str] = None) -> Generator[RecordedStep, None, None]:
        """Yield the steps of one process."""
        to_skip, number, samples = list(self.processes).index(process), 0, []
        for fields, entries in records.read(self.absolute_path):
            if fields["record"] == "end" and not to_skip:
                return
            if to_skip:
                to_skip -= fields["record"] == "end"
                continue
            arrays: Dict[str, Dict[str, np.ndarray]] = defaultdict(dict)
            for role, name, value in entries:
                arrays[role][name] = value
            if fields["record"] == "stage":
                samples.append((fields["stage"], Sample(*(list(arrays[role].values()) for role in Sample._fields))))
            else:
                number += 1
                yield RecordedStep(number, arrays=arrays, samples=samples, **{it: fields[it] for it in _STEP_FIELDS})
                samples = []
