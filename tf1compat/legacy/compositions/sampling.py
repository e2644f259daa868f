"""Random numbers and dropout."""

import contextlib
import numbers
from typing import Any, Iterator

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.graph_state import notes
from tf1compat._tf.swapping import replaces
from tf1compat._tf.v2 import internals
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_later

_KEEP_PROB = "keep_prob"


@replaces(v1.random_uniform)
def random_uniform(
    shape: Any, minval: Any = 0, maxval: Any = None, dtype: Any = tf.float32, seed: Any = None, name: Any = None
) -> Any:
    """Today the bounds 0 and 1 build no ops, which moves the seed."""
    if not tf.as_dtype(dtype).is_floating or not (isinstance(minval, int) and minval == 0):
        return NotImplemented
    return v1.random_uniform(shape, 0.0, maxval, dtype, seed, name)


@replaces(v1.nn.dropout, before=changes.DROPOUT_RATE)
def dropout_by_keep_prob(
    x: Any, keep_prob: Any = None, noise_shape: Any = None, seed: Any = None, name: Any = None, rate: Any = None
) -> Any:
    if keep_prob is None or rate is not None:
        return NotImplemented
    if isinstance(keep_prob, numbers.Real) and not 0 < float(keep_prob) <= 1:
        raise ValueError(f"keep_prob must be above 0 and at most 1, but it is {keep_prob}")
    with v1.name_scope(name, "dropout", [x]):
        x = v1.convert_to_tensor(x, name="x")
        if changes.DROPOUT_SKIPS_FLOAT_ONE.happened and isinstance(keep_prob, float) and keep_prob == 1:
            return x
        keep_prob = _scalar(keep_prob, x, "keep_prob")
        if tf.get_static_value(keep_prob) == 1:
            return x
        mask = v1.floor(keep_prob + _noise(x, _noise_shape(x, noise_shape), seed))
        return _shaped_like(x, v1.div(x, keep_prob) * mask)


@replaces(tf.compat.v2.nn.dropout)
def dropout(x: Any, rate: Any, noise_shape: Any = None, seed: Any = None, name: Any = None) -> Any:
    if not changes.DROPOUT_RATE.happened:
        keep_prob = notes(v1.get_default_graph()).get(_KEEP_PROB)
        if keep_prob is None:
            return dropout_by_keep_prob(x, 1 - rate, noise_shape, seed, name)
        # The Const and the Sub that made the rate were not built.
        count_unbuilt(-2)
        # In a loop, the Enter op that brought `keep_prob` to the Sub came after the random op.
        operand = rate.op.inputs[1]
        with counted_later(1 if operand.op.type == "Enter" and len(operand.consumers()) == 1 else 0):
            return dropout_by_keep_prob(x, keep_prob, noise_shape, seed, name)
    if isinstance(rate, numbers.Real) and not 0 <= float(rate) < 1:
        raise ValueError(f"rate must be at least 0 and below 1, but it is {rate}")
    with v1.name_scope(name, "dropout", [x]):
        x = v1.convert_to_tensor(x, name="x")
        if isinstance(rate, numbers.Real) and rate == 0:
            return x
        rate = _scalar(rate, x, "rate")
        if tf.get_static_value(rate) == 0:
            return x
        noise_shape = _noise_shape(x, noise_shape)
        if not changes.DROPOUT_COMPARES.happened:
            keep_prob = 1 - rate
            mask = v1.floor(keep_prob + _noise(x, noise_shape, seed))
            return _shaped_like(x, x / keep_prob * mask)
        noise = _noise(x, noise_shape, seed)
        scale = 1 / (1 - rate)
        kept = noise >= rate
        return _shaped_like(x, x * scale * v1.cast(kept, x.dtype))


@contextlib.contextmanager
def keeping(keep_prob: tf.Tensor) -> Iterator[None]:
    """Have dropout in this block use `keep_prob` itself, though its caller passes `1 - keep_prob` as the rate."""
    state = notes(v1.get_default_graph())
    state[_KEEP_PROB] = keep_prob
    try:
        yield
    finally:
        del state[_KEEP_PROB]


def _scalar(probability: Any, x: Any, name: str) -> Any:
    if not x.dtype.is_floating:
        raise ValueError(f"dropout needs a floating-point tensor, but x is {x.dtype.name}")
    probability = v1.convert_to_tensor(probability, x.dtype.base_dtype, name)
    probability.shape.assert_has_rank(0)
    return probability


def _noise_shape(x: tf.Tensor, given: Any) -> Any:
    """Today a size that is a tensor is replaced by its value, if that can be worked out."""
    if any(map(tf.is_tensor, tf.nest.flatten(given))):
        return given
    return internals.dropout_noise_shape(x, given)


def _noise(x: Any, shape: Any, seed: Any) -> Any:
    return v1.random_uniform(shape, seed=seed, dtype=x.dtype.base_dtype)


def _shaped_like(x: Any, result: Any) -> Any:
    result.set_shape(x.shape)
    return result


@replaces(v1.random_gamma)
def random_gamma(
    shape: Any, alpha: Any, beta: Any = None, dtype: Any = tf.float32, seed: Any = None, name: Any = None
) -> Any:
    with v1.name_scope(name, "random_gamma", [shape, alpha, beta]):
        shape = v1.convert_to_tensor(shape, tf.int32, "shape")
        alpha = v1.convert_to_tensor(alpha, dtype, "alpha")
        beta = v1.convert_to_tensor(1 if beta is None else beta, dtype, "beta")
        alpha += v1.zeros_like(beta)
        seed, seed2 = v1.get_seed(seed)
        draws = tf.raw_ops.RandomGamma(shape=shape, alpha=alpha, seed=seed, seed2=seed2) / beta
        if not changes.GAMMA_POSITIVE.happened:
            return draws
        return v1.maximum(np.finfo(alpha.dtype.as_numpy_dtype).tiny, draws)
