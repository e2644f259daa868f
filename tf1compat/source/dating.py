"""Deciding which TensorFlow a program was written for."""

import re
from pathlib import Path
from typing import Iterator, List, NamedTuple, Optional, Sequence, Set, Tuple

from tf1compat.history import names
from tf1compat.source import call_forms, pins
from tf1compat.source.findings import Finding
from tf1compat.source.modules import ModuleSummary
from tf1compat.source.programs import ProgramSource
from tf1compat.source.uses import Use
from tf1compat.versions import DEFAULT, VERSIONS, Version

_OLDEST = VERSIONS[0]
# These went before 0.12, the first release that the history covers.
_BEFORE_HISTORY = re.compile(
    r"inv|list_diff|batch_(?:cholesky|matrix_|self_adjoint|i?fft|svd)\w*|image\.per_image_whitening|nn\.deconv2d"
    r"|models\..*"
)
_COMPAT_V1 = Version(1, 13)
_EVIDENCE_SHOWN = 5


class _Clue(NamedTuple):
    first: Version
    last: Version
    finding: Finding
    in_branch: bool


def date(program: ProgramSource, project: Sequence[Path]) -> Tuple[Version, List[Finding], List[Finding]]:
    """Return the newest version that fits the code and any pin that agrees with it, its evidence, and the doubts.

    Code cannot be older than its newest name, but a program that was upgraded keeps old names in branches that it
    never takes. So where clues disagree the newer ones count, and a pin outweighs an old name in a branch.
    """
    uses = [
        (path, use)
        for module in program.modules
        for path, use in _tensorflow_uses(module)
        if program.counts_on(module, use.context)
    ]
    clues = [clue for path, use in uses for clue in _clues(path, use)]
    earliest = max((clue.first for clue in clues), default=_OLDEST)
    clues = [clue for clue in clues if clue.last >= earliest]
    pin = pins.tensorflow_pin(project)
    if pin is not None and all(clue.in_branch for clue in clues if clue.last < pin.versions[0]):
        clues = [clue for clue in clues if clue.last >= pin.versions[0]]
    latest = min((clue.last for clue in clues), default=DEFAULT)
    fitting = [version for version in VERSIONS if earliest <= version <= latest]

    clues.sort(key=lambda clue: (clue.last, -VERSIONS.index(clue.first)))
    evidence = [clue.finding for clue in clues]
    if pin is not None and set(pin.versions) & set(fitting):
        fitting = [version for version in fitting if version in pin.versions]
        evidence.insert(0 if fitting[-1] == pin.versions[-1] else len(evidence), pin.finding)
    distinct = {finding.message: finding for finding in reversed(evidence)}
    evidence = [finding for finding in evidence if distinct[finding.message] is finding]
    return fitting[-1], evidence[:_EVIDENCE_SHOWN], list(_doubts(uses, fitting))


def probed_names_of_0x(program: ProgramSource) -> Set[str]:
    """Return the public names of 0.x that the program tests for, and never counts on."""
    probed, needed = set(), set()
    for path, use in (found for module in program.modules for found in _tensorflow_uses(module)):
        name = _name_of_0x(path)
        if name and not use.context.guarded:
            needed.add(name)
        elif name and (use.is_probe or use.context.in_try):
            probed.add(name)
    return probed - needed


def _tensorflow_uses(module: ModuleSummary) -> Iterator[Tuple[str, Use]]:
    """Yield each use of TensorFlow, with its path below `tensorflow`."""
    for use in module.uses:
        package, _, path = use.path.partition(".")
        if package == "tensorflow" or use.path == "._parse_flags":
            yield path if package else use.path, use


def _clues(path: str, use: Use) -> Iterator[_Clue]:
    span = _span_of(path)
    if span is not None and span != (_OLDEST, DEFAULT):
        first, last = span
        when = f"came in {first}" if last == DEFAULT else f"existed up to {last}"
        yield _Clue(first, last, Finding(use.place, "name", use.path, f"{use.path} {when}"), use.context.in_branch)
    for what, first, last in call_forms.forms_of(path, use.call) if use.call else ():
        when = f"came in {first}" if last == DEFAULT else f"worked up to {last}"
        yield _Clue(first, last, Finding(use.place, "call", use.path, f"{what} {when}"), use.context.in_branch)


def _span_of(path: str) -> Optional[names.Span]:
    if path.startswith("compat.v1"):
        return _COMPAT_V1, DEFAULT
    return (_OLDEST, _OLDEST) if _BEFORE_HISTORY.fullmatch(path) else names.versions_of(path)


def _name_of_0x(path: str) -> Optional[str]:
    """Return the start of a public path that no release after 0.12 had, if there is one."""
    parts = path.split(".")
    starts = (".".join(parts[:length]) for length in range(1, len(parts) + 1) if parts[0] not in ("contrib", "python"))
    return next((start for start in starts if _span_of(start) == (_OLDEST, _OLDEST)), None)


def _doubts(uses: Sequence[Tuple[str, Use]], fitting: Sequence[Version]) -> Iterator[Finding]:
    for path, use in uses:
        ambiguity = call_forms.ambiguity_of(path, use.call) if use.call else None
        if ambiguity is not None and fitting[0] < ambiguity.since <= fitting[-1]:
            earlier = ambiguity.since.previous
            message = (
                f"{use.path} is read as in TensorFlow {fitting[-1]}, but up to {earlier} it "
                f"{ambiguity.earlier_reading}, and nothing shows which is meant. "
                f"Say so with --emulate {earlier} or --emulate {fitting[-1]}."
            )
            yield Finding(use.place, "call", use.path, message)
