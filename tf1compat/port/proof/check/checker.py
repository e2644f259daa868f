"""Following the port from step to step, and comparing each with the old program's."""

import collections
import random
from dataclasses import dataclass, field
from typing import Any, Callable, Dict, List, Optional, Sequence, Set, Tuple

import numpy as np
import tensorflow as tf

from tf1compat.numerics import closeness
from tf1compat.port.proof.check import results
from tf1compat.port.proof.check.expected import Expected, OldStep
from tf1compat.port.proof.check.findings import Findings, Line
from tf1compat.port.proof.check.sources import RandomOp, Sources
from tf1compat.port.proof.check.variables import Pairs, Variables, is_accounted_for

#: Stands for the runs that need no step of their own.
IN_PLACE = "to_numpy"
#: Rounding noise is measured by repeating a step with its variables and feeds changed by about eight last bits.
#: The repeats end once the difference is explained. Tipping a near tie in max pooling can take many.
_REPEATS, _NUDGE, _MARGIN = 32, 8, 4

#: The old optimizers rounded their learning rate to single precision, whatever the variable's dtype. Adam did so with
#: the powers of its betas too, and `1 - power` magnifies that error a thousand times.
_RATE_ROUNDING, _ADAM_ROUNDING = 2e-7, 5e-5
#: A gradient that is really zero, such as a bias's before batch norm, sums terms that add up to more than any gradient.
_CANCELLING = 10
_ROLES = {"fetch": "results", "gradient": "gradients", "after": "updates", "argument": "arguments of random ops"}

#: What is compared, such as "gradients", and the name of one value.
Key = Tuple[str, str]
Values = Dict[Key, np.ndarray]


class EnoughSeen(BaseException):
    """The port has come as far as the old program was recorded."""


@dataclass
class Trace:
    """A step of the port, as it has been traced."""

    run: Callable[..., object] = tuple
    variables: Sequence[tf.Variable] = ()
    random_ops: List[RandomOp] = field(default_factory=list)
    lines: Set[Line] = field(default_factory=set)
    #: The variables that it has been seen to change, or None before it has been compared.
    written: Optional[List[tf.Variable]] = None


