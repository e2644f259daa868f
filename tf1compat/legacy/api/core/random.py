"""`tf.random_uniform`, `tf.random_gamma` and the other random ops. Their seeds come from `legacy/seeds`."""

from typing import Optional

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import DType, Name, Shape, Tensor, TensorLike
from tf1compat.legacy.known_differences import other_random_numbers
from tf1compat.legacy.seeds.op_counts import extra_ops


@replaces(v1.random_uniform)
def random_uniform(
    shape: Shape,
    minval: TensorLike = 0,
    maxval: Optional[TensorLike] = None,
    dtype: DType = tf.float32,
    seed: Optional[int] = None,
    name: Name = None,
) -> Tensor:
    """Scale and shift the numbers even for the bounds 0 and 1. Today those build no ops, which moves later seeds."""
    if not tf.as_dtype(dtype).is_floating or not (isinstance(minval, int) and minval == 0):
        return NotImplemented
    return v1.random_uniform(shape, 0.0, maxval, dtype, seed, name)


@replaces(v1.random_gamma)
def random_gamma(
    shape: Shape,
    alpha: TensorLike,
    beta: Optional[TensorLike] = None,
    dtype: DType = tf.float32,
    seed: Optional[int] = None,
    name: Name = None,
) -> Tensor:
    """Broadcast `alpha` by adding zeros, and keep the samples positive only from 1.1 on."""
    with v1.name_scope(name, "random_gamma", [shape, alpha, beta]):
        shape = v1.convert_to_tensor(shape, tf.int32, "shape")
        alpha = v1.convert_to_tensor(alpha, dtype, "alpha")
        beta = v1.convert_to_tensor(1 if beta is None else beta, dtype, "beta")
        alpha += v1.zeros_like(beta)
        seed, seed2 = v1.get_seed(seed)
        samples = tf.raw_ops.RandomGamma(shape=shape, alpha=alpha, seed=seed, seed2=seed2) / beta
        if not changes.GAMMA_POSITIVE.happened:
            return samples
        return v1.maximum(np.finfo(alpha.dtype.as_numpy_dtype).tiny, samples)


other_random_numbers("multinomial", before=changes.MULTINOMIAL_AS_TODAY)
other_random_numbers("random_poisson", before=changes.POISSON_AS_TODAY)
extra_ops("random.stateless_normal", -2)
extra_ops("random.stateless_truncated_normal", -2)
extra_ops("random.stateless_uniform", -2)
