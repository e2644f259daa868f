"""The ops that tf-keras's backend, layers, optimizers and metrics build differently from 1.15.

Where releases before 1.14 trained differently, and that is not reproduced, a warning says so.
"""

import inspect
import itertools
from typing import Any, List, Optional, Tuple

from tf_keras import layers, metrics
from tf_keras.optimizers import legacy, schedules

from tf1compat import changes, patching
from tf1compat._tf import tf, v1
from tf1compat._tf.behaviour import is_tf1
from tf1compat._tf.swapping import after_call, before_call, replaces, wraps_calls
from tf1compat._tf.v2 import keras_ops
from tf1compat._tf.v2.keras_ops import GraphLayer, ScopedLayer, backend
from tf1compat.aliases import DType, Function, Layer, Name, State, Step, Tensor
from tf1compat.legacy.known_differences import warn_of_difference
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as, extra_ops, lose_count
from tf1compat.proxies import overlay

# Ftrl has gained `beta`. That takes a constant and an Identity, and four ops to add it to each variable's penalty.
extra_ops(keras_ops.ftrl_prepare, -2)
extra_ops(keras_ops.ftrl_apply_dense, -4)
extra_ops(keras_ops.ftrl_apply_sparse, -4)
# The mean now picks its classes out of two vectors.
extra_ops(metrics.MeanIoU.result, -6)


def _where(condition: Tensor, *choices: Tensor) -> Tensor:
    """Build the Select op, where the backend now builds SelectV2, which broadcasts and has a longer gradient."""
    if not (is_tf1() and choices):
        return tf.where(condition, *choices)
    # A recurrent layer's mask has one entry for each example. 1.15 had tiled it to the shape of the state.
    mask_shape, state_shape = (tf.TensorShape(getattr(value, "shape", None)) for value in (condition, choices[0]))
    if mask_shape.ndims and set(mask_shape.as_list()[1:]) == {1} and state_shape[1:].is_fully_defined():
        with counted_as(0):
            condition = tf.tile(condition, [1, *state_shape.as_list()[1:]])
    return v1.where(condition, *choices)


patching.patch(backend, "tf", overlay(tf, where=_where), when="TF1 behaviour is on", why="`where` built a Select op.")


@wraps_calls(backend.rnn)
def rnn(original: Function, *args: Any, **kwargs: Any) -> Tuple[Tensor, Tensor, List[Tensor]]:
    """Count the ops with which `input_length` limited the loop's iterations. tf-keras sets no limit."""
    arguments = inspect.signature(original).bind(*args, **kwargs).arguments
    length, step = arguments.pop("input_length", None), arguments["step_function"]
    if length is None or arguments.get("unroll"):
        return original(**arguments)
    calls = itertools.count()

    def counted_step(inputs: Tensor, states: State) -> Step:
        # The first call only finds the output's shape. The second is the loop's body, which followed the counter.
        if next(calls) == 1:
            count_unbuilt(10 if tf.is_tensor(length) else 11)
        return step(inputs, states)

    results = original(**{**arguments, "step_function": counted_step})
    # The counter's NextIteration and Exit.
    count_unbuilt(2)
    return results


@replaces(tf.ones_like)
def ones_like(input: Tensor, dtype: Optional[DType] = None, name: Name = None, layout: object = None) -> Tensor:
    """Fill a shape with ones, as both generations of this function did. Today's builds a OnesLike op."""
    return v1.ones_like(input, dtype, name)


@before_call(schedules.PolynomialDecay.__call__)
def polynomial_decay(schedule: schedules.PolynomialDecay, step: Tensor) -> None:
    """Count the cond that began a cycle, which is a Select now, or else a second constant for the number of steps."""
    count_unbuilt(5 if schedule.cycle else int(not tf.is_tensor(schedule.decay_steps)))


@replaces(layers.TimeDistributed.compute_mask)
def mask_of_each_step(layer: Layer, inputs: Tensor, mask: Optional[Tensor] = None) -> Optional[Tensor]:
    """Ask the inner layer for its mask, unless the batch size is known."""
    if not tf.is_tensor(inputs):
        return NotImplemented
    batch, steps, *_ = inputs.shape.as_list()
    if batch:
        return mask

    def reshape(tensor: Tensor, prefix: tuple, first_kept_axis: int) -> Tensor:
        return tf.reshape(tensor, keras_ops.get_shape_tuple(layer, prefix, tensor, first_kept_axis))

    inner_mask = None if mask is None else reshape(mask, (-1,), 2)
    # The tensor that `call` had made was used again.
    with counted_as(0):
        inner_inputs = reshape(inputs, (-1,), 2)
    inner_mask = layer.layer.compute_mask(inner_inputs, inner_mask)
    if inner_mask is not None:
        return reshape(inner_mask, (-1, steps or tf.shape(inputs)[1]), 1)
    while mask is not None and mask.shape.ndims > 2:
        mask = tf.reduce_any(mask, -1)
    return mask


@before_call(GraphLayer.__call__, before=changes.KERAS_AS_IN_1_15)
def call_layer(layer: Layer, *args: Any, **kwargs: Any) -> None:
    """Mark the count of ops as lost, since the layers of `tf.keras` built other ops before 1.15."""
    if not isinstance(layer, ScopedLayer):
        lose_count("tf.keras layers")


@after_call(keras_ops.apply_mask, before=changes.KERAS_TRAINING_AS_IN_1_15)
def warn_of_weighted_loss(weights: Optional[Tensor]) -> None:
    """Warn that a weighted or masked loss was divided by another total."""
    if weights is not None:
        warn_of_difference("tf.keras divides a weighted or masked loss by another total")


@before_call(legacy.Optimizer.__init__, before=changes.KERAS_TRAINING_AS_IN_1_15)
def warn_of_optimizer(*args: Any, **kwargs: Any) -> None:
    """Warn that the optimizers had other defaults and took other steps."""
    warn_of_difference("this tf.keras optimizer may have other defaults and take other steps")
