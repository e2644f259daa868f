"""Where a variable's first value comes from, in a form that can be compared although the value is random.

The value is computed once more, with fixed numbers in place of what its random ops draw. That probe depends on the
initializer's formula and parameters alone, however few elements the variable has.
"""

import weakref
from typing import Any, Collection, Container, Dict, List, Mapping, NamedTuple, Optional, Sequence, Tuple, Union

import numpy as np

from tf1compat.aliases import Operation, Session, Tensor
from tf1compat.recording.recorder import ops
from tf1compat.recording.recorder.archive import sample_of
from tf1compat.session import op_types
from tf1compat.session.seeds import is_random, seeds_of
from tf1compat.session.variables import is_reference, variable_behind
from tf1compat.session.walks import ancestors, serial

#: The origins other than a list of random ops and variables, such as "TruncatedNormal" or "variable".
GIVEN, RESTORED, UNKNOWN = "given", "restored", "unknown"

# A prime, so that the rows of a large matrix do not repeat.
_FIXED_NUMBERS = 65537


class FirstValue(NamedTuple):
    origin: str
    probe: Optional[np.ndarray] = None
    #: The seeds that the program gave to its random ops.
    seeds: Sequence[List[int]] = ()


class _Initializer(NamedTuple):
    """An initial value that can be probed, and the random values and variables that it is made from."""

    value: Tensor
    sources: List[Tensor]

    def random_ops(self) -> List[Operation]:
        return [tensor.op for tensor in self.sources if is_random(tensor.op)]


class FreshVariables:
    """The variables of one session that were initialized or restored since a step last used them."""

    def __init__(self, session: Session) -> None:
        self._session = weakref.ref(session)
        self._known: Dict[Operation, FirstValue] = {}
        # The last assignment to each of the others, and the tensors that were fed in that run.
        self._assigned: Dict[Operation, Tuple[Operation, Container[str]]] = {}

    def assigned(self, assignments: List[Operation], fed: Container[str], saved: Mapping[str, FirstValue]) -> None:
        """Follow a run that loads variables. `saved` has those that were still fresh when its checkpoint was saved."""
        for assignment in assignments:
            for variable in ops.variables_written(assignment):
                self._assigned[variable] = assignment, fed
                if variable.name in saved:
                    self._known[variable] = saved[variable.name]
                    del self._assigned[variable]

    def all(self) -> Dict[str, FirstValue]:
        self._describe(list(self._assigned))
        return {variable.name: first for variable, first in self._known.items()}

    def take(self, variables: Collection[Operation]) -> Dict[Operation, FirstValue]:
        """Return those of `variables` that are fresh, which they then are no longer."""
        self._describe([variable for variable in variables if variable in self._assigned])
        return {variable: self._known.pop(variable) for variable in variables if variable in self._known}

    def _describe(self, variables: List[Operation]) -> None:
        initializers = {}
        for variable in variables:
            found = _analysed(*self._assigned.pop(variable))
            if isinstance(found, _Initializer):
                initializers[variable] = found
            else:
                self._known[variable] = FirstValue(found)
        for (variable, found), probe in zip(initializers.items(), _probes(self._session(), initializers.values())):
            origin = " ".join(tensor.op.type if is_random(tensor.op) else "variable" for tensor in found.sources)
            self._known[variable] = FirstValue(origin, probe, list(filter(any, map(seeds_of, found.random_ops()))))


def _analysed(assignment: Operation, fed: Container[str]) -> Union[_Initializer, str]:
    """Return the initializer of an assignment if it can be probed, and otherwise its origin."""
    if assignment.type not in op_types.ASSIGNMENTS:
        return RESTORED
    value = assignment.inputs[1]
    above = ancestors([value], lambda tensor: tensor.name in fed or _is_source(tensor))
    if any(op.type in op_types.RESTORES for op in above):
        return RESTORED
    inputs = {tensor.name: tensor for tensor in [value, *(tensor for op in above for tensor in op.inputs)]}
    sources = [tensor for name, tensor in inputs.items() if name not in fed and _is_source(tensor)]
    has_hidden_source = any(is_random(op) or op.type in op_types.VARIABLES for op in above)
    if not sources and not has_hidden_source:
        return GIVEN
    is_function = not (
        has_hidden_source or any(map(ops.has_side_effects, above)) or any(name in fed for name in inputs)
    )
    if is_function and all(map(_can_be_fixed, [value, *sources])):
        return _Initializer(value, sorted(sources, key=lambda tensor: serial(tensor.op)))
    return UNKNOWN


def _probes(session: Any, initializers: Collection[_Initializer]) -> List[np.ndarray]:
    """Return for each a sample of its value for fixed numbers, followed by its random ops' arguments."""
    if not initializers:
        return []
    generator = np.random.RandomState(0)
    uniform, normal = generator.uniform(0.01, 0.99, _FIXED_NUMBERS), generator.standard_normal(_FIXED_NUMBERS)
    feeds = {}
    for tensor in (tensor for initializer in initializers for tensor in initializer.sources):
        numbers, shape = normal if "Normal" in tensor.op.type else uniform, tensor.get_shape().as_list()
        feeds[tensor.name] = np.resize(numbers[: int(np.prod(shape))].astype(tensor.dtype.as_numpy_dtype), shape)
    fetches = [
        [initializer.value, *(tensor for op in initializer.random_ops() for tensor in _parameters(op))]
        for initializer in initializers
    ]
    return [
        np.concatenate([np.real(sample_of(np.asarray(part))).astype(np.float32) for part in parts])
        for parts in session.run(fetches, feeds)
    ]


def _is_source(tensor: Tensor) -> bool:
    """Return whether a tensor is a random value or a variable's, also as `initialized_value()` gives it."""
    op = tensor.op
    if is_reference(tensor) or not op.graph.is_fetchable(op):
        return False
    if op.type.endswith("Merge"):
        return any(above.type in op_types.INITIALIZED_TESTS for above in ancestors([op]))
    return is_random(op) or variable_behind(tensor) is not None


def _can_be_fixed(tensor: Tensor) -> bool:
    is_number = tensor.dtype.name != "string"
    return is_number and tensor.get_shape().is_fully_defined() and tensor.graph.is_feedable(tensor)


def _parameters(random_op: Operation) -> List[Tensor]:
    """Return the inputs other than the shape, such as the bounds of a random integer, as far as they are constant."""
    inputs = [
        tensor for tensor, argument in zip(random_op.inputs, random_op.op_def.input_arg) if argument.name != "shape"
    ]
    return [tensor for tensor in inputs if not any(op.op_def.is_stateful for op in ancestors([tensor]))]
