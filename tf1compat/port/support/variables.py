"""Finding the variables that objects hold."""

import functools
import re
import types

import keras
import numpy as np
import tensorflow as tf


def held_by(holders, wanted):
    """Return the instances of `wanted` that `holders` are or hold, in containers, attributes and closures."""
    found, seen, pending = [], set(), [holders]
    while pending:
        value = pending.pop()
        if id(value) in seen or isinstance(
            value, (str, bytes, int, float, np.ndarray, tf.Tensor, type, types.ModuleType)
        ):
            continue
        seen.add(id(value))
        if isinstance(value, wanted):
            found.append(value)
        elif isinstance(value, (list, tuple, dict)):
            items = list(value.values() if isinstance(value, dict) else value)
            pending += reversed(items)
        elif isinstance(value, types.FunctionType):
            pending += [cell.cell_contents for cell in value.__closure__ or () if cell != types.CellType()]
        elif not isinstance(
            value, (keras.optimizers.Optimizer, keras.metrics.Metric, keras.Variable, keras.random.SeedGenerator)
        ):
            is_ours = not type(value).__module__.startswith(
                ("tensorflow", "numpy", "absl", "threading")
            ) and not getattr(value, "holds_no_variables", False)
            pending += reversed(list(getattr(value, "__dict__", {}).values())) if is_ours else []
    return found


def tf_variable(variable):
    return variable.value if isinstance(variable, keras.Variable) else variable


def name_of(variable):
    """Return the full name of a variable, as TensorFlow 1 wrote it."""
    return f"{variable.path}:0" if hasattr(variable, "path") else variable.name


def variables_of(*holders, scope=None, collection=None):
    """Return the variables of `holders` whose names begin with `scope`, in the order in which they were created."""
    found = {id(tf_variable(variable)): variable for variable in held_by(holders, (tf.Variable, keras.Variable))}
    return [
        variable
        for variable in sorted(found.values(), key=lambda variable: tf_variable(variable).handle._id)
        if re.match(scope or "", name_of(variable))
        and (not collection or collection in getattr(variable, "collections", ()))
    ]


def trainable_variables_of(*holders, scope=None):
    return [variable for variable in variables_of(*holders, scope=scope) if variable.trainable]


def analyze_vars(variables, print_info=False):
    sizes = [
        (name_of(variable), int(np.prod(variable.shape)), tf_variable(variable).dtype.size) for variable in variables
    ]
    for name, size, _ in sizes if print_info else ():
        print(name, size)
    return sum(size for _, size, _ in sizes), sum(size * width for _, size, width in sizes)


@functools.cache
def global_step():
    """Return the variable that counts the program's training steps."""
    with tf.init_scope():
        step = tf.Variable(0, False, name="global_step", dtype=tf.int64)
    step.path = "global_step"
    return step


def scatter(method, variable, indices, updates):
    return getattr(tf_variable(variable), method)(
        tf.IndexedSlices(tf.convert_to_tensor(updates, variable.dtype), tf.convert_to_tensor(indices))
    )


class ExponentialMovingAverage:
    """Keeps moving averages of variables, which start at the variables' values, and of tensors, which start at zero."""

    def __init__(self, decay, num_updates=None, zero_debias=False, name="ExponentialMovingAverage"):
        if zero_debias:
            raise NotImplementedError("ExponentialMovingAverage has no zero_debias in this port")
        self.decay, self.num_updates, self.name = decay, num_updates, name
        self.averages, self._keys = {}, {}

    def apply(self, var_list):
        decay = tf.cast(self.decay, tf.float32)
        if self.num_updates is not None:
            count = tf.cast(self.num_updates, tf.float32)
            decay = tf.minimum(decay, (1 + count) / (10 + count))
        for position, value in enumerate(var_list):
            is_variable = not isinstance(value, tf.Tensor)
            # A tensor is another object in each trace, so it is known by its place in the list.
            self._keys[id(tf_variable(value))] = key = id(tf_variable(value)) if is_variable else position
            if key not in self.averages:
                with tf.init_scope():
                    self.averages[key] = tf.Variable(
                        tf.convert_to_tensor(value) if is_variable else tf.zeros(value.shape, value.dtype), False
                    )
                self.averages[key].path = self.average_name(value) if is_variable else self.name
            average = self.averages[key]
            average.assign_sub((average - tf.convert_to_tensor(value)) * tf.cast(1 - decay, average.dtype))

    def average(self, value):
        return self.averages.get(self._keys.get(id(tf_variable(value))))

    def average_name(self, variable):
        return f"{name_of(variable)[:-2]}/{self.name}"