class Checker:
    def __init__(self, expected: Expected, findings: Findings) -> None:
        self.expected, self.findings = expected, findings
        self.sources, self.variables = Sources(expected), Variables(findings)
        self._pending = collections.deque(expected.steps)
        self._old_gradients: Dict[int, Tuple[str, np.ndarray]] = {}
        self._gradients: Values = {}
        self._seeded = random.Random(expected.seed).getstate()

    def next_step(self, caller: str) -> Optional[OldStep]:
        """Return the old step that a call of the port's function `caller` stands for, if the recording has one."""
        while caller != IN_PLACE and self._pending and self._pending[0].callers.keys() <= {IN_PLACE}:
            self._pending.popleft()
        self._stop_at_the_end()
        return self._pending.popleft() if self._pending and caller in self._pending[0].callers else None

    def next_library_step(self, fits: Callable[[OldStep], bool]) -> Optional[OldStep]:
        """Return the next of the steps that an Estimator or Keras ran which `fits`, and pass over those before it."""
        for count, step in enumerate(self._pending, 1):
            if step.callers.keys() - {IN_PLACE}:
                return None
            if not step.callers and not step.error and fits(step):
                return [self._pending.popleft() for _ in range(count)][-1]
        if not self.expected.is_complete:
            raise EnoughSeen
        return None

    def finish(self) -> None:
        missed = next(
            (step for step in self._pending if step.callers.keys() - {IN_PLACE} or step.arrays("gradient")), None
        )
        if missed:
            self.findings.fault(f"the port ends without the step that the old program ran at {missed.site}")

    def _stop_at_the_end(self) -> None:
        if not self._pending and not self.expected.is_complete:
            raise EnoughSeen

    def step(self, name: str, trace: Trace, tensors: Sequence[tf.Tensor]) -> object:
        """Run a step that the port calls itself, and return the old results in place of its own."""
        old = self.next_step(name)
        kept = old.callers[name] if old else None
        self.sources.begin(old, trace.random_ops)
        tensors = self.fed(old, tensors, self._may_feed_otherwise()) if old else tensors
        own, shown = self.run(old, trace, tensors, lambda found: results.by_place(found[0], kept), kept)
        return _with_old_results(own, old, kept) if old else own, shown

    def in_place(self, value: object) -> object:
        """Follow a run that the port evaluates where it stands."""
        own = results.by_place(value, None)
        following = self._pending[0] if self._pending else None
        fetched = following.results() if following and IN_PLACE in following.callers else None
        if fetched is None or not all(place in own and own[place].dtype == old.dtype for place, old in fetched.items()):
            return value
        old = self._pending.popleft()
        if old.is_checked and not (old.variables or old.draws or old.seeds):
            self._report(old, {("results", place): array for place, array in own.items()}, _expected_results(old), {})
        return _with_old_results(value, old, None)

    def compare_scores(self, old: OldStep, own: Dict[str, np.ndarray]) -> None:
        """Compare what an Estimator's evaluation returns."""
        self._report(old, {("results", place): value for place, value in own.items()}, _expected_results(old), {})

    def gradient(self, variable: tf.Variable, own: np.ndarray) -> np.ndarray:
        """Note a gradient that an optimizer is given, and return the old one, which makes the update comparable."""
        name, old = self._old_gradients.get(id(variable), ("", own))
        self._gradients.update({("gradients", name): np.array(own)} if name else {})
        return old

    def _may_feed_otherwise(self) -> bool:
        uses_other_generator = self.expected.is_python2 and random.getstate() != self._seeded
        return self.expected.has_unseeded_feeds or uses_other_generator

    def fed(self, old: OldStep, tensors: Sequence[tf.Tensor], may_differ: bool) -> List[tf.Tensor]:
        """Return a step's arguments with the old values, having checked that they are the same."""
        given = list(tensors)
        own = {
            index: np.asarray(tensor.numpy(), object if tensor.dtype == tf.string else None)
            for index, tensor in enumerate(given)
        }
        others = {}
        for name, value in old.arrays("feed").items():
            index = next((index for index in own if closeness.compare(own[index], value).agrees), None)
            if index is None:
                others[name] = value
            else:
                given[index] = tf.constant(value, given[index].dtype)
                self.findings.compared["fed values"] += 1
                del own[index]
        for name, value in others.items():
            alike = [index for index in own if (own[index].dtype, own[index].ndim) == (value.dtype, value.ndim)]
            index = min(alike, key=lambda index: own[index].shape[1:] != value.shape[1:], default=None)
            if index is None:
                continue  # The port passes it as a Python value. If it were missing, the results would show that.
            if may_differ:
                self.findings.note(
                    f"The values fed at {old.site} are drawn at random, so the old ones were fed instead."
                )
            else:
                self.findings.other_feeds.update(repr(own[index].tolist()).encode())
                difference = closeness.compare(own[index], value).describe()
                self.findings.fault(f"this step is not given what {name} was fed at {old.site}: {difference}")
            given[index] = tf.constant(value, given[index].dtype)
            del own[index]
        return given

    def run(
        self,
        old: Optional[OldStep],
        trace: Trace,
        tensors: Sequence[tf.Tensor],
        places: Callable[[Any], Optional[Dict[str, np.ndarray]]],
        kept: Optional[List[int]] = None,
    ) -> Any:
        """Run a step, and compare it if `old` has the values for that. `places` finds its results, where it can."""
        self._old_gradients = {}
        if old and old.is_checked and old.is_uncontrolled:
            self.findings.note(
                f"The step at {old.site} draws random values that cannot be repeated, and is not compared."
            )
        if not old or not old.is_checked or old.is_uncontrolled:
            self.variables.drift(trace.variables if trace.written is None else trace.written)
            own = trace.run(*tensors)
            if old and old.error:
                self.findings.fault(f"this step succeeds, but raised {old.error} at {old.site}")
            return own

        pairs = self.variables.paired(old, trace.variables)
        self.variables.set_to_old(old, pairs)
        has_old_slots = self.variables.set_slots(old, pairs, trace.variables)
        gradients = old.arrays("gradient")
        self._old_gradients = {id(pairs[name]): (name, gradients[name]) for name in gradients.keys() & pairs.keys()}
        start = [variable.numpy() for variable in trace.variables]

        def measured(arguments: Sequence[tf.Tensor]) -> Tuple[object, Values]:
            before = {name: variable.numpy() for name, variable in pairs.items()}
            self._gradients = {}
            returned = trace.run(*arguments)
            found = {("results", place): value for place, value in (places(returned) or {}).items()}
            found.update((("arguments of random ops", name), value) for name, value in self.sources.arguments.items())
            for name, variable in pairs.items():
                found["updates", name] = closeness.update_between(
                    np.asarray(before[name]), np.asarray(variable.numpy())
                )
            return returned, {**found, **self._gradients}

        own, found = measured(tensors)
        end = [variable.numpy() for variable in trace.variables]
        wanted = _expected_results(old, kept) if places(own) is not None else {}
        wanted.update(_expected_changes(old, pairs, found, has_old_slots))
        noise = _least_noise(old, wanted)
        if _differences(found, wanted, noise):
            self._measure_noise(trace, start, tensors, measured, found, wanted, noise)
            if old.raced_variables and _differences(found, wanted, noise):
                self._allow_for_races(old, pairs, trace, start, lambda: measured(tensors)[1], found, noise)
            for variable, value in zip(trace.variables, end):
                variable.assign(value)
        self._report(old, found, wanted, noise)
        self._report_sources(old)
        self.findings.lines |= trace.lines

        changed = [variable for variable, *values in zip(trace.variables, start, end) if not np.array_equal(*values)]
        after = old.arrays("after")
        trace.written = [*(trace.written or ()), *changed, *(pairs[name] for name in after.keys() & pairs.keys())]
        for name in after.keys() & pairs.keys():
            self.variables.assign(pairs[name], after[name])
        return own

    def _measure_noise(
        self,
        trace: Trace,
        start: List[np.ndarray],
        tensors: Sequence[tf.Tensor],
        measured: Callable[[Sequence[tf.Tensor]], Tuple[object, Values]],
        found: Values,
        wanted: Values,
        noise: Dict[Key, closeness.Noise],
    ) -> None:
        """Add to `noise` how far the values move when the step starts from numbers that were rounded otherwise."""
        generator = np.random.RandomState(0)

        def nudged(value: np.ndarray) -> np.ndarray:
            value = np.asarray(value)
            if value.dtype.kind != "f":
                return value
            return (value * (1 + _NUDGE * np.finfo(value.dtype).eps * generator.uniform(-1, 1, value.shape))).astype(
                value.dtype
            )

        for _ in range(_REPEATS):
            for variable, value in zip(trace.variables, start):
                variable.assign(nudged(value))
            self.sources.repeat()
            # A single number, such as a keep probability of 1, is not the result of rounding.
            _, again = measured(
                [tf.constant(nudged(t.numpy())) if t.dtype.is_floating and t.shape.rank else t for t in tensors]
            )
            _widen(noise, found, again)
            if not _differences(found, wanted, noise):
                return

    def _allow_for_races(
        self,
        old: OldStep,
        pairs: Pairs,
        trace: Trace,
        start: List[np.ndarray],
        measured: Callable[[], Values],
        found: Values,
        noise: Dict[Key, closeness.Noise],
    ) -> None:
        """Add to `noise` how far the values that a race reaches move when its variables are read after their update."""
        for variable, value in zip(trace.variables, start):
            variable.assign(value)
        after = old.arrays("after")
        for name in pairs.keys() & after.keys() & set(old.raced_variables):
            pairs[name].assign(after[name])
        self.sources.repeat()
        reached = {(_ROLES[role], name) for role, name in old.raced_values}
        _widen(noise, found, {key: value for key, value in measured().items() if key in reached})
        self.findings.note(
            f"The old step at {old.site} read and wrote {old.raced_variables[0]} in no fixed order, "
            "which is allowed for."
        )

    def _report(self, old: OldStep, found: Values, wanted: Values, noise: Dict[Key, closeness.Noise]) -> None:
        self.findings.compared.update(what for what, _ in wanted)
        self.findings.compared["steps"] += 1
        for text in _differences(found, wanted, noise)[:1]:
            self.findings.fault(f"this step differs from the one at {old.site}: {text}")

    def _report_sources(self, old: OldStep) -> None:
        if self.sources.has_other_batches:
            self.findings.note(
                f"The input of the step at {old.site} is shuffled, so the old batches were used instead."
            )
        if self.sources.missed:
            self.findings.note(
                f"The old step at {old.site} drew values for which the port has no op: {self.sources.missed[0]}."
            )


