"""Steps: `tf.function`s that take and return NumPy arrays."""

import collections
import contextlib
import functools
import inspect
import types

import keras
import numpy as np
import tensorflow as tf

SparseValue = collections.namedtuple("SparseValue", "indices values dense_shape")
SlicesValue = collections.namedtuple("SlicesValue", "values indices dense_shape")

# What the step that is being traced has collected so far: its summaries, losses and pending updates.
_collected = {}
# The monitors whose hooks are told of each step.
_monitors = []


def add_to_collection(name, value):
    _collected.setdefault(name, []).append(value)


def get_collection(name, scope=None):
    return [value for value in _collected.get(name, ()) if not scope or value.name.startswith(scope)]


def show_to_hooks(name, value):
    """Hand a value of this step to the hooks that ask for it by `name`."""
    add_to_collection("shown", (name, value))


class Input:
    """Like a `tf.TensorSpec`, but it can have a default value, and two are never the same key of a dict."""

    def __init__(self, shape, dtype=None, default=None, name=None, sparse=False):
        self.default = None if default is None else tf.convert_to_tensor(default)
        self.shape, self.dtype = tf.TensorShape(shape), tf.as_dtype(dtype or self.default.dtype)
        self.name, self.sparse = name, sparse


def to_numpy(values):
    """Turn the tensors, variables and metrics in `values` into NumPy arrays and numbers."""
    if isinstance(values, dict):
        return {key: to_numpy(value) for key, value in values.items()}
    if hasattr(values, "_fields"):
        return type(values)(*map(to_numpy, values))
    if isinstance(values, (list, tuple)):
        return (list if isinstance(values, list) else tuple)(map(to_numpy, values))
    if isinstance(values, tf.IndexedSlices):
        return SlicesValue(*to_numpy([values.values, values.indices, values.dense_shape]))
    if isinstance(values, tf.SparseTensor):
        return SparseValue(*to_numpy([values.indices, values.values, values.dense_shape]))
    if isinstance(values, (tf.Tensor, tf.Variable, keras.Variable, keras.metrics.Metric)):
        return _read(values).numpy()
    return values


def _read(value):
    if isinstance(value, keras.metrics.Metric):
        return value.result()
    return tf.convert_to_tensor(value) if isinstance(value, (tf.Variable, keras.Variable)) else value


def call_all(functions, *arguments):
    for function in tf.nest.flatten(functions):
        if function:
            function(*arguments)


def feed_key(value):
    """Return a tensor, or a structure of them, as a key of a dict."""
    return tf.nest.map_structure(lambda part: part.ref() if isinstance(part, tf.Tensor) else part, value)


def trace_step(function, specs):
    """Return `function` traced for arguments like `specs`."""

    def run(*arguments):
        _collected.clear()
        with tf.variable_creator_scope(_create_at_once):
            return tf.nest.map_structure(_read, function(*arguments))

    return tf.function(run, autograph=False).get_concrete_function(*specs)


def _create_at_once(create, **arguments):
    """Create a variable outside the graph that is being traced, so that it has its value straight away."""
    with contextlib.nullcontext() if tf.is_symbolic_tensor(arguments["initial_value"]) else tf.init_scope():
        return create(**arguments)


