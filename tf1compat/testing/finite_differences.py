"""Checking a hand-written gradient against finite differences of the function's own values."""

import dataclasses
import functools
from typing import Any, Callable, Dict, NamedTuple, Optional, Sequence

import numpy as np

from tf1compat.aliases import Function, TensorLike
from tf1compat.errors import UsageError
from tf1compat.numerics.closeness import compare, is_floating
from tf1compat.testing.calls import Arrays, in_mode, random_cotangents
from tf1compat.testing.report import NothingCompared, Report, assert_agrees
from tf1compat.testing.weights import weights_of, without_zeros

_RTOL = {"float32": 2e-3, "float64": 1e-6}


class _Slope(NamedTuple):
    """A derivative, as estimated from differences."""

    value: float
    #: How far rounding, curvature or a kink may have moved it.
    uncertainty: float
    #: Whether the outputs did not move at all.
    flat: bool = False


def assert_gradient(fn: Function, inputs: Sequence[TensorLike], **options: Any) -> Report:
    """Call `check_gradient`, and raise an AssertionError that says which gradient is wrong, where and by how much."""
    __tracebackhide__ = True
    return assert_agrees(check_gradient(fn, inputs, **options))


def check_gradient(
    fn: Function,
    inputs: Sequence[TensorLike],
    *,
    mode: str = "session",
    rtol: Optional[float] = None,
    atol: float = 0.0,
    max_elements: int = 100,
    seed: int = 0,
) -> Report:
    """Compare the gradient that TensorFlow computes for `fn` with the slope of its outputs.

    Args:
        fn: Takes one tensor for each input. Its trainable variables are checked too.
        inputs: One array for each argument. float64 gives a much finer check than float32.
        mode: "session", "eager", "tape_around_function" or "tape_in_function".
        rtol, atol: Allowed beyond the estimated error of each slope.
        max_elements: Of a larger input or variable, this many elements are chosen at random and checked.
        seed: Seeds the cotangents and that choice.
    """
    report = Report("the gradient against finite differences")
    random = np.random.RandomState(seed)
    with in_mode(mode) as make_call:
        call = make_call(fn, inputs)
        own = weights_of(call)
        weights = without_zeros(own, seed)
        point = [*call.inputs, *(weight.value for weight in weights)]
        names = {index: f"input {index}" for index in range(len(call.inputs))}
        names.update({weight.position: f"variable {weight.name!r}" for weight in weights if weight.trainable})

        def move_to(changed: Dict[int, np.ndarray]) -> None:
            call.inputs = [changed.get(index, point[index]) for index in range(len(call.inputs))]
            for weight in weights:
                call.assign(weight.variable, changed.get(weight.position, weight.value))

        def outputs_at(position: int, value: np.ndarray) -> Arrays:
            move_to({position: value})
            return call.outputs()

        try:
            move_to({})
            outputs = call.outputs()
            cotangents = random_cotangents(outputs, seed)
            move_to({})
            gradients = call.gradients(cotangents)
            for position, name in names.items():
                if cotangents and is_floating(point[position]):
                    weighted_sum = _WeightedSum(
                        functools.partial(outputs_at, position), point[position], outputs, cotangents
                    )
                    elements = random.permutation(point[position].size)[:max_elements]
                    _check(report, f"gradient of {name}", gradients[position], weighted_sum, elements, rtol, atol)
        finally:
            for weight in own:
                call.assign(weight.variable, weight.value)
    if not report.comparisons:
        raise NothingCompared(
            "nothing to check: that needs a floating input or variable, and a floating output that is smooth there"
        )
    return report