def _widen(noise: Dict[Key, closeness.Noise], found: Values, again: Values) -> None:
    """Allow each value to be as far off as two runs of the step have been from each other."""
    for key in [key for key in noise if key in again and key in found and again[key].shape == found[key].shape]:
        if closeness.is_floating(found[key]):
            moved = np.abs(np.nan_to_num(again[key] - found[key])).max(initial=0)
            noise[key] = np.maximum(noise[key], _MARGIN * moved)
        elif not np.array_equal(again[key], found[key]):
            noise[key] = np.inf  # Rounding decides it, as with the argmax of equal numbers.


def _expected_results(old: OldStep, kept: Optional[List[int]] = None) -> Values:
    return {("results", place): value for place, value in old.results().items() if results.is_kept(place, kept)}


def _with_old_results(own: object, old: OldStep, kept: Optional[List[int]]) -> object:
    fetched = old.results()
    return results.replaced(own, kept, lambda place, value: fetched.get(place, value))


def _expected_changes(old: OldStep, pairs: Pairs, found: Values, has_old_slots: bool) -> Values:
    before, after = old.arrays("before"), old.arrays("after")
    wanted = {("gradients", name): value for name, value in old.arrays("gradient").items()}
    for name, value in old.arrays("argument").items():
        if closeness.is_floating(value) and ("arguments of random ops", name) in found:
            wanted["arguments of random ops", name] = value
    for name, value in before.items():
        is_changed = not np.array_equal(after.get(name, value), value)
        is_comparable = has_old_slots or not any(f"/{name}/" in f"/{other}" for other in before)
        if (name in pairs and is_comparable) or (
            name not in pairs and is_changed and old.callers and not is_accounted_for(name, old)
        ):
            wanted["updates", name] = closeness.update_between(value, after.get(name, value))
    return wanted


