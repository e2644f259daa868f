"""Naming the leaves of nested lists, tuples, dicts and dataclasses, and comparing two sets of named arrays."""

import dataclasses
from typing import Any, Callable, Dict, Mapping, Optional

import numpy as np

from tf1compat.aliases import Nested
from tf1compat.numerics.closeness import Comparison, cancellation_noise, compare, typical_magnitude
from tf1compat.testing.report import NothingCompared, Report


def map_leaves(function: Callable[[str, Any], Any], nest: Nested, path: str) -> Nested:
    """Return `nest` with `function(path, leaf)` for each leaf. Lists, tuples and named tuples have the same paths."""
    if dataclasses.is_dataclass(nest):
        nest = {field.name: getattr(nest, field.name) for field in dataclasses.fields(nest)}
    if isinstance(nest, Mapping):
        return {key: map_leaves(function, value, f"{path}[{key!r}]") for key, value in nest.items()}
    if not isinstance(nest, (list, tuple)):
        return function(path, nest)
    items = [map_leaves(function, value, f"{path}[{index}]") for index, value in enumerate(nest)]
    if isinstance(nest, list):
        return items
    return type(nest)(*items) if hasattr(nest, "_fields") else tuple(items)


def leaves(nest: Nested, path: str) -> Dict[str, Any]:
    """Return the leaves by their paths, each of which starts with `path`."""
    found: Dict[str, Any] = {}
    map_leaves(found.__setitem__, nest, path)
    return found


def compare_all(
    report: Report,
    actual: Mapping[str, np.ndarray],
    expected: Mapping[str, np.ndarray],
    rtol: Optional[float],
    atol: Optional[float],
) -> None:
    """Add a comparison of each array to `report`. It is an error if none could have failed."""
    # The noise cannot be measured here. An array may be zero but for rounding, so the numbers that cancelled in it
    # are taken to be a few times its own, and at least those of the other arrays, up to 1.
    magnitudes = {name: typical_magnitude(value) for name, value in expected.items()}
    least = min(max(magnitudes.values(), default=0.0), 1.0) or 1.0
    for name, value in expected.items():
        if name not in actual:
            report.comparisons[name] = Comparison.mismatched("is missing")
            continue
        noise = cancellation_noise(value, max(3 * magnitudes[name], least))
        report.comparisons[name] = compare(actual[name], value, rtol, atol, noise)
        if report.comparisons[name].agrees and _count_nans(value):
            report.notes.append(f"{name} is NaN in both at {_count_nans(value)} of {value.size} elements")
    for name in actual:
        if name not in expected:
            report.comparisons[name] = Comparison.mismatched("is not expected")
    if report.agrees and not any(value.size > _count_nans(value) for value in expected.values()):
        raise NothingCompared(
            f"{report.subject}: nothing to compare, as there are no values, or only empty or NaN ones"
        )


def _count_nans(value: np.ndarray) -> int:
    return int(np.count_nonzero(value != value))
