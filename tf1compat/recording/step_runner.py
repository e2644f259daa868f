"""Running one step with the recorded feeds and draws, and measuring it against the recording."""

from typing import Any, Dict, List, NamedTuple, Set

import numpy as np

from tf1compat.numerics.measures import vanishing, wide
from tf1compat.recording.expectation import Expectation, Limits
from tf1compat.recording.matching import Match
from tf1compat.recording.recorder import ops, variables
from tf1compat.recording.recorder.archive import storable
from tf1compat.recording.recorder.plan import Key
from tf1compat.recording.recorder.watcher import Step
from tf1compat.recording.stored_run import RecordedStep
from tf1compat.session import op_types

State = Dict[str, np.ndarray]

_NUDGES = 3
_NUDGE_ULPS = 4


class StepResult(NamedTuple):
    #: What the script gets.
    result: Any
    values: Dict[Key, np.ndarray]
    #: The variables afterwards, if the step is stored in full.
    state: State


class StepRunner:
    """Variables go by their recorded names."""

    def __init__(self, step: Step, recorded: RecordedStep, match: Match, limits: Limits) -> None:
        self._step, self.plan, self.recorded, self.match = step, step.plan, recorded, match
        self._feeds = dict(step.feeds)
        for role, tensors in (("feed", match.feeds), ("draw", match.draws)):
            self._feeds.update((tensor.name, recorded.arrays[role][name].copy()) for name, tensor in tensors.items())
        self._has_run = False
        #: The gradients that `errors` has left out.
        self.vanishing: Set[Key] = set()

        self.expected: Dict[Key, Expectation] = {}
        for role, name in match.observed:
            value = _comparable(role, recorded.arrays[role][name])
            self.expected[role, name] = Expectation(value, limits, by_median=role != "gradient")
        before = recorded.arrays["before"]
        after = {**before, **recorded.arrays["after"]}
        for name, variable in match.variables.items():
            if name in after and (name in recorded.arrays["after"] or variable in step.plan.written):
                change = Expectation(_change(before, after, name), limits, by_median=False, dtype=after[name].dtype)
                if change.is_floating:  # Storing the sum rounds a small update.
                    change.slack += 2 * np.finfo(after[name].dtype).eps * np.nan_to_num(np.abs(wide(after[name])))
                self.expected["update", name] = change

    def label(self, key: Key) -> str:
        role, name = key
        if role == "fetch":
            return f"fetch {self.match.observed[key].name}"
        if role == "argument":
            op, _, index = name.rpartition(":")
            return f"argument {index} of {op}"
        return f"{role} of {self.match.variables[name].name}"

    def says_something(self, key: Key) -> bool:
        """False for a value that is empty, or was itself injected."""
        if key[0] == "argument" or not self.expected[key].value.size:
            return False
        if key[0] != "fetch":
            return True
        tensor = self.match.observed[key]
        injected = [self.match.variables[name] for name in self.recorded.arrays["initial"]]
        return ops.variable_read(tensor) not in injected and all(tensor is not it for it in self.match.draws.values())

    def state(self) -> State:
        values = variables.read(self._step.session, self.match.variables.values())
        return {name: values[variable] for name, variable in self.match.variables.items() if variable in values}

    def load(self, state: State) -> None:
        variables.load(self._step.session, {self.match.variables[name]: value for name, value in state.items()})

    def run(self, before: State) -> StepResult:
        """Run the step on the variables as they are, which `before` must hold if the step is stored in full."""
        # Pipelines move on once, whether or not their elements are replaced. A repeat is fed what they gave.
        pipelines = [] if self._has_run else [it for it in self.plan.sources if it.op.type in op_types.PIPELINE_READS]
        self._has_run = True
        observed = self.match.observed
        fetches = [list(observed.values()), pipelines, [tensor.op for tensor in pipelines]]
        result, (fetched, elements, _) = self._step.run(self._feeds, fetches)
        self._feeds.update((it.name, value) for it, value in zip(pipelines, elements) if it.graph.is_feedable(it))

        values = {key: _comparable(key[0], storable(value)) for key, value in zip(observed, fetched)}
        after = self.state() if self.recorded.in_full else {}
        values.update((key, _change(before, after, key[1])) for key in self.expected if key[0] == "update")
        return StepResult(result, values, after)

    def errors(self, attempt: StepResult) -> Dict[Key, float]:
        """The error of each value, but for gradients that are zero but for rounding, and their updates."""
        gradients = {key: it.value for key, it in self.expected.items() if key[0] == "gradient"}
        noise = vanishing(attempt.values, gradients)
        self.vanishing.update(noise)
        left_out = {*noise, *(update for key in noise for update in self._updates_from(key))}
        for key, gradient in gradients.items():
            # Adam and its kin divide by an element's size, which magnifies the rounding of the small ones.
            if key not in noise and self.expected[key].error(attempt.values[key]) <= self.expected[key].rtol:
                for update in self._updates_from(key):
                    self.expected[update].allow_share(attempt.values[key], gradient)
        return {key: it.error(attempt.values[key]) for key, it in self.expected.items() if key not in left_out}

    def failing(self, errors: Dict[Key, float]) -> List[Key]:
        return [key for key, error in errors.items() if error > self.expected[key].rtol]

    def not_due_to_rounding(self, attempt: StepResult, suspects: List[Key]) -> List[Key]:
        """Those of `suspects` that differ by more than they move when the step's inputs move by a few last bits.

        That excuses a ReLU that sits on zero, a tie in a maximum, and a difference of nearly equal numbers.
        """
        before, feeds, numpy_state = self.recorded.arrays["before"], self._feeds, np.random.get_state()
        try:
            self.load(before)
            again = self.run(before).values
            # What a plain repeat does not reproduce has state of its own, and its changes prove nothing.
            steady = [key for key in suspects if self._is_steady(key, attempt.values[key], again[key])]
            for seed, sign in ((seed, sign) for seed in range(_NUDGES) for sign in (1, -1)):
                if not set(steady) & set(suspects):
                    break
                random = np.random.RandomState(seed)
                state = {name: _nudged(value, random, sign) for name, value in before.items()}
                self._feeds = {name: _nudged(value, random, sign) for name, value in feeds.items()}
                self.load(state)
                nudged = self.run(state).values
                for key in steady:
                    self.expected[key].allow(attempt.values[key], nudged[key])
                suspects = [key for key in suspects if not self._is_met(key, attempt.values[key], nudged[key], steady)]
        finally:
            self._feeds = feeds
            np.random.set_state(numpy_state)
            self.load(attempt.state)
        return suspects

    def _updates_from(self, gradient: Key) -> List[Key]:
        written = ops.variables_written(self.plan.appliers[self.match.variables[gradient[1]].name])
        return [key for key in self.expected if key[0] == "update" and self.match.variables[key[1]] in written]

    def _is_steady(self, key: Key, first: np.ndarray, second: np.ndarray) -> bool:
        repeat = Expectation(first, Limits(), by_median=False)
        return repeat.error(second) <= self.expected[key].rtol / 10

    def _is_met(self, key: Key, own: np.ndarray, nudged: np.ndarray, steady: List[Key]) -> bool:
        expected = self.expected[key]
        return key in steady and min(expected.error(own), expected.error(nudged)) <= expected.rtol


def _comparable(role: str, value: np.ndarray) -> np.ndarray:
    """Versions differ in the width of the integers that give a draw's shape."""
    return value.astype(np.int64) if role == "argument" and value.dtype.kind == "i" else value


def _change(before: State, after: State, name: str) -> np.ndarray:
    """What a step added to a floating variable; for other kinds, the new value."""
    value = after.get(name, np.zeros(0))
    if value.dtype.kind not in "fc":
        return value
    if name not in before or before[name].shape != value.shape:
        return wide(value)
    return np.asarray(wide(value) - np.where(np.isfinite(before[name]), before[name], 0))


def _nudged(value: np.ndarray, random: Any, sign: int) -> np.ndarray:
    """Round numbers stay: no rounding went into them, and a tie between them is the program's own business."""
    if value.dtype.name not in ("float32", "float64"):
        return value
    factor = 1 + sign * _NUDGE_ULPS * np.finfo(value.dtype).eps * random.uniform(-1, 1, value.shape)
    is_round = np.frexp(value)[0] * 1024 % 1 == 0
    return np.where(is_round, value, value * factor).astype(value.dtype)
