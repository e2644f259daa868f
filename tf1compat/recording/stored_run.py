"""A recording, opened for comparison."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Dict, Generator, List, Optional

import numpy as np

from tf1compat.recording.recorder import archive
from tf1compat.recording.recorder.ops import VariableDescription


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
    #: The stored arrays, by role and then by name.
    arrays: Dict[str, Dict[str, np.ndarray]]


_STEP_FIELDS = ("line", "in_full", "error", "variables", "draws", "seeds", "uncontrolled")
_END_FIELDS = ("steps", "complete", "unseen", "seed", "seeds", "python", "tensorflow", "emulated", "arguments")


class Recording:
    """A recording file. Opening it reads all of it once, so that damage shows before the script starts."""

    def __init__(self, path: str) -> None:
        self.path = path
        count, last = 0, {}
        for fields, _ in archive.read(path):
            expected = _END_FIELDS if fields.get("record") == "end" else _STEP_FIELDS
            if not all(name in fields for name in expected):
                raise archive.damaged(path, "a record is incomplete")
            count, last = count + 1, fields
        if last.get("record") != "end" or last["steps"] != count - 1:
            raise archive.damaged(path, "steps are missing")
        #: The closing record.
        self.about: Dict[str, Any] = last

    def steps(self) -> Generator[RecordedStep, None, None]:
        for number, (fields, entries) in enumerate(archive.read(self.path), 1):
            if fields["record"] == "step":
                arrays: Dict[str, Dict[str, np.ndarray]] = defaultdict(dict)
                for role, name, value in entries:
                    arrays[role][name] = value
                yield RecordedStep(number, arrays=arrays, **{name: fields[name] for name in _STEP_FIELDS})
