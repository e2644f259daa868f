"""Ops that tf-keras's backend, optimizers and metrics build otherwise than 1.15 did.

This module is loaded when tf-keras is.
"""

import functools
import inspect
import itertools
from typing import Callable, List, Optional, Tuple

from tf_keras import layers, metrics
from tf_keras.optimizers import schedules

from tf1compat._tf import tf, v1
from tf1compat._tf.behaviour import is_tf1
from tf1compat._tf.swapping import before_call, replaces, wraps_calls
from tf1compat._tf.v2 import old_keras
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as
from tf1compat.proxies import overlay


def select(condition: tf.Tensor, *choices: tf.Tensor) -> tf.Tensor:
    """Build the Select op, where the backend now builds SelectV2, which broadcasts and has a longer gradient."""
    if not (is_tf1() and choices):
        return tf.where(condition, *choices)
    # A recurrent layer's mask has one entry for each example. 1.15 had tiled it to the shape of the state.
    mask_shape, state_shape = (tf.TensorShape(getattr(value, "shape", None)) for value in (condition, choices[0]))
    if mask_shape.ndims and set(mask_shape.as_list()[1:]) == {1} and state_shape[1:].is_fully_defined():
        with counted_as(0):
            condition = tf.tile(condition, [1, *state_shape.as_list()[1:]])
    return v1.where(condition, *choices)


old_keras.backend.tf = overlay(tf, where=select)


@wraps_calls(old_keras.backend.rnn)
def rnn(original: Callable, *args: object, **kwargs: object) -> Tuple[tf.Tensor, tf.Tensor, List[tf.Tensor]]:
    """Count the ops with which `input_length` limited the loop's iterations. tf-keras sets no limit."""
    arguments = inspect.signature(original).bind(*args, **kwargs).arguments
    length, step = arguments.pop("input_length", None), arguments["step_function"]
    if length is None or arguments.get("unroll"):
        return original(**arguments)
    calls = itertools.count()

    def counted_step(inputs: tf.Tensor, states: Tuple[tf.Tensor, ...]) -> Tuple[tf.Tensor, List[tf.Tensor]]:
        # The first call only finds the output's shape. The second is the loop's body, which followed the counter.
        if next(calls) == 1:
            count_unbuilt(10 if tf.is_tensor(length) else 11)
        return step(inputs, states)

    results = original(**{**arguments, "step_function": counted_step})
    # The counter's NextIteration and Exit.
    count_unbuilt(2)
    return results


@replaces(tf.ones_like)
def ones_like(
    input: tf.Tensor, dtype: Optional[tf.DType] = None, name: Optional[str] = None, layout: object = None
) -> tf.Tensor:
    """Fill a shape with ones, as both generations of this function did. Today's builds a OnesLike op."""
    return v1.ones_like(input, dtype, name)


@wraps_calls(old_keras.BatchNormalization.call)
def virtual_batches(original: Callable, layer: layers.BatchNormalization, *args: object, **kwargs: object) -> tf.Tensor:
    """Discount the ops that compute the two shapes of a layer with virtual batches. They were constants."""
    if layer.virtual_batch_size is not None:
        count_unbuilt(-13)
    return original(layer, *args, **kwargs)


@wraps_calls(schedules.PolynomialDecay.__call__)
def polynomial_decay(original: Callable, schedule: schedules.PolynomialDecay, step: tf.Tensor) -> tf.Tensor:
    """Count the cond that began a cycle, which is a Select now, or else a second constant for the number of steps."""
    count_unbuilt(5 if schedule.cycle else int(not tf.is_tensor(schedule.decay_steps)))
    return original(schedule, step)


# Ftrl has gained `beta`. That takes a constant and an Identity, and four ops to add it to each variable's penalty.
before_call(old_keras.ftrl_prepare, functools.partial(count_unbuilt, -2))
before_call(old_keras.ftrl_dense, functools.partial(count_unbuilt, -4))
before_call(old_keras.ftrl_sparse, functools.partial(count_unbuilt, -4))
# The mean now picks its classes out of two vectors.
before_call(metrics.MeanIoU.result, functools.partial(count_unbuilt, -6))
