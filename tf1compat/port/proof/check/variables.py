"""Pairing the port's variables with the old ones, checking how they start, and giving them the old values."""

import re
from typing import Dict, Iterator, List, Sequence, Set, Tuple

import keras
import numpy as np
import tensorflow as tf

from tf1compat.numerics import closeness
from tf1compat.numerics.pairing import Candidate, pair
from tf1compat.port.proof.check.expected import OldStep
from tf1compat.port.proof.check.findings import Findings

#: The old variables that a port keeps in another form: the counts and settings of optimizers, Estimators and Keras.
_COUNTERS = re.compile(
    r"(.*/)?(beta[12]_power|iter|iterations|eval_step|global_step)(_\d+)?|(training\w*/)?(Ada\w+|SGD|RMSprop|Nadam)\w*/\w+|(total|count)(_\d+)?"
)
_SAME_WEIGHTS = {"weights": "kernel", "biases": "bias"}
#: How many standard errors two samples of one distribution may lie apart.
_STANDARD_ERRORS = 6

Pairs = Dict[str, tf.Variable]


class Variables:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        #: These two lists grow as the port makes their items.
        self.keras_variables: List[keras.Variable] = []
        self.optimizers: List[keras.optimizers.Optimizer] = []
        self._names: Dict[int, str] = {}
        self._kept_alive: List[tf.Variable] = []
        #: The variables whose values may have drifted from the old program's, in steps that were not compared.
        self._drifted: Set[int] = set()
        self._starts: List[Tuple[np.ndarray, np.ndarray]] = []

    def paired(self, old: OldStep, used: Sequence[tf.Variable]) -> Pairs:
        """Return the variables among `used` by their old names, without those of optimizers."""
        before, state = old.arrays("before"), {id(variable) for variable in self._optimizer_state()}
        used = sorted(
            (variable for variable in used if id(variable) not in state), key=lambda variable: variable.handle._id
        )
        pairs = {self._names[id(variable)]: variable for variable in used if self._names.get(id(variable)) in before}
        paths = {id(variable.value): variable.path for variable in self.keras_variables}
        ours = [
            Candidate(
                _plain(paths.get(id(variable)) or getattr(variable, "path", variable.name)),
                _key(variable.numpy()),
                variable,
            )
            for variable in used
            if id(variable) not in self._names
        ]
        names = {candidate.name for candidate in ours}
        theirs = [
            Candidate(_plain(name), _key(value), name)
            for name, value in before.items()
            if name not in pairs and (_plain(name) in names or not _is_optimizer_state(name, old.variables))
        ]
        for key in {candidate.key for candidate in theirs}:
            wanted = {candidate.name for candidate in theirs if candidate.key == key}
            same = [candidate for candidate in ours if candidate.key == key and candidate.name in wanted]
            if sorted(candidate.name for candidate in same) == sorted(wanted):
                ours = [candidate for candidate in ours if candidate.key != key] + same
        for name, variable in pair(theirs, ours).pairs:
            pairs[name], self._names[id(variable)] = variable, name
            self._kept_alive.append(variable)
        return pairs

    def set_to_old(self, old: OldStep, pairs: Pairs) -> None:
        """Check what the variables hold before a step, as far as that can be known, and then set them."""
        before, initial = old.arrays("before"), old.arrays("initial")
        for name, variable in pairs.items():
            own = np.asarray(variable.numpy())
            if id(variable) not in self._drifted and name in initial:
                self._check_start(name, own, before[name])
            elif id(variable) not in self._drifted:
                comparison = closeness.compare(own, before[name], noise=closeness.storage_noise(own))
                if not comparison.agrees:
                    self._findings.fault(
                        f"before this step, {name} is not what it was in {old.site}: {comparison.describe()}"
                    )
            self.assign(variable, before[name])

    def assign(self, variable: tf.Variable, value: np.ndarray) -> None:
        variable.assign(value)
        self._drifted.discard(id(variable))

    def drift(self, variables: Sequence[tf.Variable]) -> None:
        self._drifted.update(map(id, variables))
        self._kept_alive += [variable for variable in variables if id(variable) not in self._names]

    def set_slots(self, old: OldStep, pairs: Pairs, used: Sequence[tf.Variable]) -> bool:
        """Give the optimizers their old slots where those can be told. Return whether all their state is old."""
        before, wanted = old.arrays("before"), set(map(id, used))
        for name, variable in pairs.items():
            slots = [slot for slot in self._slots(variable) if id(slot) in wanted]
            values = [value for other, value in before.items() if other not in pairs and f"/{name}/" in f"/{other}"]
            if [_key(slot.numpy()) for slot in slots] == list(map(_key, values)):
                for slot, value in zip(slots, values):
                    self.assign(slot, value)
        state = [variable for variable in self._optimizer_state() if variable.shape.rank and id(variable) in wanted]
        return self._drifted.isdisjoint(map(id, state))

    def _slots(self, variable: tf.Variable) -> Iterator[tf.Variable]:
        for optimizer in self.optimizers:
            yield from vars(optimizer).get("slots", {}).get(variable.ref(), ())
            trained = [
                getattr(known, "value", None) if isinstance(known, keras.Variable) else known
                for known in optimizer._trainable_variables
            ]
            for index in [index for index, known in enumerate(trained) if known is variable]:
                lists = [getattr(optimizer, name, None) for name in ("_momentums", "_velocities")]
                yield from (
                    slots[index].value for slots in lists if slots and isinstance(optimizer, keras.optimizers.Adam)
                )

    def _optimizer_state(self) -> Iterator[tf.Variable]:
        for optimizer in self.optimizers:
            yield from (variable.value for variable in optimizer.variables)
            yield from (slot for slots in vars(optimizer).get("slots", {}).values() for slot in slots)

    def _check_start(self, name: str, own: np.ndarray, old: np.ndarray) -> None:
        self._findings.compared["initial values"] += 1
        if closeness.compare(own, old).agrees:
            return
        is_constant = (
            [value.size > 1 and np.ptp(value) == 0 for value in (own, old)] if closeness.is_floating(old) else [True]
        )
        if any(is_constant) or not _have_one_distribution(own, old):
            self._findings.fault(f"{name} starts with {_summary(own)}, but started with {_summary(old)}")
        elif any(np.array_equal(old, earlier) != np.array_equal(own, ours) for earlier, ours in self._starts):
            self._findings.fault(f"{name} starts as the copy of another variable in only one of the two programs")
        self._starts.append((old, own))


