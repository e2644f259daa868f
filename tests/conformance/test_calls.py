"""Each call of the table, under each emulated version, against what that release really answered."""

import warnings

import pytest
from packaging.version import Version

import tf1compat.v1 as tf
from tests.conformance import probe, regenerate
from tests.conformance.differences import ASPECTS, differences
from tests.conformance.gaps import known_gaps
from tf1compat import KnownDifferenceWarning, emulation
from tf1compat._tf import IS_TF1
from tf1compat._tf import tf as modern
from tf1compat._tf.behaviour import tf1_graph

ANSWERS = {version: regenerate.load(version) for version in ("0.12", "1.4", "1.15")}
GAPS = {(version, gap.call): set(gap.aspects) for gap in known_gaps() for version in gap.versions}
CASES = [(version, call) for version in (["1.15"] if IS_TF1 else ANSWERS) for call in ANSWERS[version]]

#: The gaps were noted on 2.22. An earlier TensorFlow had not yet opened all of them.
PREDATES_THE_GAPS = Version(modern.__version__) < Version("2.22")

#: Differences that a user would take for the old numbers, unless warned.
MISLEADING = {"seeds", "values", "gradients", "second_gradients"}


@pytest.mark.parametrize(("version", "call"), CASES)
def test_call(version, call):
    with emulation.emulating(version), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", KnownDifferenceWarning)
        found = differences(probe.answer(tf, call, tf1_graph), ANSWERS[version][call])
    known = set() if IS_TF1 else GAPS.get((version, call), set())
    assert {aspect: found[aspect] for aspect in found.keys() - known} == {}
    if not PREDATES_THE_GAPS:
        assert known <= found.keys(), "this gap has closed: update known_gaps.txt"
    if MISLEADING & found.keys():
        assert any(warning.category is KnownDifferenceWarning for warning in caught), "differs in silence"


def test_the_answers_are_those_of_the_table():
    assert {call for answers in ANSWERS.values() for call in answers} == set(probe.calls())


def test_each_gap_belongs_to_an_answer():
    assert [key for key, aspects in GAPS.items() if key[1] not in ANSWERS[key[0]] or aspects - set(ASPECTS)] == []