def _least_noise(old: OldStep, wanted: Values) -> Dict[Key, closeness.Noise]:
    largest: Dict[str, float] = collections.defaultdict(float)
    for (what, _), value in wanted.items():
        largest[what] = max(largest[what], closeness.largest_magnitude(value))
    before = old.arrays("before")
    rounding = _ADAM_ROUNDING if any("beta2_power" in name for name in before) else _RATE_ROUNDING
    noise: Dict[Key, closeness.Noise] = {}
    for (what, name), value in wanted.items():
        noise[what, name] = (
            closeness.cancellation_noise(value, _CANCELLING * largest[what]) if what == "gradients" else 0.0
        )
        noise[what, name] += (
            closeness.storage_noise(before[name]) + rounding * np.abs(value) if what == "updates" else 0.0
        )
    return noise


def _differences(found: Values, wanted: Values, noise: Dict[Key, closeness.Noise]) -> List[str]:
    texts = []
    for (what, name), value in wanted.items():
        subject = f"the result{name}" if what == "results" else f"the {what.split()[0][:-1]} of {name}"
        allowed = noise.get((what, name), 0.0)
        if (what, name) not in found:
            texts.append(f"{subject} is missing")
        elif not np.isinf(allowed).any():
            comparison = closeness.compare(found[what, name], value, noise=allowed)
            texts += [] if comparison.agrees else [f"in {subject}, {comparison.describe('it is {}, but was {}')}"]
    return texts
