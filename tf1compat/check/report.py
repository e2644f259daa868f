"""What `check` reports."""

from dataclasses import dataclass, field
from typing import List

from tf1compat.source.findings import Finding


@dataclass
class Report:
    files: int
    #: The version that the code was written for.
    version: str
    evidence: List[Finding]
    python2: bool
    #: Calls that another version, which fits the evidence as well, read differently.
    doubts: List[Finding]
    commands: List[str] = field(default_factory=list)
    blockers: List[Finding] = field(default_factory=list)
    #: Would be blockers, but for a `try` or a test of the version around them.
    guarded: List[Finding] = field(default_factory=list)
    custom_gradients: List[Finding] = field(default_factory=list)
