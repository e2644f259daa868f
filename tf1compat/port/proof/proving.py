"""Writing the test of a port, and running it."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Dict, List, NamedTuple, Set

import numpy as np

from tf1compat.importer.children import plain_environment
from tf1compat.numerics import closeness, pairing

TEST_FOLDER = Path("port_test")
_CHECK = Path(__file__).with_name("check")
_OWN_IMPORT = re.compile(r"^from tf1compat\.(?:port\.proof\.check|numerics)\b\.?", re.MULTILINE)


class Fault(NamedTuple):
    """A difference from the old program, or a crash, at a line of the port."""

    file: str
    line: int
    text: str


class Outcome(NamedTuple):
    faults: List[Fault]
    #: What the test could not compare.
    notes: List[str]
    #: How many values were compared, by what they are.
    compared: Dict[str, int]
    #: By file, the lines that ran, outside any step or in one that was compared.
    lines: Dict[str, Set[int]]
    #: A digest of the values that the port fed, if they were not those of the old program.
    other_feeds: str = ""


def write_test(port: Path) -> None:
    (port / TEST_FOLDER).mkdir(exist_ok=True)
    for source in (*_CHECK.glob("*.py"), Path(closeness.__file__), Path(pairing.__file__)):
        (port / TEST_FOLDER / source.name).write_text(_OWN_IMPORT.sub("from .", source.read_text("utf-8")), "utf-8")


def prove(port: Path) -> List[Outcome]:
    """Run the port's test, and return the outcome for each command line.

    If the port feeds other values than the old program, and others again in a second run, the program draws them
    without a seed. Its file is then marked, so that the test feeds the old program's values without comparing them.
    """
    outcomes = _run(port)
    if not any(outcome.other_feeds for outcome in outcomes):
        return outcomes
    repeats = zip(sorted((port / TEST_FOLDER).glob("expected_*.npz")), outcomes, _run(port))
    unseeded = [expected for expected, first, second in repeats if first.other_feeds != second.other_feeds]
    for expected in unseeded:
        with np.load(expected) as stored:
            arrays = dict(stored)
        plan = dict(json.loads(str(arrays.pop("plan"))), has_unseeded_feeds=True)
        np.savez_compressed(expected, plan=json.dumps(plan), **arrays)
    return _run(port) if unseeded else outcomes


def _run(port: Path) -> List[Outcome]:
    environment = plain_environment()
    environment.pop("TF_USE_LEGACY_KERAS", None)
    command = [sys.executable, "-B", "-m", TEST_FOLDER.name]
    finished = subprocess.run(command, cwd=port, env=environment, stdout=subprocess.PIPE, check=True)
    return [
        Outcome(
            [Fault(*fault) for fault in found["faults"]],
            found["notes"],
            found["compared"],
            {file: set(numbers) for file, numbers in found["lines"].items()},
            found["other_feeds"],
        )
        for found in json.loads(finished.stdout)
    ]
