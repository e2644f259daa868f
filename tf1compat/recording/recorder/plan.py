"""What the calls of `Session.run` with one signature (the same fetches and feed keys) involve."""

from typing import Container, Dict, List, Tuple

from tf1compat.aliases import Graph, Tensor, TensorOrOp
from tf1compat.recording.recorder import ops
from tf1compat.session import op_types
from tf1compat.session.arguments import has_values
from tf1compat.session.seeds import is_random, seeds_of
from tf1compat.session.variables import is_initializer
from tf1compat.session.walks import ancestors, is_in_control_flow, serial

#: A role and a name, as in `archive.Entry`.
Key = Tuple[str, str]

# A run of these that returns only strings and truth values is no step. Stored recordings depend on this very list.
_NO_STEP = op_types.SAVES | op_types.INITIALIZED_TESTS | {"IteratorToStringHandle"}


class StepPlan:
    """The part of a graph that `fetches`, given by their places, need when the tensors named in `fed` are fed."""

    def __init__(self, graph: Graph, fetches: Dict[str, TensorOrOp], fed: Container[str]) -> None:
        self.ops = sorted(ancestors(fetches.values(), lambda tensor: tensor.name in fed), key=serial)
        #: All that is fetched, ops included.
        self.targets = list(fetches.values())
        tensors = {place: fetch for place, fetch in fetches.items() if hasattr(fetch, "op")}
        inputs = [tensor for op in self.ops for tensor in op.inputs]
        feeds = {tensor.name: tensor for tensor in [*tensors.values(), *inputs] if tensor.name in fed}
        self.feeds = sorted(
            (tensor for tensor in feeds.values() if has_values(tensor) and not _is_iterator_handle(tensor)),
            key=lambda tensor: (serial(tensor.op), tensor.value_index),
        )

        writers = [op for op in self.ops if ops.variables_written(op)]
        self.written = {variable for op in writers for variable in ops.variables_written(op)}
        self.variables = [op for op in self.ops if op.type in op_types.VARIABLES]
        # The value of a variable that the same run changes may be the old one or the new.
        self.fetches = {
            place: tensor
            for place, tensor in tensors.items()
            if has_values(tensor) and tensor.name not in fed and ops.variable_read(tensor) not in self.written
        }
        #: The variables that are fetched while the same run changes them. They are stored, but not compared.
        self.unordered = {
            place: tensor
            for place, tensor in tensors.items()
            if has_values(tensor) and tensor.name not in fed and place not in self.fetches
        }
        #: The optimizer's op for each variable name.
        self.appliers = {
            ops.variables_written(op)[0].name: op for op in writers if ops.gradient_applied(op) is not None
        }

        sources = [op for op in self.ops if is_random(op) or op.type in op_types.PIPELINE_READS]
        hidden = [op for op in sources if is_in_control_flow(op) or not all(map(has_values, op.outputs))]
        feedable = [op for op in sources if op not in hidden]
        #: What random ops and input pipelines give.
        self.sources = [tensor for op in feedable for tensor in op.outputs if tensor.name not in fed]
        unpredictable = [op for op in feedable if is_random(op) or not ops.is_predictable(op)]
        #: Those of the sources that another run would not repeat, so that they must be injected.
        self.random_values = [tensor for tensor in self.sources if tensor.op in unpredictable]
        #: The random ops that are controlled through their seeds.
        self.seeded = [op for op in hidden if is_random(op)]
        #: The names of the ops whose randomness cannot be controlled.
        self.uncontrolled = [op.name for op in hidden if op not in self.seeded and not ops.is_predictable(op)]
        calls = [op.name for op in self.ops if ops.is_call(op)]
        if calls and ops.has_random_function(graph):
            self.uncontrolled += calls

        #: The ops that put elements into a queue.
        self.enqueues = [op for op in self.ops if op.type in op_types.ENQUEUES]
        #: What input pipelines give.
        self.elements = [tensor for tensor in self.sources if tensor.op.type in op_types.PIPELINE_READS]
        # A pipeline may move on although its elements are fed, as TensorFlow's optimizer makes ops wait for it.
        has_effects = bool(self.elements or self.enqueues) or any(map(ops.has_side_effects, self.ops))
        #: Whether running it again, with its random values fed, changes nothing but variables.
        self.is_repeatable = not (hidden or has_effects)

        self.saves, self.restores = self._runs_any(op_types.SAVES), self._runs_any(op_types.RESTORES)
        #: If it initializes or restores variables, the assignments with which it does.
        self.loads = writers if self.restores or all(map(is_initializer, writers)) else []
        self.is_step = not self.loads and self._computes()
        #: How many steps with this signature have been seen.
        self.count = 0

    def observed(self, with_gradients: bool) -> Dict[Key, Tensor]:
        """Return the tensors to compare: the arguments of random ops, the fetches, and the gradients."""
        found: Dict[Key, Tensor] = {}
        for op in (tensor.op for tensor in self.random_values if is_random(tensor.op)):
            found.update((("argument", f"{op.name}:{index}"), tensor) for index, tensor in enumerate(op.inputs))
        found.update((("fetch", place), tensor) for place, tensor in self.fetches.items())
        if with_gradients:
            found.update((("gradient", name), ops.gradient_applied(op)) for name, op in self.appliers.items())
        return found

    def seeds(self) -> List[List[int]]:
        return sorted(map(seeds_of, self.seeded))

    def _runs_any(self, types: Container[str]) -> bool:
        return any(op.type in types for op in self.ops)

    def _computes(self) -> bool:
        """Return False for saving, filling queues and the like, which releases and clocks schedule as they please."""
        if self.enqueues and not (self.fetches or self.appliers):
            return False
        if self.written:
            return True
        dtypes = [tensor.dtype for tensor in self.fetches.values()]
        if all(dtype.name in ("string", "bool") for dtype in dtypes):
            return bool(self.fetches) and not self._runs_any(_NO_STEP)
        if self.feeds or not self.variables or any(dtype.base_dtype.is_floating for dtype in dtypes):
            return True
        return not all(variable.name.endswith("global_step") for variable in self.variables)


def _is_iterator_handle(tensor: Tensor) -> bool:
    """Return whether the tensor is a string that names an iterator, and so means nothing in another process."""
    return any(op.type.startswith("IteratorFromStringHandle") for op in tensor.consumers())
