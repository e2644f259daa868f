"""Running one step with the recorded feeds and random values, and measuring it against the recording."""

import itertools
from typing import Dict, List, NamedTuple, Set

import numpy as np

from tf1compat.aliases import Nested
from tf1compat.numerics import closeness
from tf1compat.numerics.measures import vanishing_gradients
from tf1compat.recording.matching import Match
from tf1compat.recording.recorder import ops
from tf1compat.recording.recorder.archive import storable
from tf1compat.recording.recorder.plan import Key
from tf1compat.recording.recorder.watcher import Step
from tf1compat.recording.stored_run import Expectation, RecordedStep, Tolerance
from tf1compat.session import op_types
from tf1compat.session.variables import load_variables

#: The values of variables, by their recorded names.
State = Dict[str, np.ndarray]

# To measure a step's noise, its inputs are moved up and down by a few units in the last place, in a few patterns.
_PERTURBATIONS = 3
_PERTURBATION_ULPS = 4


class StepResult(NamedTuple):
    """What one execution of a step gave."""

    #: What `Session.run` returns to the script.
    returned: Nested
    values: Dict[Key, np.ndarray]
    #: The variables afterwards, if the step is stored with its variables.
    state: State


class StepRunner:
    """One step of the running program, which can be executed repeatedly and compared with its recorded twin."""

    def __init__(self, step: Step, recorded: RecordedStep, match: Match, tolerance: Tolerance) -> None:
        self._step, self.plan, self.recorded, self.match = step, step.plan, recorded, match
        self._feeds = dict(step.feeds)
        for role, tensors in (("feed", match.feeds), ("draw", match.draws)):
            self._feeds.update((tensor.name, recorded.arrays[role][name].copy()) for name, tensor in tensors.items())
        self._has_run = False
        #: The gradients that `errors` has left out, as they hold nothing but noise.
        self.vanishing: Set[Key] = set()

        self.expected: Dict[Key, Expectation] = {}
        for role, name in match.observed:
            value = _comparable(role, recorded.arrays[role][name])
            noise = _summation_noise(value) if role == "gradient" else 0.0
            self.expected[role, name] = Expectation(value, tolerance, noise)
        before = recorded.arrays["before"]
        after = {**before, **recorded.arrays["after"]}
        for name, variable in match.variables.items():
            if name in after and (name in recorded.arrays["after"] or variable in step.plan.written):
                update = _update(before, after, name)
                update_noise = _summation_noise(update) + closeness.storage_noise(after[name])
                self.expected["update", name] = Expectation(update, tolerance, update_noise)

    def label(self, key: Key) -> str:
        """Return what the report calls a value."""
        role, name = key
        if role == "fetch":
            return f"fetch {self.match.observed[key].name}"
        if role == "argument":
            op, _, index = name.rpartition(":")
            return f"argument {index} of {op}"
        return f"{role} of {self.match.variables[name].name}"

    def is_evidence(self, key: Key) -> bool:
        """Return whether a value's agreement shows anything, which it does not if it is empty or was injected."""
        role, _ = key
        if role == "argument" or not self.expected[key].value.size:
            return False
        if role != "fetch":
            return True
        tensor = self.match.observed[key]
        injected = [self.match.variables[name] for name in self.recorded.arrays["initial"]]
        is_random_value = any(tensor is random_value for random_value in self.match.draws.values())
        return not is_random_value and ops.variable_read(tensor) not in injected

    def state(self) -> State:
        """Read the step's variables."""
        values = ops.storable_values(self._step.session, self.match.variables.values())
        return {name: values[variable] for name, variable in self.match.variables.items() if variable in values}

    def load(self, state: State) -> None:
        """Set the variables that `state` names."""
        load_variables(self._step.session, {self.match.variables[name]: value for name, value in state.items()})

    def run(self, before: State) -> StepResult:
        """Run the step on the variables as they are. If it is stored with its variables, `before` must hold them."""
        # Pipelines move on once, whether or not their elements are replaced. A repeat is fed what they gave.
        sources = () if self._has_run else self.plan.sources
        pipelines = [tensor for tensor in sources if tensor.op.type in op_types.PIPELINE_READS]
        self._has_run = True
        observed = self.match.observed
        fetches = [list(observed.values()), pipelines, [tensor.op for tensor in pipelines]]
        returned, (fetched, elements, _) = self._step.run(self._feeds, fetches)
        for tensor, element in zip(pipelines, elements):
            if tensor.graph.is_feedable(tensor):
                self._feeds[tensor.name] = element

        values = {(role, name): _comparable(role, storable(value)) for (role, name), value in zip(observed, fetched)}
        after = self.state() if self.recorded.in_full else {}
        values.update({(role, name): _update(before, after, name) for role, name in self.expected if role == "update"})
        return StepResult(returned, values, after)

    def errors(self, result: StepResult) -> Dict[Key, float]:
        """Return the error of each value, leaving out the gradients that are only noise, and their updates."""
        gradients = {key: expected.value for key, expected in self.expected.items() if key[0] == "gradient"}
        vanishing = vanishing_gradients(result.values, gradients)
        self.vanishing.update(vanishing)
        left_out = set(vanishing)
        for key, gradient in gradients.items():
            if key in vanishing:
                left_out.update(self._updates_from(key))
            elif self.expected[key].compare(result.values[key]).agrees:
                # Adam and its kin divide by an element's size, which magnifies the rounding of the small ones.
                for update in self._updates_from(key):
                    self.expected[update].allow_relative_difference(result.values[key], gradient)
        return {key: self.expected[key].error(result.values[key]) for key in self.expected if key not in left_out}

    def beyond_noise(self, result: StepResult, failing: List[Key]) -> List[Key]:
        """Return those failing values that differ by more than they move when the inputs move by a few last bits.

        That excuses a ReLU that sits on zero, a tie in a maximum, and a difference of nearly equal numbers.
        """
        before, feeds, numpy_state = self.recorded.arrays["before"], self._feeds, np.random.get_state()
        try:
            self.load(before)
            repeated = self.run(before).values
            # What a plain repeat does not reproduce has state of its own, and its changes prove nothing.
            unexplained = {key for key in failing if self._is_reproduced(key, result.values[key], repeated[key])}
            explained = set()
            for seed, sign in itertools.product(range(_PERTURBATIONS), (1, -1)):
                if not unexplained:
                    break
                random = np.random.RandomState(seed)
                state = {name: _perturbed(value, random, sign) for name, value in before.items()}
                self._feeds = {name: _perturbed(value, random, sign) for name, value in feeds.items()}
                self.load(state)
                perturbed = self.run(state).values
                for key in unexplained:
                    expected, values = self.expected[key], (result.values[key], perturbed[key])
                    expected.allow_difference(*values)
                    if any(expected.compare(value).agrees for value in values):
                        explained.add(key)
                unexplained -= explained
        finally:
            self._feeds = feeds
            np.random.set_state(numpy_state)
            self.load(result.state)
        return [key for key in failing if key not in explained]

    def _updates_from(self, gradient: Key) -> List[Key]:
        """Return the updates made by the optimizer op that takes this gradient."""
        written = ops.variables_written(self.plan.appliers[self.match.variables[gradient[1]].name])
        updates = (key for key in self.expected if key[0] == "update")
        return [(role, name) for role, name in updates if self.match.variables[name] in written]

    def _is_reproduced(self, key: Key, first: np.ndarray, second: np.ndarray) -> bool:
        return closeness.compare(second, first, self.expected[key].rtol / 10, noise=_summation_noise(first)).agrees


def _summation_noise(value: np.ndarray) -> float:
    """Estimate the noise of a gradient or an update, any element of which may be a sum of terms like its largest."""
    return closeness.cancellation_noise(value, closeness.largest_magnitude(value))


def _comparable(role: str, value: np.ndarray) -> np.ndarray:
    """Widen the integer arguments of a random op, such as its shape, since their width differs between releases."""
    return value.astype(np.int64) if role == "argument" and value.dtype.kind == "i" else value


def _update(before: State, after: State, name: str) -> np.ndarray:
    return closeness.update_between(before.get(name), after.get(name, np.zeros(0)))


def _perturbed(value: np.ndarray, random: np.random.RandomState, sign: int) -> np.ndarray:
    """Move each element by a few last bits. Round numbers stay, since a tie between them is not due to rounding."""
    if value.dtype.name not in ("float32", "float64"):
        return value
    factor = 1 + sign * _PERTURBATION_ULPS * np.finfo(value.dtype).eps * random.uniform(-1, 1, value.shape)
    is_round = np.frexp(value)[0] * 1024 % 1 == 0
    return np.where(is_round, value, value * factor).astype(value.dtype)
