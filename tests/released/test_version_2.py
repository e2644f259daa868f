"""A recording of format 2, of programs/regression.py on real TensorFlow 1.15."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize(("factor", "status"), [(1, 0), (1.1, 1)])
def test_a_recording_is_compared(cli, factor, status):
    done = cli("compare", HERE / "regression-2.rec", HERE / "programs" / "regression.py", factor)
    assert done.status == status, done.stdout + done.stderr
