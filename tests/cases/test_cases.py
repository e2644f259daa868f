"""Small old programs, each standing for one kind of fault, against the answers of real old TensorFlow.

A program's first line names the release that gave its answer. Where it says "0.12" or "1.4" and no more, that is
passed as --emulate; every other program runs with no flag, alone in a folder with the contents of NAME.files.
To regenerate an answer, run the program on that release and keep the last line of its output as NAME.json.
"""

import json
import shutil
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
def test_gives_the_old_answer(cli, tmp_path, program):
    oracle = program.read_text("utf-8").splitlines()[0].partition("oracle:")[2].strip()
    if IS_TF1 and not oracle.startswith("1.15"):
        pytest.skip("real 1.15 keeps its own ops")
    for file in (program, *program.with_suffix(".files").glob("*")):
        shutil.copy(file, tmp_path)
    flags = ["--emulate", oracle] if oracle in ("0.12", "1.4") else []
    expected = json.loads(program.with_suffix(".json").read_text())
    assert cli("run", *flags, program.name).answer == approximately(expected)
