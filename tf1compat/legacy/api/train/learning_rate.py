"""Schedules of the learning rate: `tf.train.polynomial_decay` and `tf.train.cosine_decay`."""

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import Name, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import unknown_op_count


@replaces(v1.train.polynomial_decay)
def polynomial_decay(
    learning_rate: TensorLike,
    global_step: TensorLike,
    decay_steps: TensorLike,
    end_learning_rate: TensorLike = 0.0001,
    power: TensorLike = 1.0,
    cycle: bool = False,
    name: Name = None,
) -> Tensor:
    """Build the schedule with the old ops. If it cycles, it is NaN at step 0 before 1.4."""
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


unknown_op_count("train.cosine_decay", before=changes.OP_COUNTS_1_8)
