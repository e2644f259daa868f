"""Every change to a library is on record, and TF2 code notices none."""

from pathlib import Path

import pytest

from tests.support.processes import run_module

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def snapshots():
    return run_module("tests.patches.snapshot", cwd=ROOT).answer


@pytest.mark.parametrize("moment", ["import", "use"])
def test_the_real_libraries_differ_by_exactly_the_recorded_patches(snapshots, moment):
    assert snapshots[moment]["changed"] > 0
    assert (snapshots[moment]["unrecorded"], snapshots[moment]["unchanged"]) == ([], [])


def test_each_patch_has_a_condition_and_a_reason(snapshots):
    assert snapshots["unexplained"] == []


@pytest.mark.tf2_only
def test_a_tf2_program_behaves_as_it_does_without_tf1compat():
    alone, beside = (
        run_module("tests.patches.tf2_program", *imported, cwd=ROOT).answer for imported in ([], ["tf1compat.v1"])
    )
    failing = [label for label, (result, _) in alone.items() if result.endswith("Error")]
    assert failing == ["slots under reuse"]
    assert beside == alone
