"""Calling a user's function in one of the four modes, for its values and gradients as arrays."""

import abc
import contextlib
import re
import zlib
from typing import Any, Callable, ContextManager, Dict, Iterator, List, Mapping, Optional, Sequence

import numpy as np

from tf1compat._tf import behaviour, tf
from tf1compat._tf.eager_code import keras_classes_kept, tf2_eager, variables_used
from tf1compat.errors import UsageError
from tf1compat.legacy.namespace import tf1
from tf1compat.session.walks import ancestors
from tf1compat.testing.nesting import leaves, map_leaves

Arrays = Dict[str, np.ndarray]


class FunctionCall(abc.ABC):
    """`function(*inputs)`, ready to be evaluated repeatedly. Outputs go by paths such as "output[0]"."""

    #: The variables that the function uses, oldest first.
    variables: List[Any]
    #: What it returned, with each output's path in place of the output.
    layout: Any

    def __init__(self, function: Callable[..., Any], inputs: Sequence[Any]) -> None:
        if not isinstance(inputs, (list, tuple)):
            raise UsageError(f"inputs must be a list with one array for each argument, not {type(inputs).__name__}")
        self.function = function
        self.inputs = [_as_array(value) for value in inputs]

    @abc.abstractmethod
    def outputs(self) -> Arrays: ...

    @abc.abstractmethod
    def gradients(self, cotangents: Mapping[str, np.ndarray]) -> List[Optional[np.ndarray]]:
        """The dense gradient of sum(output * cotangent) for each input and then each variable."""

    @abc.abstractmethod
    def read(self, variable: Any) -> np.ndarray: ...

    @abc.abstractmethod
    def assign(self, variable: Any, value: np.ndarray) -> None: ...

    def _call(self, *arguments: Any) -> Dict[str, Any]:
        result = map_leaves(_as_tensors, self.function(*arguments), "output")
        self.layout = map_leaves(lambda path, leaf: None if leaf is None else path, result, "output")
        return {path: leaf for path, leaf in leaves(result, "output").items() if leaf is not None}


class SessionCall(FunctionCall):
    """In the default graph and session."""

    def __init__(self, function: Callable[..., Any], inputs: Sequence[Any]) -> None:
        super().__init__(function, inputs)
        self._session = tf1.get_default_session()
        # They have a value even unfed, for gradient functions that call `eval()`.
        self._arguments = [
            tf1.placeholder_with_default(value, value.shape) if is_differentiable(value) else tf.constant(value)
            for value in self.inputs
        ]
        self._outputs = self._call(*self._arguments)
        self.ops = ancestors(self._outputs.values())
        every = tf1.global_variables() + tf1.local_variables()
        self.variables = [variable for variable in every if variable.op in self.ops]
        for variable, ready in zip(every, self._session.run([tf1.is_variable_initialized(it) for it in every])):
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
        values = self._run({index: tf.convert_to_tensor(it) for index, it in enumerate(found) if it is not None})
        return [values.get(index) for index in range(len(sources))]

    def read(self, variable: Any) -> np.ndarray:
        return np.array(self._session.run(variable))

    def assign(self, variable: Any, value: np.ndarray) -> None:
        self._session.run(variable.initializer, {variable.initializer.inputs[1]: value.copy()})

    def _feeds(self) -> Dict[Any, np.ndarray]:
        return {tensor: value for tensor, value in zip(self._arguments, self.inputs) if is_differentiable(value)}

    def _run(self, tensors: Dict[Any, Any]) -> Dict[Any, np.ndarray]:
        return {key: np.array(value) for key, value in self._session.run(tensors, self._feeds()).items()}


