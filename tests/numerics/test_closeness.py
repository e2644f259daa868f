import re

import numpy as np
import pytest

from tf1compat.numerics.closeness import compare, storage_noise, update_between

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


@pytest.mark.parametrize("options", [{}, {"noise": 0.001}, {"atol": 0.001}])
@pytest.mark.parametrize("actual", [[1.0, 2.0123, 0.001], [1.0, 2.0, 0.0133]])
def test_the_tolerances_in_the_message_are_just_enough(actual, options):
    expected = [1.0, 2.0, 0.001]
    suggestions = dict(re.findall(r"([ra]tol)=(\S+)", str(compare(actual, expected, **options))))
    assert list(suggestions) == ["rtol", "atol"]
    for name, value in suggestions.items():
        assert compare(actual, expected, **{**options, name: float(value)}).agrees
        assert not compare(actual, expected, **{**options, name: 0.9 * float(value)}).agrees
    assert compare(actual, expected).needed_atol == pytest.approx(0.0123)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.complex64])
@pytest.mark.parametrize("shape", [(), (3,), (40, 50)])
def test_one_percent_is_caught_and_the_last_bit_is_not(dtype, shape):
    expected = np.asarray(np.random.RandomState(0).standard_normal(shape), dtype)
    assert compare(np.asarray(expected * (1 + np.finfo(dtype).eps), dtype), expected).agrees
    wrong = compare(np.asarray(expected * 1.01, dtype), expected)
    assert not wrong.agrees and wrong.error == pytest.approx(0.01, rel=0.1)


@pytest.mark.parametrize("scale", [1e-200, 1.0, 1e200])
def test_an_element_that_cancels_is_held_to_the_precision_of_its_neighbours(scale):
    expected = np.array([1.0, -2.0, 1e-17, 0.0]) * scale
    assert compare(np.array([1.0, -2.0, -3e-16, 1e-16]) * scale, expected).agrees
    assert not compare(np.array([1.0, -2.0, 1e-17, 1e-8]) * scale, expected).agrees


@pytest.mark.parametrize("rows", [1, 100])
def test_a_wrong_small_element_is_not_hidden_by_a_large_one(rows):
    expected = np.float32(np.random.RandomState(0).uniform(1, 2, (rows, 2)) * [1e6, 1e-3])
    wrong = compare(expected * np.float32([1, 1.01]), expected)
    assert (wrong.failing, wrong.index[1]) == (rows, 1)


def test_zeros_agree_only_within_the_noise():
    assert compare([1e-30], [0.0]).error == INF
    assert compare([1e-30], [0.0], noise=1e-29).agrees


def test_noise_may_be_given_for_each_element():
    assert compare([1.1, 2.1], [1.0, 2.0], noise=np.array([0.2, 0.0])).index == (1,)


def test_atol_replaces_the_typical_magnitude_and_the_noise():
    assert not compare([1.0, 1e-12], [1.0, 0.0], atol=0, noise=1).agrees
    assert compare([1.0, 0.01], [1.0, 0.0], atol=0.02).agrees


def test_integers_get_only_the_tolerance_that_is_asked_for():
    assert not compare([5000, 4], [5000, 3], noise=2).agrees
    assert not compare([5000, 5000, 4], [5000, 5000, 3], rtol=0.01).agrees
    assert compare([5000, 4], [5000, 3], atol=1).agrees


@pytest.mark.parametrize(("step", "agrees"), [(0.001, True), (0.00101, True), (0.0011, False), (0, False)])
def test_a_small_update_of_a_large_variable(step, agrees):
    """The variable's last bit is 8e-6."""
    before, after = np.float32([100]), np.float32([100.001])
    updates = update_between(before, before + np.float32(step)), update_between(before, after)
    assert compare(*updates, noise=storage_noise(after)).agrees == agrees
