"""Each call of the tables, under each emulated version, against what that release really answered."""

import warnings

import pytest
from packaging.version import Version

import tf1compat.v1 as tf
from tests.conformance.differences import ASPECTS, differing_aspects
from tests.conformance.gaps import known_gaps
from tests.conformance.suite import TABLES
from tf1compat import KnownDifferenceWarning, versions
from tf1compat._tf import IS_TF1
from tf1compat._tf import tf as modern

GAPS = known_gaps()
# A quarter of 1.15's calls stands for the rest where the slow tests are left out.
CASES = [
    pytest.param(table, call, marks=[] if table.oracle == "1.15" and index % 4 == 0 else [pytest.mark.slow])
    for table in TABLES
    for index, call in enumerate(table.answers)
    # Real 1.15 has only its own ops, and its Keras is left as it is.
    if not IS_TF1 or (table.oracle == "1.15" and not table.name.startswith("keras"))
]

#: The gaps were noted on 2.22. An earlier TensorFlow had not yet opened all of them.
PREDATES_THE_GAPS = Version(modern.__version__) < Version("2.22")

#: Differences that a user would take for the old numbers, unless warned.
MISLEADING = {"seeds", "values", "gradients", "second_gradients"}


@pytest.mark.parametrize(("table", "call"), CASES, ids=str)
def test_call(graph, table, call):
    with versions.emulating(table.oracle), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", KnownDifferenceWarning)
        found = differing_aspects(table.functions[call](tf), table.answers[call])
    gap = None if IS_TF1 else GAPS.get((table.name, table.oracle, call))
    known = gap.aspects if gap else set()
    assert {aspect: found[aspect] for aspect in found.keys() - known} == {}
    if not PREDATES_THE_GAPS:
        assert known <= found.keys(), f"this gap has closed: update known_gaps/{table.name}.txt"
    if MISLEADING & found.keys():
        messages = [str(warning.message) for warning in caught if warning.category is KnownDifferenceWarning]
        for text in gap.warnings:
            assert any(text in message for message in messages), f"no warning names {text!r}"
        if "seeds" in found:
            assert any(f"another number for {text}" in message for text in gap.warnings for message in messages)


def test_the_answers_are_those_of_the_tables():
    answered = {(table.name, call) for table in TABLES for call in table.answers}
    assert answered == {(table.name, call) for table in TABLES for call in table.functions}


def test_each_gap_belongs_to_an_answer():
    assert GAPS.keys() <= {(table.name, table.oracle, call) for table in TABLES for call in table.answers}
    assert all(gap.aspects <= ASPECTS for gap in GAPS.values())


def test_each_misleading_gap_names_its_warning():
    assert [key for key, gap in GAPS.items() if MISLEADING & gap.aspects and not gap.warnings] == []