class _WeightedSum:
    """The sum of output * cotangent, as a function of one array near `center`."""

    def __init__(
        self, evaluate: Callable[[np.ndarray], Arrays], center: np.ndarray, outputs: Arrays, cotangents: Arrays
    ) -> None:
        self.center = center
        self._evaluate, self._outputs, self._cotangents = evaluate, outputs, cotangents
        dtypes = {value.dtype.name for value in (center, *cotangents.values())}
        if not dtypes <= _RTOL.keys():
            raise UsageError(f"finite differences need float32 or float64, not {min(dtypes - _RTOL.keys())}")
        self.precision = min(dtypes)
        self._epsilon = float(np.finfo(self.precision).eps)
        again = evaluate(center)
        if not all(compare(again[path], outputs[path]).agrees for path in cotangents):
            raise UsageError("fn gives other values on each call; pass its random numbers in as inputs")

    def slope(self, element: int, claimed: float) -> _Slope:
        """Estimate one derivative, twice if it contradicts `claimed`, since the function's own rounding can hide."""
        first = self._estimate(element, 1.0)
        if not abs(first.value - claimed) > first.uncertainty + _RTOL[self.precision] * abs(claimed):
            return first
        second = self._estimate(element, 5.3)
        return first._replace(uncertainty=first.uncertainty + 2 * abs(first.value - second.value))

    def _estimate(self, element: int, stretch: float) -> _Slope:
        """Return the most certain of the central differences at several step sizes."""
        step = stretch * self._epsilon ** (1 / 3) * max(abs(float(self.center.flat[element])), 1.0)
        best = _Slope(np.nan, np.inf)
        for scale in (1, 8, 1 / 8, 1 / 64, 1 / 4096):
            far = [self._secant(element, sign * step * scale) for sign in (-1, 1)]
            near = [self._secant(element, sign * step * scale / 2) for sign in (-1, 1)]
            value = (near[0].value + near[1].value) / 2
            curvature = abs((far[0].value + far[1].value) / 2 - value)
            # The gap between the left and the right secant halves with the step, unless there is a kink.
            kink = abs(2 * (near[1].value - near[0].value) - (far[1].value - far[0].value)) / 2
            uncertainty = curvature + kink + near[0].uncertainty + near[1].uncertainty
            if uncertainty < best.uncertainty:
                best = _Slope(value, uncertainty, not any(secant.value for secant in far + near))
            if best.flat or best.uncertainty <= _RTOL[self.precision] * abs(best.value):
                break
        return best

    def _secant(self, element: int, step: float) -> _Slope:
        """Return the slope over one step, with the uncertainty that the rounding of the outputs gives it."""
        moved = self.center.copy()
        moved.flat[element] += step
        run = float(moved.flat[element]) - float(self.center.flat[element])
        outputs, rise, noise = self._evaluate(moved), 0.0, 0.0
        for path, cotangent in self._cotangents.items():
            before, after = self._outputs[path].astype(np.float64), outputs[path].astype(np.float64)
            if before.shape != after.shape:
                return _Slope(np.nan, np.nan)
            changed = (before != after) & np.isfinite(before)
            rise += float(np.sum((after[changed] - before[changed]) * cotangent[changed]))
            # Where nothing moved, the change may have been lost in rounding.
            rounded = before[changed] if changed.any() else before[np.isfinite(before)]
            noise += self._epsilon * float(np.linalg.norm(rounded))
        return _Slope(rise / run, noise / abs(run)) if run else _Slope(np.nan, np.nan)


def _check(
    report: Report,
    name: str,
    gradient: Optional[np.ndarray],
    weighted_sum: _WeightedSum,
    elements: np.ndarray,
    rtol: Optional[float],
    atol: float,
) -> None:
    """Compare the chosen elements of one gradient with their slopes, and add the result to `report`."""
    if gradient is None:
        report.notes.append(f"{name} is None, which counts as zeros")
        gradient = np.zeros_like(weighted_sum.center)
    if gradient.shape != weighted_sum.center.shape:
        report.comparisons[name] = compare(gradient, weighted_sum.center)
        return
    slopes = {element: weighted_sum.slope(element, float(gradient.flat[element])) for element in elements}
    clear = (slope for slope in slopes.values() if slope.uncertainty < abs(slope.value) / 10)
    scale = max((abs(slope.value) for slope in clear), default=0.0)
    actual = gradient.astype(np.float64)
    # An element that lies within its slope's uncertainty counts as equal to it.
    expected, decided = actual.copy(), 0
    for element, slope in slopes.items():
        if np.isfinite(slope.uncertainty) and not abs(actual.flat[element] - slope.value) <= 1.001 * slope.uncertainty:
            expected.flat[element] = slope.value
            decided += 1
        elif slope.flat or slope.uncertainty <= scale / 10:
            decided += 1
    if decided:
        comparison = compare(actual, expected, _RTOL[weighted_sum.precision] if rtol is None else rtol, atol)
        report.comparisons[name] = dataclasses.replace(comparison, size=decided)
    if decided < len(slopes):
        report.notes.append(f"{name}: {len(slopes) - decided} elements have no clear slope, as at a kink or a jump")
    if len(slopes) < gradient.size:
        report.notes.append(f"{name}: {len(slopes)} of {gradient.size} elements were sampled; max_elements sets that")
