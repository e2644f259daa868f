"""The harness itself: its comparison, its format and the regeneration."""

import math
import subprocess
import sys

import pytest

from tests.oracles import answers, interpreters
from tests.oracles.comparison import differences, within
from tests.oracles.suites import ROOT, Files, Script, all_suites

STORED = {"loss": [1.0, math.nan, math.inf, 0.0], "steps": 1000, "name": "a"}
TOLERANCE = within(1e-2, 1e-3)


def test_floats_agree_within_the_tolerance():
    assert differences({**STORED, "loss": [1.009, math.nan, math.inf, -1e-3]}, STORED, TOLERANCE) == []


@pytest.mark.parametrize(
    "change",
    [
        {"loss": [1.0105, math.nan, math.inf, 0.0]},
        {"loss": [math.nan, math.nan, math.inf, 0.0]},
        {"loss": [1.0, 0.0, math.inf, 0.0]},
        {"loss": [1.0, math.nan, 1e300, 0.0]},
        {"loss": [[1.0], math.nan, math.inf, 0.0]},
        {"loss": [1.0, math.nan, math.inf]},
        {"steps": 1001},
        {"name": None},
        {"extra": 1},
    ],
)
def test_any_other_change_is_found_with_its_place(change):
    (found,) = differences({**STORED, **change}, STORED, TOLERANCE)
    assert next(iter(change)) in found
    assert differences(STORED, {**STORED, **change}, within(1e-3))


def test_each_stored_answer_has_one_suite_and_each_suite_an_oracle():
    suites = all_suites()
    declared = sorted(suite.stored_at for suite in suites if "answers" in suite.stored_at.parts[-3:])
    assert declared == sorted(ROOT.glob("tests/**/answers/*/*"))
    assert {suite.oracle for suite in suites} == interpreters.ORACLES.keys()


def test_the_stored_answers_are_as_the_harness_writes_them():
    for path in ROOT.glob("tests/**/answers/*/*.json"):
        assert path.read_text() == answers.as_text(answers.read(path)), path


def test_regeneration_leaves_the_released_files_alone():
    assert [suite for suite in all_suites() if ROOT / "tests" / "released" in suite.stored_at.parents] == []


def test_a_script_is_stored_with_a_line_for_each_answer_unless_it_fails(write, tmp_path):
    script = Script(tmp_path, write("old.py", """print("log"); print('{"b": [1.5, NaN], "a": 2}')"""))
    script.regenerate(sys.executable)
    write("old.py", "print(3); raise SystemExit(1)")
    with pytest.raises(subprocess.CalledProcessError):
        script.regenerate(sys.executable)
    assert (tmp_path / "answers" / "1.15" / "old.json").read_text() == '{\n"b": [1.5,NaN],\n"a": 2\n}\n'


def test_written_files_replace_the_earlier_ones(write, tmp_path):
    write("answers/1.15/old/earlier", "")
    files = Files(tmp_path, write("old.py", "open('weights', 'w').close()"))
    files.regenerate(sys.executable)
    assert [path.name for path in files.stored_at.iterdir()] == ["weights"]


@pytest.mark.tf2_only
def test_an_interpreter_with_another_release_is_refused():
    with pytest.raises(interpreters.OracleError, match=r"is not the oracle numpy-1\.16"):
        interpreters.check("numpy-1.16", sys.executable)
