"""The comparison of a result with a stored answer. It shares no code with the comparisons that it helps to test."""

import math


def within(rtol=0.0, atol=0.0):
    """Return the tolerance that allows the larger of a relative and an absolute error."""
    return lambda expected: max(rtol * abs(expected), atol)


EXACT = within()


def differences(actual, expected, tolerance=EXACT, path="answer"):
    """Return a description of each place where two JSON values differ.

    `tolerance` gives the error that an expected float allows. All else must be equal, and a NaN equals a NaN.
    """
    if isinstance(actual, dict) and isinstance(expected, dict):
        found = [f"{path} lacks {key!r}" for key in expected if key not in actual]
        found += [f"{path} also has {key!r}" for key in actual if key not in expected]
        keys = [key for key in expected if key in actual]
    elif isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        found, keys = [], range(len(expected))
    else:
        return [] if _agrees(actual, expected, tolerance) else [f"{path} is {actual!r}, expected {expected!r}"]
    for key in keys:
        found += differences(actual[key], expected[key], tolerance, f"{path}[{key!r}]")
    return found


def assert_agrees(actual, expected, tolerance=EXACT):
    __tracebackhide__ = True
    found = differences(actual, expected, tolerance)
    assert not found, "\n".join(found)


def _agrees(actual, expected, tolerance):
    if not (isinstance(expected, float) and type(actual) in (int, float)):
        return actual == expected
    if math.isfinite(expected):
        return abs(actual - expected) <= tolerance(expected)
    return math.isnan(actual) if math.isnan(expected) else actual == expected
