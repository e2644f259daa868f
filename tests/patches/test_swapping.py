import inspect
import itertools

import pytest

from tf1compat import changes, patching, versions
from tf1compat._tf import swapping

pytestmark = pytest.mark.tf2_only


@pytest.fixture
def function(monkeypatch):
    """A function to swap, whose swaps are forgotten after the test."""
    monkeypatch.setattr(patching, "applied", [])
    monkeypatch.setattr(swapping, "swaps", {})

    def function(calls, last="original"):
        return [*calls, last]

    return function


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_swaps_act_in_one_order_however_they_were_made(graph, function, order):
    calls = []
    swaps = [
        lambda: swapping.before_call(function)(lambda given: calls.append("before")),
        lambda: swapping.wraps_calls(function)(lambda original, given: original([*given, "wrapper"])),
        lambda: swapping.replaces(function)(lambda given: [*given, "replacement"]),
    ]
    for index in order:
        swaps[index]()
    assert function(calls) == ["before", "wrapper", "replacement"]


def test_a_swap_acts_only_before_its_change(graph, function):
    swapping.replaces(function, before=changes.CONCAT_V2)(lambda calls: "old")
    with versions.emulating("0.12"):
        assert function([]) == "old"
    assert function([]) == ["original"]


def test_a_swap_is_on_record_and_leaves_eager_code_and_introspection_alone(function):
    seen = inspect.getsource(function), inspect.signature(function)
    line = inspect.currentframe().f_lineno
    swapping.replaces(function, why="It was different.")(lambda calls: "old")
    assert function([]) == ["original"]
    assert (inspect.getsource(function), inspect.signature(function)) == seen
    assert [(patch.why, patch.file, patch.line) for patch in patching.applied] == [
        ("It was different.", __file__, line + 1)
    ]
