"""A recording of format 1 and stored values of version 1, as commit c80fa1e wrote them.

The recordings are of the two programs on real TensorFlow 1.15. The names of the tests that check stored values are
part of the names of their files.
"""

from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent

VALUES = {
    "weights": np.float32([[0.5, -2], [np.nan, np.inf]]),
    "step": np.int64(3),
    "nested": [1.25, (np.complex64(1j), np.array([True, False]))],
    "words": np.array([b"cat", b"\xff"], object),
    "name": "thé",
}


@pytest.mark.parametrize(("factor", "status"), [(1, 0), (1.1, 1)])
def test_a_recording_is_compared(cli, factor, status):
    done = cli("compare", HERE / "regression.rec", HERE / "programs" / "regression.py", factor)
    assert done.status == status, done.stdout + done.stderr


@pytest.mark.parametrize("label", ["Mixed values"])
def test_stored_values(tf1compat_values, label):
    tf1compat_values.check("same", VALUES)
    with pytest.raises(AssertionError, match="weights"):
        tf1compat_values.check("changed", {**VALUES, "weights": VALUES["weights"] * np.float32(1.01)})


@pytest.mark.slow
def test_what_a_recording_cannot_prove_is_said(cli):
    done = cli("compare", HERE / "unseeded.rec", HERE / "programs" / "models.py", "mlp", 20)
    assert done.status == 0, done.stdout + done.stderr
    assert "format 1 cannot prove data" in done.stdout and "format 1 cannot prove random init" in done.stdout
