"""The known gaps: where the emulation differs from a stored answer, and why."""

from pathlib import Path
from typing import NamedTuple


class Gap(NamedTuple):
    versions: list
    aspects: list
    call: str
    reason: str


def known_gaps():
    lines = (Path(__file__).parent / "known_gaps.txt").read_text().splitlines()
    rows = (line.split(" | ") for line in lines if line and not line.startswith("#"))
    return [Gap(versions.split(), aspects.split(), call, reason) for versions, aspects, call, reason in rows]
