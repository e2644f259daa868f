"""Update rules and their slots."""

import functools
from typing import Any, Callable

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.graph_state import learning_rate_of
from tf1compat._tf.swapping import before_call, replaces, wraps_calls
from tf1compat._tf.v2 import internals, old_optimizers
from tf1compat.legacy.known_differences import warn_of_difference
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as


@replaces(internals.adadelta_dense, before=changes.ADADELTA_MOVES_FIRST)
@replaces(internals.adadelta_sparse, before=changes.ADADELTA_MOVES_FIRST)
def adadelta(optimizer: Any, grad: Any, var: Any) -> Any:
    """The step is scaled by the accumulator that already includes this step."""
    squares, steps = (optimizer.get_slot(var, name) for name in ("accum", "accum_update"))
    with counted_as(1):
        rate, rho, epsilon = (v1.cast(it, var.dtype.base_dtype) for it in old_optimizers.adadelta_settings(optimizer))
        standing_still = dict(var=var, accum=squares, accum_update=steps, lr=0, rho=rho, epsilon=epsilon)

        def scale(accumulated: Any, read: Callable) -> Any:
            with v1.control_dependencies([accumulated]):
                numerator, denominator = (read(slot.read_value()) + epsilon for slot in (steps, squares))
            return rate * v1.sqrt(numerator / denominator)

        if not isinstance(grad, tf.IndexedSlices):
            accumulated = tf.raw_ops.ApplyAdadelta(**standing_still, grad=grad)
            return v1.assign_sub(var, grad * scale(accumulated, v1.identity)).op
        if not changes.DUPLICATE_ROWS_SUMMED.happened:
            warn_of_difference("Adadelta gives a repeated row other values")
        accumulated = tf.raw_ops.SparseApplyAdadelta(**standing_still, grad=grad.values, indices=grad.indices)
        step = grad.values * scale(accumulated, lambda slot: v1.gather(slot, grad.indices))
        return v1.scatter_sub(var, grad.indices, step).op


@replaces(internals.apply_repeated_rows, before=changes.DUPLICATE_ROWS_SUMMED)
def apply_repeated_rows(optimizer: Any, grad: Any, var: Any) -> Any:
    return old_optimizers.apply_sparse(optimizer, grad, var)


@replaces(internals.ftrl_slots)
def ftrl_slots(optimizer: Any, var_list: Any) -> None:
    for variable in var_list:
        old_optimizers.make_ftrl_slots(optimizer, variable)


@wraps_calls(internals.ftrl_prepare)
def ftrl_prepare(original: Callable, optimizer: Any) -> None:
    """Today `beta` is divided by the learning rate, which makes a second constant of a rate that is a number."""
    count_unbuilt(-8 if tf.is_tensor(learning_rate_of(optimizer)) else -9)
    original(optimizer)


@wraps_calls(internals.descend_resource_rows)
def descend_resource_rows(original: Callable, optimizer: Any, *args: Any) -> Any:
    """A rate that is a number was made a constant again for each resource variable with a sparse gradient."""
    count_unbuilt(0 if tf.is_tensor(learning_rate_of(optimizer)) else 1)
    return original(optimizer, *args)


before_call(
    internals.adadelta_resource,
    functools.partial(warn_of_difference, "Adadelta on a resource variable gives other values"),
    changes.ADADELTA_MOVES_FIRST,
)
