"""The tables of calls, each with its stored answers and its known gaps.

For a table named T:

- `calls/T.txt` has one Python expression on each line.
- `answers/T/VERSION.json.xz` has what a real release answered. A table needs no answers but those of 1.15.
- `known_gaps/T.txt`, if the emulation differs anywhere, has lines of `versions | aspects | call | reason`.
  differences.py defines the aspects. Where numbers or seeds differ, the reason is followed by `[warns: TEXT]` for each
  warning that tells the user so. TEXT is the part of its message that names the call.

This module also runs on the real old releases, under Python 3.6 and without tf1compat.
"""

import collections
import json
import lzma
import re
from pathlib import Path

FOLDER = Path(__file__).parent

Gap = collections.namedtuple("Gap", "versions aspects call reason warnings")


def names():
    return sorted(path.stem for path in FOLDER.glob("calls/*.txt"))


def calls(table):
    return _lines(FOLDER / "calls" / f"{table}.txt")


def known_gaps(table):
    path = FOLDER / "known_gaps" / f"{table}.txt"
    return [_gap(line) for line in _lines(path)] if path.exists() else []


def _gap(line):
    # A call may hold the separator too, as an operator.
    versions, aspects, *call, reason = line.split(" | ")
    return Gap(versions.split(), aspects.split(), " | ".join(call), reason, re.findall(r"\[warns: (.+?)\]", reason))


def load_answers(table):
    """The stored answers of a table, by version and then by call."""
    return {
        path.name[: -len(".json.xz")]: json.loads(lzma.decompress(path.read_bytes()).decode())
        for path in sorted((FOLDER / "answers" / table).glob("*.json.xz"))
    }


def store_answers(table, version, answers):
    path = FOLDER / "answers" / table / f"{version}.json.xz"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(lzma.compress(json.dumps(answers, sort_keys=True).encode()))


def _lines(path):
    return [line.strip() for line in path.read_text().splitlines() if line.strip() and not line.startswith("#")]
