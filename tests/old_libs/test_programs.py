"""Programs that use what old Python, NumPy and SciPy had, against what they printed there."""

import pytest

from tests.old_libs.suite import PROGRAMS
from tests.oracles.comparison import assert_agrees


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.name)
def test_prints_what_it_printed_then(cli, program):
    assert_agrees(cli("run", program.path).answer, program.answers)


def test_modern_code_sees_none_of_it(cli, write):
    write(
        "modern.py",
        """
        import sys, numpy, time

        def probe():
            return [numpy is sys.modules["numpy"], hasattr(numpy, "in1d") == ("in1d" in vars(numpy)),
                    hasattr(time, "clock") == (sys.version_info < (3, 8)),
                    hasattr(numpy.ones(1), "tostring") == (numpy.__version__ < "2.3")]
        """,
    )
    source = """
        import json, time, numpy as np, modern
        np.in1d, time.clock, np.ones(1).tostring()
        print(json.dumps(modern.probe()))
    """
    assert cli("run", "--modern", "modern", write("script.py", source)).answer == [True] * 4


def test_a_view_behaves_like_its_module(cli, write):
    source = """
        import json, pickle, sys, time, numpy as np, numpy.linalg
        from unittest import mock
        from numpy import *

        with mock.patch("time.time", lambda: 7):
            patched = time.time()
        time.marker = 1
        print(json.dumps([patched, sys.modules["time"].marker, pickle.loads(pickle.dumps(np)) is np, Inf > 0,
                          numpy.linalg.norm([3, 4]), hasattr(np, "no_such_name"), "array" in dir(np)]))
    """
    assert cli("run", write("script.py", source)).answer == [7, 1, True, True, 5, False, True]
