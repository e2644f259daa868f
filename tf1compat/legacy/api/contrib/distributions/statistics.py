"""Statistics of samples, conjugate updates, and the stream of seeds."""

import hashlib
import itertools
from typing import Optional, Sequence, Tuple, Union

from tf1compat._tf.contrib import distribution_util
from tf1compat.aliases import Name, Tensor, TensorLike, Variable
from tf1compat.legacy.api.contrib.distributions.base import Distribution
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count
from tf1compat.legacy.shapes import size


class SeedStream:
    """Gives another seed at each call. Streams with different salts have none in common."""

    def __init__(self, seed: Union[int, "SeedStream", None], salt: object) -> None:
        self.original_seed: Optional[int] = seed.original_seed if isinstance(seed, SeedStream) else seed
        self.salt, self._calls = salt, itertools.count(1)

    def __call__(self) -> Optional[int]:
        digest = hashlib.sha512(str((self.original_seed, next(self._calls), self.salt)).encode()).digest()
        return None if self.original_seed is None else int.from_bytes(digest, "big")


@other_op_count
def assign_moving_mean_variance(
    mean_var: Variable, variance_var: Variable, value: TensorLike, decay: TensorLike, name: Name = None
) -> Tuple[Tensor, Tensor]:
    with tf1.name_scope(name, "assign_moving_mean_variance"):
        decay = tf1.convert_to_tensor(decay, mean_var.dtype.base_dtype)
        step = tf1.convert_to_tensor(value, decay.dtype) - mean_var
        variance = decay * (variance_var + (1 - decay) * tf1.square(step))
        return mean_var.assign_add((1 - decay) * step), variance_var.assign(variance)


@other_op_count
def assign_log_moving_mean_exp(
    log_mean_exp_var: Variable, log_value: TensorLike, decay: TensorLike, name: Name = None
) -> Tensor:
    with tf1.name_scope(name, "assign_log_moving_mean_exp"):
        decay = tf1.convert_to_tensor(decay, log_mean_exp_var.dtype.base_dtype)
        kept, added = (
            log_mean_exp_var + tf1.log(decay),
            log_value + tf1.log1p(-decay) + tf1.zeros_like(log_mean_exp_var),
        )
        return log_mean_exp_var.assign(tf1.reduce_logsumexp([kept, added], 0))


def moving_mean_variance(
    value: TensorLike, decay: TensorLike, collections: Optional[Sequence[str]] = None, name: Name = None
) -> Tuple[Tensor, Tensor]:
    with tf1.variable_scope(name, "moving_mean_variance"):
        value = tf1.convert_to_tensor(value)
        options = {"initializer": tf1.zeros_initializer(), "trainable": False, "collections": collections}
        variance, mean = (
            tf1.get_variable(f"moving_{part}", value.shape, value.dtype, **options) for part in ("variance", "mean")
        )
        return assign_moving_mean_variance(mean, variance, value, decay)


@other_op_count
def auto_correlation(
    x: TensorLike,
    axis: int = -1,
    max_lags: Optional[TensorLike] = None,
    center: bool = True,
    normalize: bool = True,
    name: str = "auto_correlation",
) -> Tensor:
    """Return, for each lag, the mean product of the pairs that lie so far apart."""
    with tf1.name_scope(name):
        x = tf1.convert_to_tensor(x)
        shift = (-1 if axis < 0 else distribution_util.prefer_static_rank(x) - 1) - axis
        series = distribution_util.rotate_transpose(x, shift)
        series -= tf1.reduce_mean(series, -1, keepdims=True) if center else 0
        length = size(series, -1)
        # The zeros keep the end of the series from wrapping around to its start.
        padded = tf1.concat([series, tf1.zeros_like(series)], -1)
        spectrum = tf1.fft(padded if x.dtype.is_complex else tf1.complex(padded, tf1.zeros_like(padded)))
        sums = tf1.cast(tf1.ifft(spectrum * tf1.conj(spectrum)), x.dtype)[..., :length]
        means = sums / tf1.cast(tf1.range(length, 0, -1), x.dtype)
        means = means if max_lags is None else means[..., : max_lags + 1]
        return distribution_util.rotate_transpose(means / means[..., :1] if normalize else means, -shift)


@other_op_count
def normal_conjugates_known_scale_posterior(
    prior: Distribution, scale: TensorLike, s: Tensor, n: TensorLike
) -> Distribution:
    """Return the distribution of the mean, after `n` observations whose sum is `s`."""
    if not isinstance(prior, tf1.distributions.Normal):
        raise TypeError(f"the prior must be a Normal, not {prior}")
    of_prior, of_one = 1 / tf1.square(prior.scale), 1 / tf1.square(scale)
    precision = of_prior + tf1.cast(n, prior.dtype) * of_one
    return tf1.contrib.distributions.Normal((prior.loc * of_prior + s * of_one) / precision, tf1.rsqrt(precision))


def normal_conjugates_known_scale_predictive(
    prior: Distribution, scale: TensorLike, s: Tensor, n: TensorLike
) -> Distribution:
    """Return the distribution of the next observation."""
    mean = normal_conjugates_known_scale_posterior(prior, scale, s, n)
    return tf1.contrib.distributions.Normal(mean.loc, tf1.sqrt(tf1.square(mean.scale) + tf1.square(scale)))
