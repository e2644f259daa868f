"""Calling a user's function in one of the four modes, for its values and gradients as arrays."""

import abc
import contextlib
import re
import zlib
from typing import Any, Callable, ContextManager, Dict, Iterator, List, Mapping, NamedTuple, Optional, Sequence

import numpy as np

from tf1compat._tf import behaviour, tf
from tf1compat._tf.eager_code import keras_classes_kept, tf2_eager, variables_used
from tf1compat.aliases import Function, Nested, Tensor, TensorLike, Variable
from tf1compat.errors import UsageError
from tf1compat.legacy.namespace import tf1
from tf1compat.numerics.closeness import is_floating
from tf1compat.session.walks import ancestors
from tf1compat.testing.values import leaves, map_leaves

Arrays = Dict[str, np.ndarray]


class FunctionCall(abc.ABC):
    """The call `function(*inputs)`, ready to be evaluated repeatedly. Outputs go by paths such as "output[0]"."""

    #: The variables that the function uses, oldest first.
    variables: List[Variable]
    #: What it returned, with each output's path in place of the output.
    layout: Nested

    def __init__(self, function: Function, inputs: Sequence[TensorLike]) -> None:
        if not isinstance(inputs, (list, tuple)):
            raise UsageError(f"inputs must be a list with one array for each argument, not {type(inputs).__name__}")
        self.function = function
        self.inputs = [_as_array(value) for value in inputs]

    @abc.abstractmethod
    def outputs(self) -> Arrays:
        """Evaluate the outputs."""

    @abc.abstractmethod
    def gradients(self, cotangents: Mapping[str, np.ndarray]) -> List[Optional[np.ndarray]]:
        """Return the dense gradient of sum(output * cotangent) for each input and then each variable."""

    @abc.abstractmethod
    def read(self, variable: Variable) -> np.ndarray:
        """Return a variable's value."""

    @abc.abstractmethod
    def assign(self, variable: Variable, value: np.ndarray) -> None:
        """Set a variable."""

    def _call(self, *arguments: Tensor) -> Dict[str, Tensor]:
        result = map_leaves(_as_tensors, self.function(*arguments), "output")
        self.layout = map_leaves(lambda path, leaf: None if leaf is None else path, result, "output")
        return {path: leaf for path, leaf in leaves(result, "output").items() if leaf is not None}


class SessionCall(FunctionCall):
    """A call that is built in the default graph and evaluated in the default session."""

    def __init__(self, function: Function, inputs: Sequence[TensorLike]) -> None:
        super().__init__(function, inputs)
        self._session = tf1.get_default_session()
        # They have a value even unfed, for gradient functions that call `eval()`.
        self._arguments = [
            tf1.placeholder_with_default(value, value.shape) if is_floating(value) else tf.constant(value)
            for value in self.inputs
        ]
        self._outputs = self._call(*self._arguments)
        self.ops = ancestors(self._outputs.values())
        every = tf1.global_variables() + tf1.local_variables()
        self.variables = [variable for variable in every if variable.op in self.ops]
        for variable, ready in zip(every, self._session.run(list(map(tf1.is_variable_initialized, every)))):
            if not ready:
                self._session.run(variable.initializer, self._feeds())
        self._session.run(tf1.tables_initializer())

    def outputs(self) -> Arrays:
        return self._run(self._outputs)

    def gradients(self, cotangents: Mapping[str, np.ndarray]) -> List[Optional[np.ndarray]]:
        sources = self._arguments + self.variables
        if not (cotangents and sources):
            return [None] * len(sources)
        targets = [self._outputs[path] for path in cotangents]
        found = tf1.gradients(targets, sources, [tf.constant(value) for value in cotangents.values()])
        values = self._run({index: tf.convert_to_tensor(grad) for index, grad in enumerate(found) if grad is not None})
        return [values.get(index) for index in range(len(sources))]

    def read(self, variable: Variable) -> np.ndarray:
        return np.array(self._session.run(variable))

    def assign(self, variable: Variable, value: np.ndarray) -> None:
        self._session.run(variable.initializer, {variable.initializer.inputs[1]: value.copy()})

    def _feeds(self) -> Dict[Tensor, np.ndarray]:
        return {tensor: value for tensor, value in zip(self._arguments, self.inputs) if is_floating(value)}

    def _run(self, tensors: Dict[Any, Any]) -> Dict[Any, np.ndarray]:
        return {key: np.array(value) for key, value in self._session.run(tensors, self._feeds()).items()}


