"""The versions of TensorFlow and Python that a project asks for, in its requirements, setup.py or conda file."""

import os
import re
from pathlib import Path
from typing import Iterable, Iterator, List, NamedTuple, Optional, Tuple

from tf1compat.source.dialect_signs import Sign, Strength
from tf1compat.source.files import shortened
from tf1compat.source.findings import Finding, Place
from tf1compat.versions import VERSIONS, Version

_FILES = (
    *("[Rr]equirements.txt", "*[Rr]equirements*.txt", "requirements/*.txt"),
    *("env*.y*ml", "conda*.y*ml", "*[-_]env.y*ml", "setup.py", "setup.cfg", "Pipfile", "pyproject.toml"),
)
_LARGEST_FILE = 2**20

_NUMBER = r"\d+(?:\.\d+){0,2}"
_CLAUSE = rf"(===?|~=|[<>]=?|!=|=)\s*({_NUMBER})"
_TENSORFLOW = r"(?<![\w.-])tensorflow(?:[-_](?:gpu|cpu|mkl))?(?:\[\w+\])?"
# The optional part in the middle is Pipfile's: tensorflow = "==1.4".
_REQUIREMENT = re.compile(rf"{_TENSORFLOW}(?:\s*=\s*\")?\s*\(?((?:{_CLAUSE}[\w.*]*\s*,?\s*)+)", re.IGNORECASE)
_WHEEL = re.compile(rf"{_TENSORFLOW}-({_NUMBER})\w*-(?:cp|py)\d", re.IGNORECASE)
_PYTHON = re.compile(
    r"(?:-\s*python\s*==?\s*|^\s*python_version\s*=\s*\"|python_requires\s*=\s*['\"]?[>=~]=\s*)([23])\b"
)
_ONLY_PYTHON2 = re.compile(r"-\s*python\s*=|python_version|<\s*3(?:\.0)?(?![.\d])|==")


class TensorFlowPin(NamedTuple):
    #: The versions that it admits, oldest first.
    versions: List[Version]
    finding: Finding


def tensorflow_pin(folders: Iterable[Path]) -> Optional[TensorFlowPin]:
    """Return the first requirement that admits a TensorFlow before 2. A pin of 2.x was made after the code."""
    for place, line in declaration_lines(folders):
        requirement, wheel = _REQUIREMENT.search(line), _WHEEL.search(line)
        match = wheel or requirement
        if match is not None:
            clauses = [("==", match[1])] if wheel else re.findall(_CLAUSE, match[1])
            versions = _admitted(clauses)
            if versions:
                return TensorFlowPin(versions, Finding(place, "pin", "tensorflow", f"requires {match[0].strip()}"))
    return None


def python_pin(folders: Iterable[Path]) -> Optional[Sign]:
    """Return the first requirement that admits only one of the Pythons, as a sign of the dialect."""
    for place, line in declaration_lines(folders):
        match = _PYTHON.search(line)
        if match is not None and (match[1] == "3" or _ONLY_PYTHON2.search(line)):
            return Sign(
                Strength[f"PYTHON{match[1]}_PIN"], Finding(place, "pin", "python", f"requires Python {match[1]}")
            )
    return None


def _admitted(clauses: List[Tuple[str, str]]) -> List[Version]:
    from packaging.specifiers import SpecifierSet

    specifiers = SpecifierSet(",".join(_specifier(operator, number) for operator, number in clauses))
    # Releases before 0.12 are emulated as 0.12.
    candidates = [*(Version(0, minor) for minor in range(5, 12)), *VERSIONS]
    fitting = [version for version in candidates if any(f"{version}.{patch}" in specifiers for patch in range(6))]
    return sorted({max(version, VERSIONS[0]) for version in fitting})


def _specifier(operator: str, number: str) -> str:
    if operator in ("=", "==", "===") or (operator == "~=" and "." not in number):
        return f"=={'.'.join(number.split('.')[:2])}.*"
    return operator + number


def declaration_lines(folders: Iterable[Path]) -> Iterator[Tuple[Place, str]]:
    """Yield the lines of the files in which a project may declare what it needs, without their comments."""
    for file in (file for folder in folders for pattern in _FILES for file in sorted(folder.glob(pattern))):
        if file.is_file() and file.stat().st_size <= _LARGEST_FILE and os.access(file, os.R_OK):
            # Pins are ASCII. Without its zero bytes, so is the UTF-16 that PowerShell makes of `pip freeze`.
            text = file.read_bytes().replace(b"\0", b"").decode("ascii", "ignore")
            for number, line in enumerate(text.splitlines(), 1):
                yield Place(str(shortened(file)), number), line.partition("#")[0]
