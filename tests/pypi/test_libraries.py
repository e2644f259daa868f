"""TF1 libraries from PyPI, unedited. `tox -e pypi` installs them and runs these.

The expected values are what each program prints on real TensorFlow 1.15.
"""

import importlib.util
import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.pypi
PROGRAMS = Path(__file__).with_name("programs")


@pytest.mark.parametrize("name", ["guided_masks", "keras_fit", "ppo_agent"])
def test_prints_what_it_printed_on_1_15(cli, name):
    expected = json.loads((PROGRAMS / f"{name}.json").read_text())
    assert cli("run", PROGRAMS / f"{name}.py").answer == pytest.approx(expected, rel=1e-4)


def test_tflearn_passes_its_own_tests_of_layers(cli):
    tests = Path(importlib.util.find_spec("tflearn").origin).parent.with_name("tests")
    run = cli("run", tests / "test_layers.py", timeout=400)
    assert run.status == 0 and run.stderr.rstrip().endswith("OK"), run.stderr