def argument_for(specs):
    """Return what the present step was given for a spec, or for each in a structure."""
    return tf.nest.map_structure(lambda spec: _collected["arguments"].get(id(spec), spec), specs)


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
        tensors = [tensor for tensor in tf.nest.flatten(inputs, expand_composites=True) if tensor is not None]
        function = self._trace(inputs, given)
        for monitor in _monitors:
            monitor.before_step()
        results, shown = self.execute(function, tensors)
        for monitor in _monitors:
            monitor.after_step(shown)
        return results

    def execute(self, function, tensors):
        """Return the results of the traced step, and what it shows to hooks."""
        return to_numpy(function(*tensors))

    def arguments(self, values):
        """Return the arguments for a call, from a dict whose keys are the specs."""
        flat = {}
        for key, value in values.items():
            flat.update(zip(tf.nest.flatten(key), _parts(key, value)))
        return [tf.nest.map_structure(lambda part: flat.get(feed_key(part)), spec) for spec in self.specs]

    def trace(self, **constants):
        """Trace the step without running it, which creates the variables of its layers."""
        return self._trace(list(self.specs), constants)

    def variables(self, **constants):
        """Return the variables that the step returns, without running it."""
        self.trace(**constants)
        return self._results

    def export(self, path, **constants):
        """Write a SavedModel. What `tf.saved_model.load` returns can be called with a tensor for each input."""
        function, model = self.trace(**constants), tf.Module()
        model.used = list(function.variables)
        signature = function.structured_input_signature[0]
        model.__call__ = tf.function(lambda *tensors: function(*tensors)[0], input_signature=signature)
        tf.saved_model.save(model, path)

    def _trace(self, inputs, constants):
        parts = tf.nest.flatten(inputs)
        key = tuple(part is None for part in parts), tuple(map(_hashable, constants.values()))
        if key not in self._traces:
            declared = _parts(inputs, list(self.specs))
            specs = list(map(_signature, declared, parts))
            signature = [spec for spec in tf.nest.flatten(specs, expand_composites=True) if spec is not None]

            def run(*tensors):
                remaining = iter(tensors)
                flat = [spec and next(remaining) for spec in tf.nest.flatten(specs, expand_composites=True)]
                given = tf.nest.pack_sequence_as(specs, flat, expand_composites=True)
                given = [_missing(spec) if value is None else value for spec, value in zip(declared, given)]
                _collected["arguments"] = {id(spec): value for spec, value in zip(declared, given) if spec is not None}
                results = self._results = self._function(*tf.nest.pack_sequence_as(inputs, given), **constants)
                return results, dict(_collected.get("shown", ()))

            # The constants are kept, so that no other object can get the id of one.
            self._traces[key] = trace_step(run, signature), constants
        return self._traces[key][0]


def numpy_step(*specs):
    """Make a function a `NumpyStep`. For a method, give one function that returns the specs of `self`."""
    return lambda function: NumpyStep(function, specs)


def _missing(spec):
    """Return a tensor for an input that was left out. It is an error if a result depends on it."""

    def refuse():
        raise ValueError(f"The step needs a value for its input of shape {spec.shape}.")

    if not isinstance(spec, (tf.TensorSpec, Input)):
        return spec
    if getattr(spec, "sparse", False):
        return None
    return tf.ensure_shape(tf.numpy_function(refuse, [], spec.dtype, stateful=False), spec.shape)


def _hashable(value):
    if isinstance(value, (tuple, range)):
        return tuple(map(_hashable, value))
    if isinstance(value, (np.ndarray, list)):
        return np.shape(value), repr(np.asarray(value).tolist())
    return value if isinstance(value, (bool, int, float, str, np.generic, type(None))) else id(value)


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
        if getattr(part, "sparse", False):
            indices, values, shape = given
            return tf.SparseTensor(np.asarray(indices, np.int64), _as_tensor(values, part.dtype), np.int64(shape))
        return _as_tensor(given, getattr(part, "dtype", None))

    if not tf.nest.is_nested(spec):
        return convert(spec, value)
    return tf.nest.pack_sequence_as(spec, list(map(convert, tf.nest.flatten(spec), _parts(spec, value))))


def _as_tensor(value, dtype):
    if dtype is None and isinstance(value, tuple):
        return tf.nest.map_structure(lambda part: _as_tensor(part, None), value)
    if dtype is None:
        array = np.asarray(value)
        return tf.constant(array.astype(keras.config.floatx()) if array.dtype == np.float64 else array)
    return tf.constant(np.asarray(value, dtype.as_numpy_dtype), dtype)


def _signature(spec, tensor):
    if tensor is None:
        return None
    if getattr(spec, "sparse", False):
        return tf.SparseTensorSpec(spec.shape, spec.dtype)
    if spec is None:
        return tf.TensorSpec([None, *tensor.shape[1:]][: tensor.shape.rank], tensor.dtype)
    return tf.TensorSpec(spec.shape, spec.dtype)
