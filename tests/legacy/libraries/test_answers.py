"""Every scenario gives what it gave on real old TensorFlow."""

import functools
import json

import pytest

import tf1compat.v1 as tf
from tests.legacy.libraries import scenarios
from tf1compat import versions


@functools.lru_cache(maxsize=None)
def answers(topic, version):
    return json.loads(scenarios.answers_file(topic, version).read_text())


def differences(found, expected, path="result"):
    if isinstance(expected, dict) and isinstance(found, dict):
        if found.keys() != expected.keys():
            yield f"{path} has {sorted(found.keys() - expected.keys())}, lacks {sorted(expected.keys() - found.keys())}"
        for key in sorted(found.keys() & expected.keys()):
            yield from differences(found[key], expected[key], f"{path}[{key}]")
    elif isinstance(expected, list) and isinstance(found, list) and len(found) == len(expected):
        for index, pair in enumerate(zip(found, expected)):
            yield from differences(*pair, f"{path}[{index}]")
    elif found != (pytest.approx(expected, rel=1e-4, abs=1e-5) if isinstance(expected, float) else expected):
        yield f"{path} is {found}, not {expected}"


@pytest.mark.parametrize(
    "topic, version, name, function",
    [
        # On real 1.15 the libraries are TensorFlow's own, whatever version is emulated.
        pytest.param(topic, *row, id=f"{topic}-{row[0]}-{row[1]}", marks=[pytest.mark.tf2_only] * (row[0] != "1.15"))
        for topic in scenarios.TOPICS
        for row in scenarios.scenarios_of(topic)
    ],
)
def test_scenario(graph, topic, version, name, function):
    with versions.emulating(version):
        result = scenarios.plain(function(tf))
    wrong = list(differences(result, answers(topic, version)[name]))
    assert not wrong, "\n".join(wrong)
