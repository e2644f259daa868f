"""Completing the settings with the version and the dialect that a program's source shows, and saying so."""

import dataclasses
import sys

from tf1compat import locations, versions
from tf1compat.errors import KnownDifferenceWarning, UsageError
from tf1compat.importer.settings import Settings
from tf1compat.source.origins import ProgramOrigin, origin_of
from tf1compat.source.programs import ProgramSource


def completed(settings: Settings, program: ProgramSource) -> Settings:
    """Add to `settings` what `program` shows. Where it shows nothing, what a parent process found still holds."""
    origin = origin_of(program)
    found = dataclasses.replace(
        settings,
        found_version=settings.found_version if origin.version == versions.DEFAULT else str(origin.version),
        found_python2=settings.found_python2 if origin.dialect_evidence is None else origin.is_python2,
        probed_names=tuple(sorted(origin.probed_names)),
    )
    _announce(origin, found.version != settings.version, found.is_python2 and not settings.is_python2)
    if origin.doubts and not settings.given_version:
        place, _, _, message = origin.doubts[0]
        if settings.strict:
            raise UsageError(f"{place}: {message}")
        locations.warn(KnownDifferenceWarning(message), locations.Location(place.file, place.line))
    return found


def _announce(origin: ProgramOrigin, chose_version: bool, chose_python2: bool) -> None:
    choices, flags = [], []
    if chose_version:
        choices.append(f"TensorFlow {origin.version} ({origin.evidence[0]})")
        flags.append("--emulate")
    if chose_python2:
        choices.append(f"Python 2 ({origin.dialect_evidence})")
        flags.append("--python3")
    if choices:
        print(f"tf1compat: running as {' and '.join(choices)}; override with {' or '.join(flags)}", file=sys.stderr)
