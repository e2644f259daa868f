"""Variables, their initial values and their averages."""

import copy
import functools
from typing import Any, Callable

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import before_call, replaces, wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as, lose_count

# The standard deviation of a standard normal distribution that is cut off at -2 and 2.
_TRUNCATED_DEVIATION = 0.87962566103423978


@replaces(internals.default_initializer, before=changes.GLOROT_BY_DEFAULT)
def default_initializer(store: Any, name: str, shape: Any = None, dtype: Any = tf.float32) -> Any:
    if not dtype.is_floating:
        return NotImplemented
    return v1.uniform_unit_scaling_initializer(), False


@wraps_calls(v1.variance_scaling_initializer.__call__, before=changes.TRUNCATION_CORRECTED)
def variance_scaling(original: Callable, initializer: Any, *args: Any, **kwargs: Any) -> Any:
    if initializer.distribution in ("normal", "truncated_normal"):
        initializer = copy.copy(initializer)
        initializer.scale *= _TRUNCATED_DEVIATION**2
    return original(initializer, *args, **kwargs)


@wraps_calls(v1.orthogonal_initializer.__call__, before=changes.ORTHOGONAL_BY_SIGN)
def orthogonal(original: Callable, *args: Any, **kwargs: Any) -> tf.Tensor:
    matrix = original(*args, **kwargs)
    count_unbuilt(1)
    return matrix


@wraps_calls(internals.make_ref_variable, before=changes.INITIALIZER_FIRST)
def make_variable(original: Callable, variable: Any, initial_value: Any = None, *args: Any, **kwargs: Any) -> Any:
    def after_the_variable() -> Any:
        count_unbuilt(1)
        value = initial_value()
        count_unbuilt(-1)
        return value

    return original(variable, after_the_variable if callable(initial_value) else initial_value, *args, **kwargs)


@wraps_calls(internals.get_single_variable)
def get_variable(original: Callable, store: Any, name: str, *args: Any, regularizer: Any = None, **kwargs: Any) -> Any:
    """Build the regularization loss once. Today it is built twice at first, and again for each use."""

    def add_loss(variable: tf.Variable) -> None:
        with v1.colocate_with(variable), v1.name_scope(f"{name}/Regularizer/"), tf.init_scope():
            loss = regularizer(variable)
        if loss is not None:
            v1.add_to_collection(v1.GraphKeys.REGULARIZATION_LOSSES, loss)

    return original(store, name, *args, regularizer=regularizer and add_loss, **kwargs)


@replaces(internals.RefVariable.initialized_value, before=changes.INITIALIZED_VALUE_CHECKS)
def initialized_value(variable: Any) -> Any:
    if not isinstance(variable, internals.RefVariable):
        return NotImplemented
    with v1.control_dependencies(None), v1.control_dependencies([variable.initializer]), v1.colocate_with(variable):
        return v1.identity(variable.op.outputs[0])


@replaces(tf.Variable.initialized_value)
def initialized_resource(variable: tf.Variable) -> tf.Tensor:
    """Today only ref variables have this method."""
    return v1.Variable.initialized_value(variable)


@wraps_calls(v1.train.ExponentialMovingAverage.__init__, before=changes.AVERAGES_BIASED)
def moving_average(
    original: Callable, average: Any, decay: Any, num_updates: Any = None, *args: Any, **kwargs: Any
) -> None:
    original(average, decay, num_updates, *args, **(kwargs if args else {"zero_debias": True, **kwargs}))


@wraps_calls(internals.guard_initial_value, before=changes.INITIAL_VALUES_GUARDED)
def guard_initial_value(original: Callable, name: str, initial_value: Any) -> Any:
    """Today an initial value that reads other variables is rebuilt to wait for them."""
    with counted_as(0):
        return original(name, initial_value)


@wraps_calls(internals.bulk_restore, before=changes.BULK_RESTORE)
def restore(original: Callable, *args: Any, **kwargs: Any) -> Any:
    """Each tensor had a RestoreV2 op of its own, with two constants."""
    tensors = original(*args, **kwargs)
    count_unbuilt(3 * (len(tensors) - 1))
    return tensors


@wraps_calls(internals.save_objects)
def save_objects(original: Callable, *args: Any, **kwargs: Any) -> tf.Operation:
    """Count a `Checkpoint`'s saving as five ops, and five more for each device. Today each variable is read again."""
    graph = v1.get_default_graph()
    first = len(graph.get_operations())
    with counted_as(5):
        saving = original(*args, **kwargs)
    built = set(graph.get_operations()[first:])
    saved = [tensor for op in built for tensor in op.inputs if tensor.op not in built and tensor.dtype != tf.string]
    # The description of the objects is saved from the CPU.
    count_unbuilt(5 * len({"/device:CPU:0", *(tensor.device for tensor in saved)}))
    return saving


before_call(internals.build_saver, functools.partial(count_unbuilt, -2), changes.SAVER_FILENAME_FED)
# Today three ops choose the suffix of the temporary files.
before_call(internals.sharded_save, functools.partial(count_unbuilt, -3))
before_call(
    internals.make_resource_variable,
    functools.partial(lose_count, "resource variables"),
    changes.RESOURCE_VARIABLES_LEANER,
)
before_call(internals.assign_moving_average, functools.partial(lose_count, "moving averages"), changes.AVERAGES_LEANER)
