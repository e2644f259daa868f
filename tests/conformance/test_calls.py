"""Each call of the tables, under each emulated version, against what that release really answered."""

import warnings

import pytest
from packaging.version import Version

import tf1compat.v1 as tf
from tests.conformance import probe, tables
from tests.conformance.differences import ASPECTS, differences
from tf1compat import KnownDifferenceWarning, versions
from tf1compat._tf import IS_TF1
from tf1compat._tf import tf as modern
from tf1compat._tf.behaviour import tf1_graph

ANSWERS = {table: tables.load_answers(table) for table in tables.names()}
GAPS = {
    (table, version, gap.call): gap for table in ANSWERS for gap in tables.known_gaps(table) for version in gap.versions
}
# A quarter of 1.15's calls stands for the rest where the slow tests are left out.
CASES = [
    pytest.param(table, version, call, marks=[] if version == "1.15" and index % 4 == 0 else [pytest.mark.slow])
    for table in ANSWERS
    for version, answers in ANSWERS[table].items()
    for index, call in enumerate(answers)
    # Real 1.15 has only its own ops, and its Keras is left as it is.
    if not IS_TF1 or (version == "1.15" and not table.startswith("keras"))
]

#: The gaps were noted on 2.22. An earlier TensorFlow had not yet opened all of them.
PREDATES_THE_GAPS = Version(modern.__version__) < Version("2.22")

#: Differences that a user would take for the old numbers, unless warned.
MISLEADING = {"seeds", "values", "gradients", "second_gradients"}


@pytest.mark.parametrize(("table", "version", "call"), CASES)
def test_call(table, version, call):
    with versions.emulating(version), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", KnownDifferenceWarning)
        found = differences(probe.answer(tf, call, tf1_graph), ANSWERS[table][version][call])
    gap = None if IS_TF1 else GAPS.get((table, version, call))
    known = set(gap.aspects if gap else ())
    assert {aspect: found[aspect] for aspect in found.keys() - known} == {}
    if not PREDATES_THE_GAPS:
        assert known <= found.keys(), f"this gap has closed: update known_gaps/{table}.txt"
    if MISLEADING & found.keys():
        messages = [str(warning.message) for warning in caught if warning.category is KnownDifferenceWarning]
        for text in gap.warnings:
            assert any(text in message for message in messages), f"no warning names {text!r}"
        if "seeds" in found:
            assert any(f"another number for {text}" in message for text in gap.warnings for message in messages)


@pytest.mark.parametrize("table", ANSWERS)
def test_the_answers_are_those_of_the_table(table):
    assert {call for answers in ANSWERS[table].values() for call in answers} == set(tables.calls(table))


def test_each_gap_belongs_to_an_answer():
    for (table, version, call), gap in GAPS.items():
        assert call in ANSWERS[table][version]
        assert set(gap.aspects) <= set(ASPECTS)


def test_each_misleading_gap_names_its_warning():
    assert [gap.call for gap in GAPS.values() if MISLEADING & set(gap.aspects) and not gap.warnings] == []
