"""What `check` reports."""

from dataclasses import dataclass, field
from typing import List, NamedTuple, Optional


class Place(NamedTuple):
    file: str
    line: int
    #: In a notebook, the cell, counted from 1; `line` then counts within it.
    cell: Optional[int] = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.cell is None else f"{self.file}:cell {self.cell}:{self.line}"


class Finding(NamedTuple):
    place: Place
    kind: str
    subject: str
    message: str


@dataclass
class Report:
    files: int
    #: The version that the code was written for.
    version: str
    evidence: List[Finding]
    python2: bool
    commands: List[str] = field(default_factory=list)
    blockers: List[Finding] = field(default_factory=list)
    #: Would be blockers, but for a `try` or a test of the version around them.
    guarded: List[Finding] = field(default_factory=list)
    custom_gradients: List[Finding] = field(default_factory=list)
