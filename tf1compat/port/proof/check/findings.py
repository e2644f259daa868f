"""What the test finds: faults, the numbers of values that it compared, and the lines of the port that ran."""

import collections
import contextlib
import hashlib
import re
import sys
import traceback
from pathlib import Path
from types import FrameType
from typing import Any, Counter, Dict, Iterable, Iterator, List, Optional, Set, Tuple

import tensorflow as tf

Line = Tuple[str, int]


class Findings:
    def __init__(self, root: Path) -> None:
        self.faults: List[Tuple[str, int, str]] = []
        self.notes: List[str] = []
        self.compared: Counter[str] = collections.Counter()
        #: A digest of the fed values that were not those of the old program.
        self.other_feeds = hashlib.sha1()
        self.lines: Set[Line] = set()
        self._prefix = str(root / "_")[:-1]
        self._traced: Optional[Set[Line]] = None

    def fault(self, text: str, stack: Iterable[traceback.FrameSummary] = ()) -> None:
        """Note a fault at the innermost line of the port in `stack`, unless that line has one already."""
        frames = [frame for frame in stack or traceback.extract_stack() if self._is_users(frame.filename)]
        place = (frames[-1].filename[len(self._prefix) :], frames[-1].lineno or 0) if frames else ("", 0)
        if all(fault[:2] != place for fault in self.faults):
            self.faults.append((*place, text))

    def crashed(self, error: BaseException) -> None:
        traceback.print_exception(type(error), error, error.__traceback__)
        lines = [line.strip() for line in re.sub(r"\x1b\[\d+m", "", str(error)).splitlines() if line.strip()]
        # An error in a graph ends with its cause, and then with the op in double brackets.
        gist = (
            [line for line in lines if not line.startswith("[[")][-1:]
            if isinstance(error, tf.errors.OpError)
            else lines[:2]
        )
        text = f"the port stops here with {type(error).__name__}: {' '.join(gist)[:300]}"
        self.fault(text, traceback.extract_tb(error.__traceback__))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def as_json(self) -> Dict[str, object]:
        lines = collections.defaultdict(list)
        for file, line in self.lines:
            lines[file[len(self._prefix) :]].append(line)
        digest = self.other_feeds.hexdigest() if self.other_feeds.digest() != hashlib.sha1().digest() else ""
        return {
            "faults": self.faults,
            "notes": self.notes,
            "compared": self.compared,
            "lines": lines,
            "other_feeds": digest,
        }

    @contextlib.contextmanager
    def following_lines(self) -> Iterator[None]:
        sys.settrace(lambda frame, *_: self._on_line if self._is_users(frame.f_code.co_filename) else None)
        try:
            yield
        finally:
            sys.settrace(None)

    @contextlib.contextmanager
    def tracing_step(self) -> Iterator[Set[Line]]:
        """Yield the lines that build a step's graph in the block. They count only once that step is compared."""
        outer, self._traced = self._traced, set()
        try:
            yield self._traced
        finally:
            self._traced = outer

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        lines = self.lines if self._traced is None or tf.executing_eagerly() else self._traced
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return self._on_line

    def _is_users(self, file: str) -> bool:
        return file.startswith(self._prefix) and not file.endswith("tf2_support.py")
