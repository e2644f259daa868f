"""Every scenario gives what it gave on real old TensorFlow."""

import pytest

import tf1compat.v1 as tf
from tests.legacy.api.libraries.suite import SCENARIOS
from tests.oracles.comparison import assert_agrees, within
from tf1compat._tf import IS_TF1
from tf1compat.versions import emulating


@pytest.mark.parametrize(("suite", "name"), [(suite, name) for suite in SCENARIOS for name in suite.functions], ids=str)
def test_scenario(graph, suite, name):
    if IS_TF1 and suite.oracle != "1.15":
        pytest.skip("on real 1.15 the libraries are TensorFlow's own, whatever version is emulated")
    with emulating(suite.oracle):
        assert_agrees(suite.functions[name](tf), suite.answers[name], within(1e-4, 1e-5))
