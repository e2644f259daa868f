"""Noting which checkpoints a run writes, and which it reads that were there before it."""

import os
from typing import Dict, List, Mapping, Optional

import numpy as np

from tf1compat.recording.recorder.archive import storable
from tf1compat.recording.recorder.initializers import FirstValue


class Checkpoints:
    """A `Saver` feeds its ops the path, so the feeds of a run tell which checkpoint it is about."""

    def __init__(self) -> None:
        #: The folders into which the run has saved, as the program named them.
        self.folders: List[str] = []
        #: The checkpoints that it has restored without having saved them.
        self.found: List[str] = []
        self._saved: Dict[str, Dict[str, FirstValue]] = {}

    def saved(self, feeds: Mapping[str, np.ndarray], fresh: Dict[str, FirstValue]) -> None:
        """Follow a run that saves, while no step has used the variables in `fresh`."""
        path = _path_in(feeds)
        if path is not None:
            self._saved[os.path.abspath(path)] = fresh
            self.folders = sorted({*self.folders, os.path.dirname(path) or os.curdir})

    def restored(self, feeds: Mapping[str, np.ndarray]) -> Dict[str, FirstValue]:
        """Follow a run that restores, and return the variables that were fresh when its checkpoint was saved."""
        path = _path_in(feeds)
        if path is not None and os.path.abspath(path) not in self._saved:
            self.found.append(os.path.abspath(path))
        return self._saved.get(os.path.abspath(path), {}) if path else {}


def _path_in(feeds: Mapping[str, np.ndarray]) -> Optional[str]:
    texts = [storable(value) for value in feeds.values() if value.dtype.kind in "OSU" and value.size == 1]
    return os.fsdecode(texts[0].flat[0]) if texts else None
