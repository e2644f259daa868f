"""Giving a step the random values and the shuffled batches that the old step had."""

import collections
import re
from typing import Callable, DefaultDict, Dict, List, NamedTuple, Optional, Tuple

import numpy as np
import tensorflow as tf

from tf1compat.port.proof.check.expected import Expected, OldStep

_BATCH = "batch"
#: Keras draws from the stateless twins of the old ops.
_STATELESS = {
    "StatelessRandomUniformV2": "RandomUniform",
    "StatelessRandomNormalV2": "RandomStandardNormal",
    "StatelessTruncatedNormalV2": "TruncatedNormal",
}
_RANDOM = re.compile(r"Random(?!Dataset|ShuffleQueue|Index).*|TruncatedNormal|Multinomial|.*CandidateSampler")
#: What `numpy_input_fn` put before the features.
_ROW_NUMBERS = re.compile(r"(fifo|random_shuffle)_queue_Dequeue(UpTo|Many):0")


class RandomOp(NamedTuple):
    #: The type of the old op that it stands for.
    type: str
    op: tf.Operation
    #: Whether it lies in a loop or a condition, where the old program's values could not be stored.
    is_nested: bool


def old_type(op: tf.Operation) -> Optional[str]:
    """Return the type that a random op had in the old program, or None for any other op."""
    return _STATELESS.get(op.type) or (op.type if _RANDOM.fullmatch(op.type) else None)


class Sources:
    def __init__(self, expected: Expected) -> None:
        self._types = {tuple(pair): name for name, pairs in expected.seeds.items() for pair in pairs}
        self._kernels: Dict[Tuple[int, ...], Callable] = {}
        self.begin(None, [])

    def begin(self, old: Optional[OldStep], ops: List[RandomOp]) -> None:
        """Prepare for a call of the step that has `ops`."""
        draws = old.arrays("draw") if old else {}
        self._unused = (
            [
                (_class_of(old.draws[name]), name, value)
                for name, value in draws.items()
                if not _ROW_NUMBERS.fullmatch(name)
            ]
            if old
            else []
        )
        self._seeds: Dict[tf.Operation, Tuple[int, ...]] = {}
        stored = {name for name, _, _ in self._unused}
        waiting = [random for random in ops if random.is_nested or random.type not in stored]
        for pair in map(tuple, old.seeds if old else ()):
            taker = next((random for random in waiting if random.type == self._types.get(pair)), None)
            if taker:
                waiting.remove(taker)
                self._seeds[taker.op] = pair
        #: By the name of the old op's input, what the port gave its op there.
        self.arguments: Dict[str, np.ndarray] = {}
        #: Whether a batch came out of the port's own pipeline otherwise than out of the old one.
        self.has_other_batches = False
        self._given: DefaultDict[object, List[object]] = collections.defaultdict(list)
        self._repeats: Optional[Dict[object, List[object]]] = None

    def repeat(self) -> None:
        """Prepare for another call that gets the same values as the last."""
        self._repeats = {source: list(values) for source, values in self._given.items()}

    @property
    def missed(self) -> List[str]:
        """The old step's sources for which the port has none."""
        return [name for _, name, _ in self._unused]

    def random_values(self, random: RandomOp, inputs: List[np.ndarray], own: List[np.ndarray]) -> object:
        def draw() -> List[np.ndarray]:
            if random.op in self._seeds:
                return self._kernel(random)(*inputs[: 1 if random.op.type in _STATELESS else None])
            taken = [self._take(random.type, value, same_shape=True) for value in own]
            name = taken[0][0].rpartition(":")[0]
            self.arguments.update((f"{name}:{index}", value) for index, value in enumerate(inputs))
            return [value for _, value in taken]

        return self._remembered(random.op, draw)

    def batch(self, source: object, read: Callable[[], object]) -> object:
        """Return the old step's batch in place of the one that `read` gives, if the old pipeline was random."""

        def replaced(tensor: tf.Tensor) -> tf.Tensor:
            own = np.asarray(tensor.numpy(), object if tensor.dtype == tf.string else None)
            _, value = self._take(_BATCH, own, same_shape=False)
            self.has_other_batches |= not np.array_equal(value, own)
            return tf.constant(value, tensor.dtype)

        def replace_all() -> object:
            return tf.nest.map_structure(
                lambda part: part if part is None else replaced(part), read(), expand_composites=True
            )

        return self._remembered(source, replace_all)

    def _remembered(self, source: object, make: Callable[[], object]) -> object:
        if self._repeats and self._repeats.get(source):
            return self._repeats[source].pop(0)
        self._given[source].append(make())
        return self._given[source][-1]

    def _take(self, wanted: str, own: np.ndarray, same_shape: bool) -> Tuple[str, np.ndarray]:
        fitting = [
            (not np.array_equal(value, own), value.shape[1:] != own.shape[1:], index)
            for index, (class_name, _, value) in enumerate(self._unused)
            if class_name == wanted
            and (value.dtype, value.ndim) == (own.dtype, own.ndim)
            and (value.shape == own.shape or not same_shape)
        ]
        return self._unused.pop(min(fitting)[-1])[1:] if fitting else ("", own)

    def _kernel(self, random: RandomOp) -> Callable:
        """Return a function that gives the old op's sequence of values, which every step that ran it shared."""
        seeds, op = self._seeds[random.op], random.op
        attributes = {name: op.node_def.attr[name] for name in op.node_def.attr if not name.startswith("_")}
        if op.type in _STATELESS:
            attributes["T"] = attributes.pop("Tshape")
        value_class = type(attributes["T"] if "T" in attributes else attributes["seed"])
        attributes.update(seed=value_class(i=seeds[0]), seed2=value_class(i=seeds[1]))

        def draw(*inputs: tf.Tensor) -> List[tf.Tensor]:
            dtypes = [output.dtype for output in op.outputs]
            return inputs[0].graph.create_op(random.type, list(inputs), dtypes, attrs=attributes).outputs

        specs = [tf.TensorSpec(None, tensor.dtype) for tensor in op.inputs[: 1 if op.type in _STATELESS else None]]
        if seeds not in self._kernels:
            self._kernels[seeds] = tf.function(draw, specs, autograph=False)
        return self._kernels[seeds]


def _class_of(op_type: str) -> str:
    return op_type if _RANDOM.fullmatch(op_type) else _BATCH
