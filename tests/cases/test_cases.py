"""Each program gives its old answer, alone in a folder with the contents of its NAME.files."""

import shutil

import pytest

from tests.cases.suite import SUITES
from tests.oracles.comparison import assert_agrees, within
from tf1compat._tf import IS_TF1


@pytest.mark.parametrize("case", SUITES, ids=lambda case: case.name)
def test_gives_the_old_answer(cli, tmp_path, case):
    if IS_TF1 and not case.oracle.startswith("1.15"):
        pytest.skip("real 1.15 keeps its own ops")
    for file in (case.path, *case.path.with_suffix(".files").glob("*")):
        shutil.copy(file, tmp_path)
    assert_agrees(cli("run", *case.flags, case.path.name).answer, case.answers, within(1e-4, 1e-6))