class TapeCall(FunctionCall):
    """Eagerly under a tape. Subclasses add `tf.function`."""

    def __init__(self, function: Callable[..., Any], inputs: Sequence[Any]) -> None:
        super().__init__(function, inputs)
        self._made: List[Any] = []
        self._to_reuse: List[Any] = []
        self._find_variables()
        if self._made:
            # A model builds itself on its first call. What a second call makes too, every call does.
            self._made = []
            self._find_variables()

    def outputs(self) -> Arrays:
        return {path: np.array(it.numpy()) for path, it in self._forward(*self._arguments()).items()}

    def gradients(self, cotangents: Mapping[str, np.ndarray]) -> List[Optional[np.ndarray]]:
        found = self._backward(self._arguments(), {path: tf.constant(it) for path, it in cotangents.items()})
        return [None if it is None else np.array(tf.convert_to_tensor(it).numpy()) for it in found]

    def read(self, variable: Any) -> np.ndarray:
        return np.array(variable.numpy())

    def assign(self, variable: Any, value: np.ndarray) -> None:
        variable.assign(value)

    def _arguments(self) -> List[Any]:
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

    def _forward(self, *arguments: Any) -> Dict[str, Any]:
        self._to_reuse = list(self._made)
        with tf.variable_creator_scope(self._make_variable):
            return self._call(*arguments)

    def _make_variable(self, make: Callable[..., Any], **options: Any) -> Any:
        """Give a function that makes its variables anew the same ones each time, so that they can be set."""
        if self._to_reuse:
            return self._to_reuse.pop(0)
        self._made.append(make(**options))
        return self._made[-1]

    def _backward(self, arguments: List[Any], cotangents: Dict[str, Any]) -> List[Any]:
        sources = arguments + self.variables
        wanted = {index: it for index, it in enumerate(sources) if it.dtype.is_floating or it.dtype.is_complex}
        if not (cotangents and wanted):
            return [None] * len(sources)
        with tf.GradientTape() as tape:
            tape.watch([it for index, it in wanted.items() if index < len(arguments)])
            outputs = self._forward(*arguments)
        found = tape.gradient([outputs[path] for path in cotangents], wanted, list(cotangents.values()))
        return [found.get(index) for index in range(len(sources))]


class TapeAroundFunctionCall(TapeCall):
    def _forward(self, *arguments: Any) -> Dict[str, Any]:
        return tf.function(super()._forward)(*arguments)


class TapeInFunctionCall(TapeCall):
    def outputs(self) -> Arrays:
        return {path: np.array(it.numpy()) for path, it in tf.function(self._forward)(*self._arguments()).items()}

    def _backward(self, arguments: List[Any], cotangents: Dict[str, Any]) -> List[Any]:
        return tf.function(super()._backward)(arguments, cotangents)


CALLS: Dict[str, Callable[..., FunctionCall]] = {
    "session": SessionCall,
    "eager": TapeCall,
    "tape_around_function": TapeAroundFunctionCall,
    "tape_in_function": TapeInFunctionCall,
}


@contextlib.contextmanager
def in_mode(mode: str) -> Iterator[Callable[..., FunctionCall]]:
    """Enter a fresh graph and session, or eager execution, and yield the class that makes calls there."""
    if mode not in CALLS:
        raise UsageError(f"there is no mode {mode!r}: choose from {', '.join(CALLS)}")
    if mode == "session":
        with keras_classes_kept(), behaviour.tf1_graph(), tf1.Session():
            yield CALLS[mode]
    else:
        with tf2_eager():
            yield CALLS[mode]


def eager_mode() -> ContextManager[None]:
    """A block with eager execution and TF2 behaviour, in which to make a port's variables after `install()`."""
    return tf2_eager()


def is_differentiable(value: np.ndarray) -> bool:
    return value.dtype.kind in "fc" or value.dtype.name == "bfloat16"


def name_of(variable: Any) -> str:
    return variable.name.rpartition(":")[0]


def random_cotangents(outputs: Arrays, seed: int) -> Arrays:
    """Weights of either sign and never near zero, so that no element's gradient cancels or hides."""
    cotangents = {}
    for path, value in outputs.items():
        if is_differentiable(value):
            random = np.random.RandomState([seed, zlib.crc32(path.encode())])
            real, imaginary = random.uniform(0.5, 1.5, (2, *value.shape)) * random.choice([-1, 1], (2, *value.shape))
            cotangents[path] = np.asarray(real + 1j * imaginary if value.dtype.kind == "c" else real, value.dtype)
    return cotangents


def _as_array(value: Any) -> np.ndarray:
    """Python numbers get TensorFlow's default dtypes, not NumPy's."""
    with behaviour.eager_mode():
        tensor = tf.convert_to_tensor(value)
        return np.array(tensor.numpy(), tensor.dtype.as_numpy_dtype)


def _as_tensors(path: str, leaf: Any) -> Any:
    if leaf is None:
        return None
    if isinstance(leaf, (tf.SparseTensor, tf.RaggedTensor)):
        return tf.nest.flatten(leaf, expand_composites=True)
    try:
        return tf.convert_to_tensor(leaf)
    except (TypeError, ValueError):
        raise UsageError(f"{path} is a {type(leaf).__name__}; return tensors, in lists, tuples or dicts") from None
