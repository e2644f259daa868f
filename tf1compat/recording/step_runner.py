"""Running one step with the recorded feeds and random values, and running it again from other numbers."""

import functools
from typing import Container, Dict, List, NamedTuple, Optional, Sequence, Set, Tuple

import numpy as np

from tf1compat.aliases import Nested, Operation
from tf1compat.numerics import closeness
from tf1compat.recording.matching import Match
from tf1compat.recording.recorder import ops
from tf1compat.recording.recorder.archive import sample_of, storable
from tf1compat.recording.recorder.plan import Key, StepPlan
from tf1compat.recording.recorder.watcher import Feeds, Step
from tf1compat.recording.step_copy import StepCopy
from tf1compat.recording.stored_run import RecordedStep
from tf1compat.session.variables import load_variables

#: The values of variables, by their recorded names.
State = Dict[str, np.ndarray]


class StepResult(NamedTuple):
    """What one execution of a step gave."""

    observed: Dict[Key, np.ndarray]
    #: All of its variables before it, and those that it may have changed after it.
    before: State
    after: State


class StepRunner:
    """One step of the running program, beside its recorded twin.

    Its values are the arguments of random ops, the fetches and the gradients, and for each variable that is changed
    either the "update" or, if the step is not stored in full, a "sample" of the new value.
    """

    def __init__(self, step: Step, recorded: RecordedStep, match: Match, copies: Dict[StepPlan, StepCopy]) -> None:
        self.step, self.plan, self.recorded, self.match = step, step.plan, recorded, match
        self._copies = copies
        #: What the program's own pipelines gave in the step, as far as that was seen.
        self.own_elements: Feeds = {}
        self.feeds = dict(step.feeds)
        for role, tensors in (("feed", match.feeds), ("draw", match.draws)):
            self.feeds.update((tensor.name, recorded.arrays[role][name].copy()) for name, tensor in tensors.items())
        changed_there = {*recorded.arrays["after"], *recorded.arrays["sample"]}
        self.changed = [
            name for name, op in match.variables.items() if name in changed_there or op in step.plan.written
        ]
        if recorded.in_full:
            stored = [
                ("update", name) for name in self.changed if name in changed_there or name in recorded.arrays["before"]
            ]
        else:
            stored = [("sample", name) for name in recorded.arrays["sample"]]
        self.keys: List[Key] = [*match.observed, *stored]

    @property
    def copy(self) -> Optional[StepCopy]:
        """Where the step is repeated, if that cannot be done in its own session."""
        return None if self.plan.is_repeatable else self._copy()

    def label(self, key: Key) -> str:
        """Return what the report calls a value."""
        role, name = key
        if role == "fetch":
            return f"fetch {self.match.observed[key].name}"
        if role == "argument":
            op, _, index = name.rpartition(":")
            return f"argument {index} of {op}"
        return f"{'update' if role == 'sample' else role} of {self.match.variables[name].name}"

    def keys_for(self, names: Sequence[Key]) -> Set[Key]:
        """Return the keys of the values that `Races` gives by their roles and their names in this run."""
        here = self.plan.observed(with_gradients=True)
        tensors = {here[key].name for key in names if key in here}
        variables = {name for role, name in names if role == "after"}
        return {
            key
            for key in self.keys
            if (
                self.match.observed[key].name in tensors
                if key in self.match.observed
                else self.match.variables[key[1]].name in variables
            )
        }

    def theirs(self, key: Key) -> np.ndarray:
        role, name = key
        arrays = self.recorded.arrays
        if role == "update":
            before = arrays["before"].get(name)
            return closeness.update_between(before, arrays["after" if name in arrays["after"] else "before"][name])
        return _comparable(role, arrays[role][name])

    def ours(self, key: Key, result: StepResult) -> np.ndarray:
        role, name = key
        if key in result.observed:
            return _comparable(role, result.observed[key])
        after = result.after.get(name, np.zeros(0))
        return sample_of(after) if role == "sample" else closeness.update_between(result.before.get(name), after)

    def is_evidence(self, key: Key) -> bool:
        """Return whether a value's agreement shows anything, which it does not if it is empty or was injected."""
        if key[0] != "fetch":
            return key[0] != "argument"
        tensor = self.match.observed[key]
        injected = [self.match.variables[name] for name in self.recorded.arrays["initial"]]
        is_random_value = any(tensor is random_value for random_value in self.match.draws.values())
        return bool(self.theirs(key).size) and not is_random_value and ops.variable_read(tensor) not in injected

    def state(self, names: List[str]) -> State:
        """Read some of the step's variables."""
        variables = {name: self.match.variables[name] for name in names}
        values = ops.storable_values(self.step.session, variables.values())
        return {name: values[variable] for name, variable in variables.items() if variable in values}

    def load(self, state: State) -> None:
        """Set the variables that `state` names."""
        load_variables(self.step.session, {self.match.variables[name]: value for name, value in state.items()})

    def run(self, before: State, replaced: Container[Operation]) -> Tuple[Nested, StepResult]:
        """Carry the step out on the variables as they are, which is `before`. Also return what the script would get.

        Each pipeline moves on once. The elements of those in `replaced` are the recorded ones, and the others give
        their own, since a fed tensor cannot also be seen.
        """
        own = [tensor for tensor in self.plan.elements if tensor.op not in replaced or tensor.name not in self.feeds]
        unfed = {tensor.name for tensor in own}
        feeds = {name: value for name, value in self.feeds.items() if name not in unfed}
        fetches = [list(self.match.observed.values()), own, [tensor.op for tensor in self.plan.elements]]
        run = self.step.run if self.copy is None else functools.partial(self.copy.run_watched, self.step)
        returned, (values, elements, _) = run(feeds, fetches)
        self.own_elements = {tensor.name: storable(element) for tensor, element in zip(own, elements)}
        self.feeds = {**dict(zip(self.own_elements, elements)), **self.feeds}
        return returned, self._result(values, before)

    def repeat(self, before: State, feeds: Feeds) -> StepResult:
        """Run the step again with the same random values. The session's variables may be left as that leaves them."""
        if self.copy is None:
            self.load(before)
            return self._result(self.step.run(feeds, list(self.match.observed.values()))[1], before)
        return self._repeat_in(self.copy, before, feeds, rounds_otherwise=False)

    def repeat_rounding_otherwise(self, before: State) -> Optional[StepResult]:
        """Repeat the step with other last bits in the results of tanh and its kin, if it has any."""
        from tf1compat.graph.rounding import APPROXIMATED

        if APPROXIMATED.isdisjoint(op.type for op in self.plan.ops) or self._copy().obstacle:
            return None
        if self.copy is None:
            self.load(before)
            self._copy().run_watched(self.step, self.feeds, [])
        return self._repeat_in(self._copy(), before, self.feeds, rounds_otherwise=True)

    def _copy(self) -> StepCopy:
        if self.plan not in self._copies:
            self._copies[self.plan] = StepCopy(
                self.step, {*self.feeds, *(tensor.name for tensor in self.plan.elements)}
            )
        return self._copies[self.plan]

    def _repeat_in(self, copy: StepCopy, before: State, feeds: Feeds, rounds_otherwise: bool) -> StepResult:
        own_names = {name: variable.name for name, variable in self.match.variables.items()}
        tensors, variables = copy.repeat({own_names[name]: it for name, it in before.items()}, feeds, rounds_otherwise)
        observed = {key: storable(tensors[it.name]) for key, it in self.match.observed.items() if it.name in tensors}
        after = {name: variables.get(own_names[name], before.get(name)) for name in self.changed}
        return StepResult(observed, before, {name: storable(it) for name, it in after.items() if it is not None})

    def _result(self, values: List[object], before: State) -> StepResult:
        return StepResult(dict(zip(self.match.observed, map(storable, values))), before, self.state(self.changed))


def _comparable(role: str, value: np.ndarray) -> np.ndarray:
    """Widen the integer arguments of a random op, such as its shape, since their width differs between releases."""
    return value.astype(np.int64) if role == "argument" and value.dtype.kind == "i" else value
