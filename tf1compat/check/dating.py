"""Which TensorFlow the code was written for."""

import ast
import re
from pathlib import Path
from typing import Dict, Iterable, Iterator, List, NamedTuple, Optional, Tuple

from tf1compat.check.findings import Finding, Place
from tf1compat.check.uses import Use
from tf1compat.emulation import DEFAULT, RELEASES, Version
from tf1compat.legacy import history

_VERSIONS = [Version.parse(release) for release in RELEASES]
_OLDEST = _VERSIONS[0]
_PIN = re.compile(r"\s*tensorflow(?:[-_]gpu)?\s*(?:==|~=)\s*([01])\.(\d+)", re.IGNORECASE)
_LOGITS_FIRST = re.compile(r"tensorflow\.nn\.(?:sparse_softmax|softmax|sigmoid)_cross_entropy_with_logits")
_CELL_VARIABLES = {
    r"Cell/.*Linear/(?:Matrix|Bias)$": _OLDEST,
    r"(?:rnn|lstm|gru)_cell/.*(?:weights|biases)$": Version(1, 1),
}
_EVIDENCE_SHOWN = 5


class Clue(NamedTuple):
    first: Version
    last: Version
    finding: Finding


def date(uses: Iterable[Use], folders: Iterable[Path]) -> Tuple[Version, List[Finding]]:
    """The newest version that fits most clues, and those that speak for it most closely."""
    clues: Dict[str, Clue] = {}
    for clue in (*_pins(folders), *(_clue(use) for use in uses if not use.guarded)):
        if clue is not None:
            clues.setdefault(clue.finding.message, clue)
    version = max(_VERSIONS, key=lambda it: (sum(clue.first <= it <= clue.last for clue in clues.values()), it))
    fitting = [clue for clue in clues.values() if clue.first <= version <= clue.last]
    fitting.sort(key=lambda clue: (clue.last, -_VERSIONS.index(clue.first)))
    return version, [clue.finding for clue in fitting[:_EVIDENCE_SHOWN]]


def _pins(folders: Iterable[Path]) -> Iterator[Clue]:
    for file in (file for folder in folders for file in sorted(folder.glob("requirements*.txt")) if file.is_file()):
        for number, line in enumerate(file.read_text("utf-8-sig", "replace").splitlines(), 1):
            pin = _PIN.match(line)
            if pin:
                version = min(max(Version(int(pin[1]), int(pin[2])), _OLDEST), DEFAULT)
                finding = Finding(Place(str(file), number), "pin", "tensorflow", f"requires {line.strip()}")
                yield Clue(version, version, finding)


def _clue(use: Use) -> Optional[Clue]:
    habit = _habit(use)
    if habit is not None:
        last, what = habit
        return Clue(_OLDEST, last, Finding(use.place, "call", use.path, f"{what} worked up to {last}"))
    span = history.versions_of(use.path.partition(".")[2]) if use.path.startswith("tensorflow.") else None
    if span is None or span == (_OLDEST, DEFAULT):
        return None
    first, last = span
    when = f"came in {first}" if last == DEFAULT else f"existed up to {last}"
    return Clue(first, last, Finding(use.place, "name", use.path, f"{use.path} {when}"))


def _habit(use: Use) -> Optional[Tuple[Version, str]]:
    """A way of calling that ended with some version, though the name stayed."""
    if use.path.endswith("._parse_flags"):
        return Version(1, 4), "FLAGS._parse_flags()"
    for keyword in use.call.keywords if use.call and use.path in ("tensorflow.concat", "tensorflow.split") else ():
        if keyword.arg in ("concat_dim", "split_dim"):
            return _OLDEST, f"{use.path} with {keyword.arg}"
    if use.path == "tensorflow.get_variable" and use.call and use.call.args:
        name = _constant(use.call.args[0])
        for pattern, last in _CELL_VARIABLES.items():
            if isinstance(name, str) and re.search(pattern, name):
                return last, f"asking for a cell's variable as {name!r}"
    arguments = use.call.args if use.call else []
    if len(arguments) >= 2 and use.path in ("tensorflow.concat", "tensorflow.split") and _is_integer(arguments[0]):
        return _OLDEST, f"{use.path} with the axis first"
    if len(arguments) >= 2 and _LOGITS_FIRST.fullmatch(use.path):
        return _OLDEST, f"{use.path} with positional (logits, labels)"
    return None


def _is_integer(node: ast.AST) -> bool:
    return isinstance(_constant(node), int)


def _constant(node: ast.AST) -> object:
    try:
        return ast.literal_eval(node)
    except (TypeError, ValueError):
        return None
