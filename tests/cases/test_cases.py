"""Small old programs, each standing for one kind of fault, against the answers of real old TensorFlow.

A program's first line names the release that gave its answer. To regenerate one, run the program on
that release and keep the last line of its output as NAME.json.
"""

import json
from pathlib import Path

import pytest

from tf1compat._tf import IS_TF1

PROGRAMS = sorted(Path(__file__).parent.glob("programs/*.py"))


def approximately(expected):
    if isinstance(expected, dict):
        return {key: approximately(value) for key, value in expected.items()}
    if isinstance(expected, list):
        return [approximately(value) for value in expected]
    return pytest.approx(expected, rel=1e-4, abs=1e-6) if isinstance(expected, float) else expected


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.stem)
def test_gives_the_old_answer(cli, program):
    release = program.read_text().splitlines()[0].split()[-1]
    if IS_TF1 and release != "1.15":
        pytest.skip("real 1.15 keeps its own ops")
    expected = json.loads(program.with_suffix(".json").read_text())
    assert cli("run", "--emulate", release, program).answer == approximately(expected)
