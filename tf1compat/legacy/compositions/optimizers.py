"""Update rules and their slots."""

from typing import Any

from tf1compat._tf import tf, v1
from tf1compat._tf.v2 import internals, old_optimizers
from tf1compat._tf.v2.rerouting import replaces
from tf1compat.legacy.compositions import changes
from tf1compat.legacy.compositions.seeds import counted_as


@replaces(internals.adadelta_dense, before=changes.ADADELTA_MOVES_FIRST)
def adadelta(optimizer: Any, grad: Any, var: Any) -> Any:
    """The step is scaled by the accumulator that already includes this step."""
    squares, steps = (optimizer.get_slot(var, name) for name in ("accum", "accum_update"))
    with counted_as(1):
        rate, rho, epsilon = (v1.cast(it, var.dtype.base_dtype) for it in old_optimizers.adadelta_settings(optimizer))
        accumulate = tf.raw_ops.ApplyAdadelta(
            var=var, accum=squares, accum_update=steps, lr=0, rho=rho, epsilon=epsilon, grad=grad
        )
        with v1.control_dependencies([accumulate]):
            scale = v1.sqrt(steps.read_value() + epsilon) * v1.rsqrt(squares.read_value() + epsilon)
        return v1.assign_sub(var, scale * grad * rate).op


@replaces(internals.ftrl_slots)
def ftrl_slots(optimizer: Any, var_list: Any) -> None:
    for variable in var_list:
        old_optimizers.make_ftrl_slots(optimizer, variable)
