"""Comparing two sets of named arrays, with tolerances that suit their size."""

from typing import Mapping, Optional

import numpy as np

from tf1compat.numerics.closeness import Comparison, Tolerance, compare
from tf1compat.numerics.measures import typical_size
from tf1compat.testing.report import NothingCompared, Report


def compare_all(
    report: Report,
    actual: Mapping[str, np.ndarray],
    expected: Mapping[str, np.ndarray],
    rtol: Optional[float],
    atol: Optional[float],
) -> None:
    """Add a comparison of each array to `report`. It is an error if none could have failed."""
    sizes = {name: typical_size(value) for name, value in expected.items()}
    # Rounding errors grow with the numbers that were added up, so the default atol follows each array's
    # size. Its floor is for results that are zero but for rounding, and sinks if all values are tiny.
    floor = min(max(sizes.values(), default=0.0), 1.0) or 1.0
    for name, value in expected.items():
        if name not in actual:
            report.comparisons[name] = Comparison(False, "is missing")
            continue
        scaled = Tolerance.of(value.dtype).atol * max(5 * sizes[name], floor)
        report.comparisons[name] = compare(actual[name], value, rtol, scaled if atol is None else atol)
        if report.comparisons[name].agrees and _count_nans(value):
            report.notes.append(f"{name} is NaN on both sides in {_count_nans(value)} of {value.size} elements")
    for name in actual:
        if name not in expected:
            report.comparisons[name] = Comparison(False, "is not expected")
    if report.agrees and not any(value.size > _count_nans(value) for value in expected.values()):
        raise NothingCompared(
            f"{report.subject}: nothing to compare, as there are no values, or only empty or NaN ones"
        )


def _count_nans(value: np.ndarray) -> int:
    return int(np.count_nonzero(value != value))
