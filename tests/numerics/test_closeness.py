import re

import numpy as np
import pytest

from tf1compat.numerics.closeness import compare

NAN, INF = float("nan"), float("inf")


@pytest.mark.parametrize(
    ("actual", "expected", "complaint"),
    [
        ([NAN, INF, 1.0], [NAN, INF, 1.0], None),
        (np.float32(1.00001), np.float32(1), None),
        ([], [], None),
        (np.array([b"a"], object), [b"a"], None),
        ([1.00001], [1.0], "at [0] it is 1.00001, expected 1.0"),
        ([1.0, NAN], [1.0, 2.0], "at [1] it is nan"),
        ([INF], [-INF], "at [0] it is inf"),
        ([2**60 + 1], [2**60], "1 of 1 elements differ"),
        ([1.0], [[1.0]], "shape is [1], expected [1, 1]"),
        (np.float32(1), 1.0, "dtype is float32, expected float64"),
    ],
)
def test_compare(actual, expected, complaint):
    comparison = compare(actual, expected)
    assert comparison.agrees == (complaint is None)
    assert (complaint or "agrees") in str(comparison)


def test_the_tolerances_in_the_message_are_just_enough():
    actual, expected = [1.0, 2.0123], [1.0, 2.0]
    for name, value in re.findall(r"([ra]tol)=(\S+)", str(compare(actual, expected))):
        assert compare(actual, expected, **{name: float(value)}).agrees
        assert not compare(actual, expected, **{name: 0.9 * float(value)}).agrees
    assert compare(actual, expected).needed_atol == pytest.approx(0.0123)
