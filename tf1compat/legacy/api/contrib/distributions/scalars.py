"""Distributions over single numbers, and the percentiles of samples."""

import math
from typing import Optional

from tf1compat._tf.contrib import distribution_util
from tf1compat.aliases import Tensor, TensorLike, TensorShape
from tf1compat.legacy.api.contrib.distributions.base import ShapedDistribution, open_uniform, positive
from tf1compat.legacy.api.contrib.distributions.bijectors import Sigmoid
from tf1compat.legacy.api.contrib.distributions.derived import TransformedDistribution
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, other_op_count
from tf1compat.legacy.shapes import size


class Logistic(ShapedDistribution):
    REPARAMETERIZATION = tf1.distributions.FULLY_REPARAMETERIZED

    def __init__(
        self,
        loc: TensorLike,
        scale: TensorLike,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Logistic",
    ) -> None:
        self.loc, self.scale = tf1.identity(loc), positive(scale, "scale", validate_args)
        super().__init__(self.scale, validate_args, allow_nan_stats, name)

    def _batch_shape(self) -> TensorShape:
        return tf1.broadcast_static_shape(self.loc.shape, self.scale.shape)

    def _batch_shape_tensor(self) -> Tensor:
        return tf1.broadcast_dynamic_shape(tf1.shape(self.loc), tf1.shape(self.scale))

    def _standardized(self, x: Tensor) -> Tensor:
        return (x - self.loc) / self.scale

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        return self._quantile(open_uniform(tf1.concat([[n], self.batch_shape_tensor()], axis=0), self.dtype, seed))

    def _quantile(self, p: Tensor) -> Tensor:
        return (tf1.log(p) - tf1.log1p(-1.0 * p)) * self.scale + self.loc

    def _log_prob(self, x: Tensor) -> Tensor:
        z = self._standardized(x)
        return -z - 2 * tf1.nn.softplus(-z) - tf1.log(self.scale)

    def _cdf(self, x: Tensor) -> Tensor:
        return tf1.sigmoid(self._standardized(x))

    def _log_cdf(self, x: Tensor) -> Tensor:
        return -tf1.nn.softplus(-self._standardized(x))

    def _survival_function(self, x: Tensor) -> Tensor:
        return tf1.sigmoid(-self._standardized(x))

    def _log_survival_function(self, x: Tensor) -> Tensor:
        return -tf1.nn.softplus(self._standardized(x))

    def _mean(self) -> Tensor:
        return self.loc * tf1.ones_like(self.scale)

    _mode = _mean

    def _stddev(self) -> Tensor:
        return self.scale * tf1.ones_like(self.loc) * math.pi / math.sqrt(3)

    def _entropy(self) -> Tensor:
        return 2 + tf1.log(self.scale * tf1.ones_like(self.loc))


class RelaxedBernoulli(TransformedDistribution):
    """The distribution of the sigmoid of a logistic variable."""

    def __init__(
        self,
        temperature: TensorLike,
        logits: Optional[TensorLike] = None,
        probs: Optional[TensorLike] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "RelaxedBernoulli",
    ) -> None:
        self.logits, self.probs = distribution_util.get_logits_and_probs(logits, probs, False, validate_args)
        self.temperature = positive(temperature, "temperature", validate_args, self.logits.dtype)
        inner = Logistic(self.logits / self.temperature, 1 / self.temperature, validate_args, allow_nan_stats)
        super().__init__(inner, Sigmoid(), name=name)


class Poisson(ShapedDistribution):
    def __init__(
        self,
        rate: Optional[TensorLike] = None,
        log_rate: Optional[TensorLike] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Poisson",
    ) -> None:
        if (rate is None) == (log_rate is None):
            raise ValueError("give either rate or log_rate")
        if rate is None:
            self.log_rate = tf1.convert_to_tensor(log_rate)
            self.rate = tf1.exp(self.log_rate)
        else:
            rate = tf1.convert_to_tensor(rate)
            self.rate, self.log_rate = positive(rate, "rate", validate_args), tf1.log(rate)
        super().__init__(self.rate, validate_args, allow_nan_stats, name)

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        return tf1.random_poisson(self.rate, [n], self.dtype, seed)

    def _log_prob(self, x: Tensor) -> Tensor:
        return x * self.log_rate - tf1.lgamma(1 + x) - self.rate

    def _cdf(self, x: Tensor) -> Tensor:
        return tf1.igammac(1 + x, self.rate)

    def _mean(self) -> Tensor:
        return tf1.identity(self.rate)

    _variance = _mean

    def _mode(self) -> Tensor:
        return tf1.floor(self.rate)