def is_accounted_for(name: str, old: OldStep) -> bool:
    """Return whether the port may do without a variable that the old step changed."""
    return _is_optimizer_state(name, old.variables) or bool(_COUNTERS.fullmatch(name))


def _is_optimizer_state(name: str, others: Sequence[str]) -> bool:
    is_slot = "Moving" not in name and any(f"/{other}/" in f"/{name}" for other in others)
    return is_slot or (bool(_COUNTERS.fullmatch(name)) and "global_step" not in name)


def _plain(name: str) -> str:
    parts = [part for part in re.split(r"[/.]", name.partition(":")[0]) if part != "slim"]
    return "/".join(_SAME_WEIGHTS.get(part, part) for part in parts)


def _key(value: np.ndarray) -> Tuple[object, ...]:
    return np.shape(value), np.asarray(value).dtype.name


def _have_one_distribution(one: np.ndarray, other: np.ndarray) -> bool:
    if one.size < 8:
        return True
    spread, slack = (one.std() + other.std()) / 2, _STANDARD_ERRORS / np.sqrt(one.size)
    return abs(one.mean() - other.mean()) < 1.5 * slack * spread and abs(np.log(one.std() / other.std())) < slack


def _summary(value: np.ndarray) -> str:
    return f"mean {value.mean():.3g} and deviation {value.std():.3g}" if value.size > 1 else str(value)
