"""`tf.nn.dropout`, whose mask is the old one for the same seed."""

import numbers
from typing import ContextManager, Optional

from tf1compat import changes
from tf1compat._tf import graph_state, internals, swapping, tf, v1
from tf1compat.aliases import Name, Shape, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_later

_KEEP_PROB = "keep_prob"


@swapping.replaces(v1.nn.dropout, before=changes.DROPOUT_RATE)
def dropout_by_keep_prob(
    x: TensorLike,
    keep_prob: Optional[TensorLike] = None,
    noise_shape: Shape = None,
    seed: Optional[int] = None,
    name: Name = None,
    rate: Optional[TensorLike] = None,
) -> Tensor:
    """Keep an element where its noise and `keep_prob` add up to 1, and divide by `keep_prob`."""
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


@swapping.replaces(tf.compat.v2.nn.dropout)
def dropout(
    x: TensorLike, rate: TensorLike, noise_shape: Shape = None, seed: Optional[int] = None, name: Name = None
) -> Tensor:
    """Build the mask as the emulated version did: by rounding down until 1.13, and by a comparison from 1.14 on."""
    if not changes.DROPOUT_RATE.happened:
        keep_prob = graph_state.notes(v1.get_default_graph()).get(_KEEP_PROB)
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


def keeping(keep_prob: Tensor) -> ContextManager[None]:
    """Have dropout inside the `with` statement use `keep_prob` itself, though it is given `1 - keep_prob`."""
    return graph_state.noting(v1.get_default_graph(), _KEEP_PROB, keep_prob)


def _scalar(probability: TensorLike, x: Tensor, name: str) -> Tensor:
    if not x.dtype.is_floating:
        raise ValueError(f"dropout needs a floating-point tensor, but x is {x.dtype.name}")
    probability = v1.convert_to_tensor(probability, x.dtype.base_dtype, name)
    probability.shape.assert_has_rank(0)
    return probability


def _noise_shape(x: Tensor, given: Optional[Shape]) -> Shape:
    """Return the shape of the mask. Unlike today's function, leave a size that is a tensor unevaluated."""
    if any(map(tf.is_tensor, tf.nest.flatten(given))):
        return given
    return internals.nn_ops._get_noise_shape(x, given)


def _noise(x: Tensor, shape: Shape, seed: Optional[int]) -> Tensor:
    return v1.random_uniform(shape, seed=seed, dtype=x.dtype.base_dtype)


def _shaped_like(x: Tensor, result: Tensor) -> Tensor:
    result.set_shape(x.shape)
    return result
