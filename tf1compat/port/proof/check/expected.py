"""Reading the values that the old program had: a NumPy archive, with a description in JSON under the key "plan"."""

import json
from typing import Any, Dict, List, Optional

import numpy as np


class OldStep:
    """One run of the old program's graph."""

    def __init__(self, described: Dict[str, Any], archive: Any) -> None:
        #: The old file and line.
        self.site: str = described["site"]
        #: The functions that stand for it in the port, each with the positions of the fetches that it still returns.
        #: There is none if a library ran it, as an Estimator or Keras does.
        self.callers: Dict[str, Optional[List[int]]] = described["callers"]
        #: Whether its variables and gradients are known.
        self.is_checked: bool = described["is_checked"]
        self.error: Optional[str] = described["error"]
        self.variables: List[str] = described["variables"]
        #: The type of the op behind each of its random values and input batches.
        self.draws: Dict[str, str] = described["draws"]
        #: The seeds of its random ops inside loops and conditions.
        self.seeds: List[List[int]] = described["seeds"]
        self.is_uncontrolled: bool = described["is_uncontrolled"]
        #: The variables that it read and wrote in no fixed order, and the values, by role and name, that this reaches.
        self.raced_variables: List[str] = described["races"][0]
        self.raced_values = [(role, _plain(name)) for role, name in described["races"][1]]
        self._keys: Dict[str, Dict[str, str]] = described["arrays"]
        self._archive = archive

    def arrays(self, role: str) -> Dict[str, np.ndarray]:
        """Return by name the arrays of one role: feed, draw, argument, fetch, gradient, initial, before or after."""
        found = {name: self._archive[key] for name, key in self._keys.get(role, {}).items()}
        return {name: value.astype(object) if value.dtype.kind == "S" else value for name, value in found.items()}

    def results(self) -> Dict[str, np.ndarray]:
        """Return what the program itself fetched, by the places that a port's step gives the same values."""
        return {_plain(place): value for place, value in self.arrays("fetch").items()}


def _plain(name: str) -> str:
    """Drop what a monitored session put before the place of each result."""
    return name.replace("['caller']", "")


class Expected:
    def __init__(self, path: str) -> None:
        archive = np.load(path)
        plan = json.loads(str(archive["plan"]))
        self.program: Dict[str, Any] = plan["program"]
        self.working_directory: str = plan["working_directory"]
        #: When the old program was started, in seconds since 1970.
        self.started: float = plan["started"]
        #: The seed of Python's and NumPy's generators.
        self.seed: int = plan["seed"]
        #: By op type, the seeds of all random ops inside loops and conditions.
        self.seeds: Dict[str, List[List[int]]] = plan["seeds"]
        #: Whether the old program came to its end.
        self.is_complete: bool = plan["complete"]
        self.is_python2: bool = plan["is_python2"]
        self.has_unseeded_feeds: bool = plan.get("has_unseeded_feeds", False)
        self.steps = [OldStep(step, archive) for step in plan["steps"]]
