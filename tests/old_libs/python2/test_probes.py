"""Snippets of Python 2 give what they gave on real Python 2.7."""

import pytest

from tests.old_libs.python2.suite import SUITES
from tests.oracles.comparison import assert_agrees


@pytest.mark.parametrize("probes", SUITES, ids=lambda probes: probes.name)
def test_gives_what_python2_gave(cli, probes):
    assert_agrees(cli("run", "--python2", *probes.command).answer, probes.answers)
