"""Pairing the variables of an old model with those of its port."""

from typing import Iterable, List, Mapping, NamedTuple, Sequence

import numpy as np

from tf1compat.aliases import Variable
from tf1compat.errors import UsageError
from tf1compat.numerics.closeness import is_floating
from tf1compat.numerics.pairing import Candidate, Pairing, pair
from tf1compat.testing.calls import FunctionCall


class Weight(NamedTuple):
    """A variable and its value. `position` is its place among the call's gradients."""

    name: str
    value: np.ndarray
    trainable: bool
    position: int
    variable: Variable

    def __str__(self) -> str:
        return f"{self.name!r} ({self.value.dtype}{list(self.value.shape)})"


def weights_of(call: FunctionCall) -> List[Weight]:
    """Read the variables that a call uses."""
    return [
        Weight(variable.name.rpartition(":")[0], call.read(variable), variable.trainable, position, variable)
        for position, variable in enumerate(call.variables, len(call.inputs))
    ]


def without_zeros(weights: Sequence[Weight], seed: int) -> List[Weight]:
    """Give small values to the trainable weights that start as zeros, which would hide what they multiply."""
    random = np.random.RandomState(seed)
    return [
        weight._replace(value=np.asarray(random.uniform(0.01, 0.1, weight.value.shape), weight.value.dtype))
        if weight.trainable and is_floating(weight.value) and not weight.value.any()
        else weight
        for weight in weights
    ]


def pair_weights(legacy: Sequence[Weight], ported: Sequence[Weight], given: Mapping[str, Variable]) -> Pairing:
    """Pair those that the user named, then the rest by shape, dtype, name and age."""
    old, new = {weight.name: weight for weight in legacy}, {id(weight.variable): weight for weight in ported}
    pairs = []
    for name, variable in given.items():
        if name not in old:
            known = ", ".join(weight.name for weight in legacy) or "none"
            raise UsageError(f"legacy_fn uses no variable {name!r}; it uses: {known}")
        # A Keras 3 variable holds TensorFlow's as its `value`.
        partner = new.pop(id(variable), None) or new.pop(id(getattr(variable, "value", None)), None)
        if partner is None:
            raise UsageError(f"the variable given for {name!r} is given twice, or eager_fn does not use it")
        if _candidate(partner).key != _candidate(old[name]).key:
            raise UsageError(f"cannot copy {old[name]} into {partner}")
        pairs.append((old.pop(name), partner))
    rest = pair(_trainable_first(old.values()), _trainable_first(new.values()))
    return rest._replace(pairs=sorted(pairs + rest.pairs, key=lambda both: both[0].position))


def _trainable_first(weights: Iterable[Weight]) -> List[Candidate]:
    return [_candidate(weight) for weight in sorted(weights, key=lambda weight: not weight.trainable)]


def _candidate(weight: Weight) -> Candidate:
    return Candidate(weight.name, (weight.value.shape, weight.value.dtype), weight)
