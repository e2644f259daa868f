"""The options under which old code runs, and completing them with what the program's source shows."""

import dataclasses
import os
import sys
from typing import Any, Iterable, Mapping, Optional, Tuple, Union

from tf1compat import locations, versions
from tf1compat.errors import KnownDifferenceWarning, UsageError
from tf1compat.source.origins import ProgramOrigin, origin_of
from tf1compat.source.programs import ProgramSource


@dataclasses.dataclass(frozen=True)
class Settings:
    """What the user asked for (see `tf1compat.install`), and what was found in the program's source."""

    emulate: Optional[str] = None
    legacy: Tuple[str, ...] = ()
    modern: Tuple[str, ...] = ()
    strict: bool = False
    python2: Optional[bool] = None
    any_numpy: bool = False
    fast: bool = False
    cache_runs: bool = True
    verbose: bool = False

    #: The version that the source points to, if that is not the default.
    found_version: Optional[str] = None
    #: Whether the source is Python 2; None if nothing in it tells.
    found_python2: Optional[bool] = None
    #: Names of 0.x that the source tests for.
    probed_names: Tuple[str, ...] = ()

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Settings":
        """Return the settings whose `vars` have been through JSON."""
        return cls(**{name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()})  # type: ignore[arg-type]

    @property
    def given_version(self) -> Optional[str]:
        return self.emulate or os.environ.get(versions.VARIABLE) or None

    @property
    def version(self) -> versions.Version:
        return versions.Version.parse(self.given_version or self.found_version or str(versions.DEFAULT))

    @property
    def is_python2(self) -> bool:
        return bool(self.found_python2 if self.python2 is None else self.python2)

    @property
    def dialect_is_unknown(self) -> bool:
        return self.python2 is None and self.found_python2 is None

    def with_options(self, legacy: Iterable[str] = (), modern: Iterable[str] = (), **options: Any) -> "Settings":
        """Return these settings with the options that are not None. Packages are added to those named before."""
        legacy, modern = _names(legacy), _names(modern)
        return dataclasses.replace(
            self,
            legacy=_names(name for name in self.legacy + legacy if name not in modern),
            modern=_names(name for name in self.modern + modern if name not in legacy),
            **{name: value for name, value in options.items() if value is not None},
        )

    def completed(self, program: ProgramSource) -> "Settings":
        """Add what `program` shows. Where it shows nothing, what a parent process found still holds."""
        origin = origin_of(program)
        found = dataclasses.replace(
            self,
            found_version=self.found_version if origin.version == versions.DEFAULT else str(origin.version),
            found_python2=self.found_python2 if origin.dialect_evidence is None else origin.is_python2,
            probed_names=tuple(sorted(origin.probed_names)),
        )
        _announce(origin, found.version != self.version, found.is_python2 and not self.is_python2)
        if origin.doubts and not self.given_version:
            place, _, _, message = origin.doubts[0]
            if self.strict:
                raise UsageError(f"{place}: {message}")
            locations.warn(KnownDifferenceWarning(message), locations.Location(place.file, place.line))
        return found


def _names(names: Union[str, Iterable[str]]) -> Tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(names))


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
