"""Measuring how far rounding and races can move the values of one step, by running it again from other numbers."""

import contextlib
import random
from typing import Dict, Iterator, List, NamedTuple, Set

import numpy as np

from tf1compat.numerics.closeness import is_floating, widened
from tf1compat.recording.races import Races
from tf1compat.recording.recorder.plan import Key
from tf1compat.recording.step_runner import StepResult, StepRunner

# One sample of noise may well be this much smaller than the next. Races have fewer and wilder samples.
_MARGIN, _RACE_MARGIN = 4, 10
_SAMPLES = 4
#: By how many units in the last place inputs are moved to measure noise, and to find what sits on an edge.
_NOISE_ULPS, _EDGE_ULPS = 4, (8, 32, 32, 128, 128)
#: What is left of an error, as a share of it, once the edges that were found are allowed for.
_LEFT_OVER = 0.1
#: After so many elements, the changes to a large array repeat. It is a prime, so that they do not follow the rows.
_PATTERN = 8191


class Explanations(NamedTuple):
    rounding: Set[Key]
    races: Set[Key]


class NoiseMeter:
    """Explains those errors of `result` that are no difference in the computation.

    Args:
        drift: How far, as a share, the variables were from the recorded ones before the step.
        generators: The states of Python's and NumPy's generators before the step, for a py_func that draws from them.
    """

    def __init__(self, runner: StepRunner, result: StepResult, drift: float, generators: tuple) -> None:
        self._runner, self._result, self._drift, self._generators = runner, result, drift, generators
        self._errors: Dict[Key, float] = {}

    def explain(self, failing: List[Key], races: Races) -> Explanations:
        runner = self._runner
        self._errors = {key: _norm(self._error(key)) for key in failing}
        reached, unbounded = runner.keys_for(races.reached), runner.keys_for(races.unbounded)
        found = Explanations(set(), set(failing) & unbounded)
        with self._leaving_no_trace():
            left = self._reproducible([key for key in failing if key not in unbounded])
            raced = [name for name, variable in runner.match.variables.items() if variable.name in races.variables]
            found.races.update(self._within_race([key for key in left if key in reached], raced))
            for measure in (self._within_noise, self._within_kernel_noise, self._on_an_edge):
                left = [key for key in left if key not in found.races and key not in found.rounding]
                found.rounding.update(measure(left))
        return found

    def _reproducible(self, keys: List[Key]) -> List[Key]:
        """Leave out what a py_func with a state of its own reaches, since its changes prove nothing."""
        if not (keys and self._runner.copy and self._runner.copy.live):
            return keys
        again = self._repeat(self._result.before, self._runner.feeds)
        twice = self._repeat(self._result.before, self._runner.feeds)
        return [key for key in keys if _norm(self._gap(key, again, twice)) <= self._errors[key] / (10 * _MARGIN)]

    def _within_noise(self, keys: List[Key]) -> List[Key]:
        """Return the values that, taken as a whole, move as far when the last bits of the step's inputs change."""
        left = list(keys)
        for seed in range(_SAMPLES):
            if left:
                sample = self._perturbed(seed // 2, (-1) ** seed * _NOISE_ULPS, 0.0, with_scalars=True)
                left = [key for key in left if self._errors[key] > _MARGIN * _norm(self._gap(key, sample))]
        return [key for key in keys if key not in left]

    def _within_kernel_noise(self, keys: List[Key]) -> List[Key]:
        """Return the values that move as far when the step's transcendental functions round otherwise."""
        set_generators(self._generators)
        sample = self._runner.repeat_rounding_otherwise(self._result.before) if keys else None
        return [key for key in keys if sample and self._errors[key] <= _MARGIN * _norm(self._gap(key, sample))]

    def _within_race(self, keys: List[Key], raced: List[str]) -> List[Key]:
        """Return the values that move as far when the variables that race are read after their update, or before."""
        left, result = list(keys), self._result
        for late in (raced, raced[::2], raced[1::2], []):
            if left and raced:
                state = {**result.before, **{name: result.after[name] for name in late if name in result.after}}
                sample = self._repeat(state, self._runner.feeds)
                left = [key for key in left if self._errors[key] > _RACE_MARGIN * _norm(self._gap(key, sample))]
        return [key for key in keys if key not in left]

    def _on_an_edge(self, keys: List[Key]) -> List[Key]:
        """Return the values whose errors lie where they jump, as at a ReLU that sits on zero or a tie in a maximum.

        The inputs are moved both ways, and further than rounding moves them. What follows them smoothly cancels.
        """
        jumps: Dict[Key, np.ndarray] = dict.fromkeys(keys, np.zeros(()))
        sizes = [(ulps, 0.0) for ulps in _EDGE_ULPS] + [
            (0, factor * self._drift) for factor in (10, 100) if self._drift
        ]
        for seed, (ulps, share) in enumerate(sizes, _SAMPLES):
            if jumps:
                up, down = (self._perturbed(seed, sign * ulps, sign * share, with_scalars=False) for sign in (1, -1))
            for key in list(jumps):
                jumps[key] = np.maximum(jumps[key], self._jump(key, up, down))
                error = self._error(key)
                left_over = np.where(error > _MARGIN * jumps[key], error, 0)
                if np.isfinite(left_over).all() and _norm(left_over) <= _LEFT_OVER * self._errors[key]:
                    del jumps[key]
        return [key for key in keys if key not in jumps]

    def _error(self, key: Key) -> np.ndarray:
        return _gap(self._runner.ours(key, self._result), self._runner.theirs(key))

    def _gap(self, key: Key, *results: StepResult) -> np.ndarray:
        """Return how far a value is apart in two results, of which the second is by default the real one."""
        return _gap(*(self._runner.ours(key, result) for result in (*results, self._result)[:2]))

    def _jump(self, key: Key, up: StepResult, down: StepResult) -> np.ndarray:
        above, middle, below = (self._runner.ours(key, result) for result in (up, self._result, down))
        if is_floating(middle) and above.shape == middle.shape == below.shape:
            with np.errstate(invalid="ignore"):
                return _gap(widened(above) + below, 2 * widened(middle)).astype(np.float32)
        return np.maximum(_gap(above, middle), _gap(below, middle))

    def _perturbed(self, seed: int, ulps: int, share: float, with_scalars: bool) -> StepResult:
        """Repeat the step with each variable and fed array moved. A fed scalar is a setting, and stays."""
        generator, runner = np.random.RandomState(seed), self._runner
        state = {
            name: _moved(value, generator, ulps, share) if value.ndim or with_scalars else value
            for name, value in self._result.before.items()
        }
        fed = [tensor.name for tensor in runner.match.feeds.values() if runner.feeds[tensor.name].ndim]
        return self._repeat(state, {**runner.feeds, **{it: _moved(runner.feeds[it], generator, ulps, 0) for it in fed}})

    def _repeat(self, state: Dict[str, np.ndarray], feeds: Dict[str, np.ndarray]) -> StepResult:
        set_generators(self._generators)
        return self._runner.repeat(state, feeds)

    @contextlib.contextmanager
    def _leaving_no_trace(self) -> Iterator[None]:
        after_step = generator_states()
        try:
            yield
        finally:
            set_generators(after_step)
            self._runner.load({**self._result.before, **self._result.after})


def generator_states() -> tuple:
    return random.getstate(), np.random.get_state()


def set_generators(states: tuple) -> None:
    random.setstate(states[0])
    np.random.set_state(states[1])


def _gap(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Return the distance of each pair of elements. For what is not floating it is 0 or 1."""
    if one.shape != other.shape:
        return np.array(np.inf)
    if not (is_floating(one) and is_floating(other)):
        return np.asarray(one != other, np.float32)
    with np.errstate(invalid="ignore", over="ignore"):
        gap = np.abs(one - other)
    is_same = (one == other) | (np.isnan(one) & np.isnan(other))
    return np.where(is_same, 0, np.where(np.isnan(gap), np.inf, gap))


def _norm(gap: np.ndarray) -> float:
    return float(np.sqrt(np.square(gap, dtype=np.float64).sum()))


def _moved(value: np.ndarray, generator: np.random.RandomState, ulps: int, share: float) -> np.ndarray:
    """Move each element a little. Round numbers stay, since a tie between them is not due to rounding."""
    if value.dtype.name not in ("float32", "float64"):
        return value
    size = ulps * float(np.finfo(value.dtype).eps) + share
    pattern = (size * generator.uniform(-1, 1, min(value.size, _PATTERN))).astype(value.dtype)
    change = np.resize(pattern, value.shape)
    last_bits = value.view(f"u{value.itemsize}") & np.array(
        2 ** (np.finfo(value.dtype).nmant - 9) - 1, f"u{value.itemsize}"
    )
    with np.errstate(invalid="ignore"):
        return np.where(last_bits, value + value * change, value)