class TapeCall(FunctionCall):
    """A call that runs eagerly and is differentiated by a tape."""

    def __init__(self, function: Function, inputs: Sequence[TensorLike]) -> None:
        super().__init__(function, inputs)
        self._made: List[Variable] = []
        self._to_reuse: List[Variable] = []
        self._find_variables()
        if self._made:
            # A model builds itself on its first call. What a second call makes too, every call does.
            self._made = []
            self._find_variables()

    def outputs(self) -> Arrays:
        return _as_arrays(self._forward(*self._arguments()))

    def gradients(self, cotangents: Mapping[str, np.ndarray]) -> List[Optional[np.ndarray]]:
        found = self._backward(self._arguments(), {path: tf.constant(value) for path, value in cotangents.items()})
        return [None if gradient is None else _as_array(gradient) for gradient in found]

    def read(self, variable: Variable) -> np.ndarray:
        return np.array(variable.numpy())

    def assign(self, variable: Variable, value: np.ndarray) -> None:
        variable.assign(value)

    def _arguments(self) -> List[Tensor]:
        return [tf.constant(value) for value in self.inputs]

    def _find_variables(self) -> None:
        try:
            with variables_used() as self.variables, tf.GradientTape():
                TapeCall._forward(self, *self._arguments())
        except TypeError as error:
            if not re.search('is out of scope|"Graph" tensor', str(error)):
                raise
            raise UsageError(
                "the eager function uses a variable or tensor that belongs to a graph. After install(), make a "
                "port's variables and models inside the function, or in `with tf1compat.testing.eager_mode():`"
            ) from error

    def _forward(self, *arguments: Tensor) -> Dict[str, Tensor]:
        self._to_reuse = list(self._made)
        with tf.variable_creator_scope(self._make_variable):
            return self._call(*arguments)

    def _make_variable(self, make: Function, **options: Any) -> Variable:
        """Give a function that makes its variables anew the same ones each time, so that they can be set."""
        if self._to_reuse:
            return self._to_reuse.pop(0)
        self._made.append(make(**options))
        return self._made[-1]

    def _backward(self, arguments: List[Tensor], cotangents: Dict[str, Tensor]) -> List[Optional[Tensor]]:
        sources = arguments + self.variables
        wanted = {index: x for index, x in enumerate(sources) if x.dtype.is_floating or x.dtype.is_complex}
        if not (cotangents and wanted):
            return [None] * len(sources)
        with tf.GradientTape() as tape:
            tape.watch([x for index, x in wanted.items() if index < len(arguments)])
            outputs = self._forward(*arguments)
        found = tape.gradient([outputs[path] for path in cotangents], wanted, list(cotangents.values()))
        return [found.get(index) for index in range(len(sources))]


class TapeAroundFunctionCall(TapeCall):
    """A call through `tf.function`, with the tape outside."""

    def _forward(self, *arguments: Tensor) -> Dict[str, Tensor]:
        return tf.function(super()._forward)(*arguments)


class TapeInFunctionCall(TapeCall):
    """A call through `tf.function`, with the tape inside."""

    def outputs(self) -> Arrays:
        return _as_arrays(tf.function(self._forward)(*self._arguments()))

    def _backward(self, arguments: List[Tensor], cotangents: Dict[str, Tensor]) -> List[Optional[Tensor]]:
        return tf.function(super()._backward)(arguments, cotangents)


CALLS: Dict[str, Callable[..., FunctionCall]] = {
    "session": SessionCall,
    "eager": TapeCall,
    "tape_around_function": TapeAroundFunctionCall,
    "tape_in_function": TapeInFunctionCall,
}


class ModeResult(NamedTuple):
    """What `Mode.run` returns."""

    #: What the function returned, as arrays.
    outputs: Nested
    #: The gradient of the sum of all outputs for each input, then for each variable used, oldest first.
    gradients: List[Optional[np.ndarray]]


class Mode(NamedTuple):
    """What the `tf1compat_mode` fixture gives a test, whose body already runs in this mode's graph, or eagerly."""

    name: str

    def run(self, fn: Function, inputs: Sequence[TensorLike]) -> ModeResult:
        """Call `fn` with a tensor for each input, and return its outputs and gradients."""
        call = CALLS[self.name](fn, inputs)
        outputs = call.outputs()
        ones = {path: np.ones_like(value) for path, value in outputs.items() if is_floating(value)}
        return ModeResult(map_leaves(lambda _, path: outputs.get(path), call.layout, "output"), call.gradients(ones))


@contextlib.contextmanager
def in_mode(mode: str) -> Iterator[Callable[..., FunctionCall]]:
    """Enter a fresh graph and session, or eager execution, and yield the class that makes calls there."""
    if mode not in CALLS:
        raise UsageError(f"there is no mode {mode!r}: choose from {', '.join(CALLS)}")
    if mode == "session":
        with keras_classes_kept(), behaviour.tf1_graph(), tf1.Session():
            yield CALLS[mode]
    else:
        with eager_mode():
            yield CALLS[mode]


def eager_mode() -> ContextManager[None]:
    """Open a block with eager execution and TF2 behaviour, in which to make a port's variables after `install()`."""
    return tf2_eager()


def random_cotangents(outputs: Arrays, seed: int) -> Arrays:
    """Return a weight for each output element, of either sign and never near zero, so that no gradient hides."""
    cotangents = {}
    for path, value in outputs.items():
        if is_floating(value):
            random = np.random.RandomState([seed, zlib.crc32(path.encode())])
            real, imaginary = random.uniform(0.5, 1.5, (2, *value.shape)) * random.choice([-1, 1], (2, *value.shape))
            cotangents[path] = np.asarray(real + 1j * imaginary if value.dtype.kind == "c" else real, value.dtype)
    return cotangents


def _as_array(value: TensorLike) -> np.ndarray:
    """Convert a value to an array. Python numbers get TensorFlow's default dtypes, not NumPy's."""
    with behaviour.eager_mode():
        tensor = tf.convert_to_tensor(value)
        return np.array(tensor.numpy(), tensor.dtype.as_numpy_dtype)


def _as_arrays(tensors: Dict[str, Tensor]) -> Arrays:
    return {path: np.array(tensor.numpy()) for path, tensor in tensors.items()}


def _as_tensors(path: str, leaf: object) -> Nested:
    """Convert one output to a tensor or, if it is sparse or ragged, to the list of its parts."""
    if leaf is None:
        return None
    if isinstance(leaf, (tf.SparseTensor, tf.RaggedTensor)):
        return tf.nest.flatten(leaf, expand_composites=True)
    try:
        return tf.convert_to_tensor(leaf)
    except (TypeError, ValueError):
        raise UsageError(f"{path} is a {type(leaf).__name__}; return tensors, in lists, tuples or dicts") from None
