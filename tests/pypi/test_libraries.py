"""TF1 libraries from PyPI, unedited. `tox -e pypi` installs them and runs these."""

import importlib.util
from pathlib import Path

import pytest

from tests.oracles.comparison import assert_agrees, within
from tests.pypi.suite import SUITES

pytestmark = pytest.mark.pypi


@pytest.mark.parametrize("program", SUITES, ids=lambda program: program.name)
def test_prints_what_it_printed_on_1_15(cli, program):
    assert_agrees(cli("run", program.path).answer, program.answers, within(1e-4))


def test_tflearn_passes_its_own_tests_of_layers(cli):
    tests = Path(importlib.util.find_spec("tflearn").origin).parent.with_name("tests")
    run = cli("run", tests / "test_layers.py", timeout=400)
    assert run.status == 0 and run.stderr.rstrip().endswith("OK"), run.stderr
