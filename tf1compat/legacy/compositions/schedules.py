"""Schedules of the learning rate."""

from typing import Any, Optional

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces


@replaces(v1.train.polynomial_decay)
def polynomial_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    end_learning_rate: Any = 0.0001,
    power: Any = 1.0,
    cycle: bool = False,
    name: Optional[str] = None,
) -> tf.Tensor:
    if tf.executing_eagerly():
        return NotImplemented
    with v1.name_scope(name or "PolynomialDecay") as scope:
        first = v1.convert_to_tensor(learning_rate, name="initial_learning_rate")
        last, power, step, period = (
            v1.cast(value, first.dtype) for value in (end_learning_rate, power, global_step, decay_steps)
        )
        # The number of steps was made a constant a second time.
        steps = decay_steps if changes.SCHEDULES_CALLABLE.happened and not tf.is_tensor(decay_steps) else period
        if not cycle:
            step = v1.minimum(step, steps)
        elif changes.FIRST_CYCLE_GUARDED.happened:
            period = v1.multiply(period, v1.cond(v1.equal(step, 0), lambda: 1.0, lambda: v1.ceil(step / steps)))
        else:
            period = v1.multiply(period, v1.ceil(step / steps))
        progress = v1.div(step, period)
        return v1.add(v1.multiply(first - last, v1.pow(1 - progress, power)), last, name=scope)
