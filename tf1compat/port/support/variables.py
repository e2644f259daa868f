"""Finding the variables that objects hold."""

import contextlib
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
            pending += reversed(getattr(value, "debiasing", ()))
        elif isinstance(value, (list, tuple, dict)):
            items = list(value.values() if isinstance(value, dict) else value)
            pending += reversed(items)
        elif isinstance(value, types.FunctionType):
            for cell in value.__closure__ or ():
                with contextlib.suppress(ValueError):  # It has not been assigned yet.
                    pending.append(cell.cell_contents)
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


def in_collections(variable, collections):
    variable.collections = collections or ()
    return variable


def trainable_variables_of(*holders, scope=None):
    return [variable for variable in variables_of(*holders, scope=scope) if variable.trainable]


def analyze_vars(variables, print_info=False):
    sizes = [
        (name_of(variable), int(np.prod(variable.shape)), tf_variable(variable).dtype.size) for variable in variables
    ]
    for name, size, _ in sizes if print_info else ():
        print(name, size)
    return sum(size for _, size, _ in sizes), sum(size * width for _, size, width in sizes)


def local_variables_of(*holders, scope=None):
    """Return the variables of the metrics that `holders` have."""
    variables = [variable for metric in held_by(holders, keras.metrics.Metric) for variable in metric.variables]
    return [variable for variable in variables if re.match(scope or "", name_of(variable))]


class Initializer:
    """A function that takes variables and optimizers back to where they were when it was first called."""

    holds_no_variables = True

    def __init__(self, *holders):
        self._holders = holders

    def __call__(self, values=None):
        for variable in map(tf_variable, variables_of(*self._holders)):
            variable.assign(vars(variable).setdefault("first_value", variable.numpy()))
        for optimizer in held_by(self._holders, keras.optimizers.Optimizer):
            for variable in optimizer.variables:
                if variable is not optimizer._learning_rate:
                    variable.assign(tf.zeros(variable.shape, variable.dtype))
            for slots in vars(optimizer).get("slots", {}).values():
                for slot, start in zip(slots, optimizer.starts):
                    slot.assign(tf.zeros(slot.shape, slot.dtype) + start)


def assign_moving_average(variable, value, decay, zero_debias=True, name=None, first_count=0):
    """Move `variable` towards `value`. With `zero_debias`, make up for its having started at zero."""
    decay, average = tf.cast(decay, variable.dtype), tf_variable(variable)
    if not zero_debias:
        return average.assign_sub((average - value) * (1 - decay))
    if not hasattr(average, "debiasing"):
        with tf.init_scope():
            average.debiasing = [
                tf.Variable(start, False, dtype=average.dtype) for start in (tf.zeros_like(average), first_count)
            ]
        for helper, suffix in zip(average.debiasing, ["biased", "local_step"]):
            helper.path = f"{name_of(variable)[:-2]}/{suffix}"
    biased, count = average.debiasing
    return average.assign(biased.assign_sub((biased - value) * (1 - decay)) / (1 - decay ** count.assign_add(1)))


def scatter(method, variable, indices, updates):
    indices, updates = tf.reshape(indices, [-1]), tf.convert_to_tensor(updates, variable.dtype)
    rows = tf.IndexedSlices(tf.reshape(updates, [-1, *variable.shape[1:]]), indices)
    return getattr(tf_variable(variable), method)(rows)


class ExponentialMovingAverage:
    """Keeps moving averages of variables, which start at the variables' values, and of tensors, which start at zero."""

    def __init__(self, decay, num_updates=None, zero_debias=False, name="ExponentialMovingAverage", first_count=0):
        self.decay, self.num_updates, self.zero_debias, self.name = decay, num_updates, zero_debias, name
        self.averages, self.first_count = {}, first_count
        # A tensor is another object in each trace, so it is known by its place among those of its trace.
        self._graph, self._tensors = None, []

    def with_decay(self, decay, num_updates=None):
        """Take the tensors of the step that is being traced, and return this object."""
        self.decay, self.num_updates = decay, num_updates
        return self

    def apply(self, var_list):
        decay = tf.cast(self.decay, tf.float32)
        if self.num_updates is not None:
            count = tf.cast(self.num_updates, tf.float32)
            decay = tf.minimum(decay, (1 + count) / (10 + count))
        for value in var_list:
            is_debiased = self.zero_debias and isinstance(value, tf.Tensor)
            assign_moving_average(
                self.average(value), tf.convert_to_tensor(value), decay, is_debiased, None, self.first_count
            )

    def average(self, value):
        is_tensor = isinstance(value, tf.Tensor)
        if is_tensor and value.graph is not self._graph:
            self._graph, self._tensors = value.graph, []
        if is_tensor and not any(value is known for known in self._tensors):
            self._tensors.append(value)
        key = list(map(id, self._tensors)).index(id(value)) if is_tensor else id(tf_variable(value))
        if key not in self.averages:
            with tf.init_scope():
                start = tf.zeros(value.shape, value.dtype) if is_tensor else tf.convert_to_tensor(value)
                self.averages[key] = tf.Variable(start, False)
            self.averages[key].path = f"{value.op.name}/{self.name}" if is_tensor else self.average_name(value)
        return self.averages[key]

    def average_name(self, variable):
        return f"{name_of(variable)[:-2]}/{self.name}"

    def variables_to_restore(self, variables):
        """Return the variables by their names in a checkpoint: a trainable one by the name of its average."""
        return {self.average_name(each) if each.trainable else name_of(each)[:-2]: each for each in variables}


def model_variables_of(*holders, scope=None):
    """Return the weights of the layers that `holders` have."""
    return [variable for variable in variables_of(*holders, scope=scope) if isinstance(variable, keras.Variable)]
