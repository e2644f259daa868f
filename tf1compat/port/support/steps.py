"""Steps: `tf.function`s that take and return NumPy arrays."""

import functools
import inspect
import types

import keras
import numpy as np
import tensorflow as tf

# What the step that is being traced has collected so far: its summaries, losses and pending updates.
_collections = {}


def add_to_collection(name, value):
    _collections.setdefault(name, []).append(value)


def get_collection(name):
    return list(_collections.get(name, ()))


class Input:
    """Like a `tf.TensorSpec`, but it can have a default value, and two are never the same key of a dict."""

    def __init__(self, shape, dtype=None, default=None, name=None):
        self.default = None if default is None else tf.convert_to_tensor(default)
        self.shape, self.dtype, self.name = tf.TensorShape(shape), tf.as_dtype(dtype or self.default.dtype), name


def to_numpy(values):
    """Turn the tensors, variables and metrics in `values` into NumPy arrays and numbers."""
    if isinstance(values, dict):
        return {key: to_numpy(value) for key, value in values.items()}
    if isinstance(values, (list, tuple)):
        items = [to_numpy(value) for value in values]
        return (
            type(values)(*items) if hasattr(values, "_fields") else tuple(items) if isinstance(values, tuple) else items
        )
    if isinstance(values, tf.IndexedSlices):
        return tf.IndexedSlices(*to_numpy([values.values, values.indices, values.dense_shape]))
    if isinstance(values, (tf.Tensor, tf.Variable, keras.Variable, keras.metrics.Metric)):
        return _read(values).numpy()
    return values


def _read(value):
    if isinstance(value, keras.metrics.Metric):
        return value.result()
    return tf.convert_to_tensor(value) if isinstance(value, (tf.Variable, keras.Variable)) else value


def call_all(functions):
    for function in tf.nest.flatten(functions):
        if function:
            function()


def feed_key(value):
    """Return a tensor, or a structure of them, as a key of a dict."""
    return tf.nest.map_structure(lambda part: part.ref() if isinstance(part, tf.Tensor) else part, value)


class NumpyStep:
    """A `tf.function` whose arguments are converted to the dtypes of `specs`, and whose results are NumPy arrays.

    It is traced once, with the shapes of `specs`. Any further parameter takes a Python value, and each new value
    has a trace of its own.
    """

    def __init__(self, function, specs):
        functools.update_wrapper(self, function)
        self._function, self._specs, self._traces = function, specs, {}
        self._names = list(inspect.signature(function).parameters)

    def __get__(self, instance, owner):
        if instance is None:
            return self
        specs = self._specs[0](instance) if self._specs else ()
        step = vars(instance)[self.__name__] = NumpyStep(types.MethodType(self._function, instance), specs)
        return step

    @property
    def specs(self):
        if len(self._specs) == 1 and inspect.isfunction(self._specs[0]):
            self._specs = self._specs[0]()
        return self._specs

    def __call__(self, *args, **kwargs):
        given = {**dict(zip(self._names, args)), **kwargs}
        inputs = [_converted(spec, given.pop(name, None)) for name, spec in zip(self._names, self.specs)]
        tensors = [tensor for tensor in tf.nest.flatten(inputs) if tensor is not None]
        return to_numpy(self._trace(inputs, given)(*tensors))

    def arguments(self, values):
        """Return the arguments for a call, from a dict whose keys are the specs."""
        flat = {}
        for key, value in values.items():
            flat.update(zip(tf.nest.flatten(key), _parts(key, value)))
        return [tf.nest.map_structure(lambda part: flat.get(feed_key(part)), spec) for spec in self.specs]

    def trace(self, **constants):
        """Trace the step without running it, which creates the variables of its layers."""
        return self._trace(list(self.specs), constants)

    def _trace(self, inputs, constants):
        parts = tf.nest.flatten(inputs)
        key = tuple(part is None for part in parts), tuple(_hashable(value) for value in constants.values())
        if key not in self._traces:
            specs = [
                _signature(spec, part)
                for spec, part in zip(_parts(inputs, list(self.specs)), parts)
                if part is not None
            ]

            def run(*tensors):
                _collections.clear()
                remaining = iter(tensors)
                arguments = tf.nest.map_structure(lambda part: None if part is None else next(remaining), inputs)
                return tf.nest.map_structure(_read, self._function(*arguments, **constants))

            self._traces[key] = tf.function(run, input_signature=specs, autograph=False).get_concrete_function()
        return self._traces[key]


def numpy_step(*specs):
    """Make a function a `NumpyStep`. For a method, give one function that returns the specs of `self`."""
    return lambda function: NumpyStep(function, specs)


def _hashable(value):
    return (
        value
        if isinstance(value, (bool, int, float, str, np.generic, type(None)))
        else object()
        if isinstance(value, (np.ndarray, list))
        else id(value)
    )


def _parts(structure, value):
    """Return the parts of `value` that match the leaves of `structure`."""
    if not tf.nest.is_nested(structure):
        return [value]
    keys = sorted(structure) if isinstance(structure, dict) else range(len(structure))
    return [part for key in keys for part in _parts(structure[key], None if value is None else value[key])]


def _converted(spec, value):
    def convert(part, given):
        if given is None:
            return part if isinstance(part, tf.Tensor) else getattr(part, "default", None)
        if part is None:
            array = np.asarray(given)
            return tf.constant(array.astype(np.float32) if array.dtype == np.float64 else array)
        return tf.constant(
            given if part.dtype == tf.string else np.asarray(given, part.dtype.as_numpy_dtype), part.dtype
        )

    return tf.nest.pack_sequence_as(spec, [convert(*pair) for pair in zip(tf.nest.flatten(spec), _parts(spec, value))])


def _signature(spec, tensor):
    return (
        tf.TensorSpec([None, *tensor.shape[1:]][: tensor.shape.rank], tensor.dtype)
        if spec is None
        else tf.TensorSpec(spec.shape, spec.dtype)
    )