class Deterministic(ShapedDistribution):
    def __init__(
        self,
        loc: TensorLike,
        atol: Optional[TensorLike] = None,
        rtol: Optional[TensorLike] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Deterministic",
    ) -> None:
        self.loc = tf1.convert_to_tensor(loc)
        self.atol = tf1.convert_to_tensor(0 if atol is None else atol, self.loc.dtype)
        self.rtol = tf1.convert_to_tensor(0 if rtol is None else rtol, self.loc.dtype)
        self._slack = self.atol if rtol is None else self.atol + self.rtol * tf1.abs(self.loc)
        super().__init__(self.loc, validate_args, allow_nan_stats, name)

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        count_unbuilt(0 if tf1.is_tensor(n) else 1)  # TF1 made a constant of the number, to read it back.
        if tf1.is_tensor(n) or self.loc.shape.ndims is None:
            copies = tf1.concat([[n], tf1.ones_like(tf1.shape(self.loc))], axis=0)
        else:
            copies = [n] + [1] * self.loc.shape.ndims
        return tf1.tile(self.loc[None, ...], copies)

    def _prob(self, x: Tensor) -> Tensor:
        return tf1.cast(tf1.abs(x - self.loc) <= self._slack, self.dtype)

    def _cdf(self, x: Tensor) -> Tensor:
        return tf1.cast(x >= self.loc - self._slack, self.dtype)

    def _mean(self) -> Tensor:
        return tf1.identity(self.loc)

    _mode = _mean

    def _variance(self) -> Tensor:
        return tf1.zeros_like(self.loc)


class VectorDeterministic(Deterministic):
    OF_VECTORS = True

    def _prob(self, x: Tensor) -> Tensor:
        return tf1.reduce_min(super()._prob(x), -1)

    def _cdf(self, x: Tensor) -> Tensor:
        raise NotImplementedError("VectorDeterministic has no cdf")


@other_op_count
def percentile(
    x: TensorLike,
    q: TensorLike,
    axis: Optional[TensorLike] = None,
    interpolation: Optional[str] = None,
    keep_dims: bool = False,
    validate_args: bool = False,
    name: Optional[str] = None,
) -> Tensor:
    # Positions count down from the largest value, which decides how "nearest" breaks a tie.
    roundings = {"lower": tf1.ceil, "higher": tf1.floor, "nearest": tf1.round, None: tf1.round}
    if interpolation not in roundings:
        raise ValueError(f"interpolation must be 'lower', 'higher' or 'nearest', not {interpolation!r}")
    with tf1.name_scope(name, "percentile"):
        x = tf1.convert_to_tensor(x)
        if axis is None:
            reduced, rows = range(x.shape.ndims) if keep_dims else [], tf1.reshape(x, [-1])
        else:
            rank = x.shape.ndims
            reduced = sorted(index % rank for index in tf1.get_static_value(tf1.convert_to_tensor(axis)).flat)
            kept = [index for index in range(rank) if index not in reduced]
            rows = tf1.reshape(tf1.transpose(x, [*kept, *reduced]), [*(size(x, index) for index in kept), -1])
        last = tf1.to_double(size(rows, -1) - 1)
        position = tf1.clip_by_value(roundings[interpolation](last * (1 - tf1.to_double(q) / 100)), 0, last)
        result = tf1.nn.top_k(rows, size(rows, -1)).values[..., tf1.to_int32(position)]
        for index in reduced if keep_dims else ():
            result = tf1.expand_dims(result, index)
        return result
