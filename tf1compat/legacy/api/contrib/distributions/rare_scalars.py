"""The rarer distributions over single numbers."""

import functools
import math
from typing import Any, Dict, Optional, Sequence

import numpy as np

from tf1compat._tf.contrib import distribution_util
from tf1compat.aliases import Shape, Tensor, TensorLike, TensorShape
from tf1compat.legacy.api.contrib.distributions import elementwise
from tf1compat.legacy.api.contrib.distributions.affine import AffineScalar
from tf1compat.legacy.api.contrib.distributions.base import (
    Distribution,
    ShapedDistribution,
    checked,
    open_uniform,
    positive,
)
from tf1compat.legacy.api.contrib.distributions.bijectors import Chain
from tf1compat.legacy.api.contrib.distributions.derived import TransformedDistribution
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count

_Gamma: Any = tf1.distributions.Gamma
_REPARAMETERIZED = tf1.distributions.FULLY_REPARAMETERIZED


class _Broadcasting(ShapedDistribution):
    """A distribution whose batch is what its parameters broadcast to."""

    @other_op_count
    def __init__(self, parameters: Sequence[Tensor], validate_args: bool, allow_nan_stats: bool, name: str) -> None:
        self._zeros = functools.reduce(tf1.add, map(tf1.zeros_like, parameters))
        super().__init__(self._zeros, validate_args, allow_nan_stats, name)

    def _with_count(self, n: TensorLike) -> Tensor:
        return tf1.concat([[n], self.batch_shape_tensor()], axis=0)

    def _defined_where(self, is_defined: Tensor, value: Tensor, what: str) -> Tensor:
        if not self.allow_nan_stats:
            return checked(value, is_defined, f"{what} is undefined: x < y", validate=True)
        return tf1.where_v2(is_defined, value, np.array(np.nan, self.dtype.as_numpy_dtype))

    def _counts(self, x: Tensor) -> Tensor:
        return distribution_util.embed_check_nonnegative_integer_form(x) if self.validate_args else x


class Cauchy(_Broadcasting):
    REPARAMETERIZATION = _REPARAMETERIZED

    def __init__(
        self,
        loc: TensorLike,
        scale: TensorLike,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Cauchy",
    ) -> None:
        self.loc, self.scale = tf1.identity(loc), positive(scale, "scale", validate_args)
        super().__init__([self.loc, self.scale], validate_args, allow_nan_stats, name)

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        return self._quantile(tf1.random_uniform(self._with_count(n), dtype=self.dtype, seed=seed))

    def _quantile(self, p: Tensor) -> Tensor:
        return self.loc + self.scale * tf1.tan(math.pi * (p - 0.5))

    def _log_prob(self, x: Tensor) -> Tensor:
        return -tf1.log1p(tf1.square((x - self.loc) / self.scale)) - tf1.log(math.pi * self.scale)

    def _cdf(self, x: Tensor) -> Tensor:
        return tf1.atan((x - self.loc) / self.scale) / math.pi + 0.5

    def _entropy(self) -> Tensor:
        return tf1.log(4 * math.pi * self.scale) + self._zeros

    def _mode(self) -> Tensor:
        return self.loc + self._zeros

    def _mean(self) -> Tensor:
        if not self.allow_nan_stats:
            raise ValueError("The mean and the deviation of a Cauchy distribution are undefined.")
        return self._zeros + np.nan

    _stddev = _mean


class HalfNormal(_Broadcasting):
    REPARAMETERIZATION = _REPARAMETERIZED

    def __init__(
        self, scale: TensorLike, validate_args: bool = False, allow_nan_stats: bool = True, name: str = "HalfNormal"
    ) -> None:
        self.scale = positive(scale, "scale", validate_args)
        super().__init__([self.scale], validate_args, allow_nan_stats, name)

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        return tf1.abs(tf1.random_normal(self._with_count(n), dtype=self.dtype, seed=seed) * self.scale)

    def _prob(self, x: Tensor) -> Tensor:
        return (
            math.sqrt(2 / math.pi) / self.scale * tf1.exp(-0.5 * (x / self.scale) ** 2) * tf1.cast(x >= 0, self.dtype)
        )

    def _cdf(self, x: Tensor) -> Tensor:
        return tf1.erf(tf1.nn.relu(x) / self.scale / math.sqrt(2))

    def _quantile(self, p: Tensor) -> Tensor:
        return math.sqrt(2) * self.scale * tf1.math.erfinv(p)

    def _entropy(self) -> Tensor:
        return 0.5 * tf1.log(math.pi * self.scale**2 / 2) + 0.5

    def _mean(self) -> Tensor:
        return self.scale * math.sqrt(2) / math.sqrt(math.pi)

    def _mode(self) -> Tensor:
        return self._zeros

    def _variance(self) -> Tensor:
        return self.scale**2 * (1 - 2 / math.pi)


class Chi2(_Gamma):
    @staticmethod
    def _param_shapes(sample_shape: Shape) -> Dict[str, Tensor]:
        return {"df": tf1.convert_to_tensor(sample_shape, tf1.int32)}

    @other_op_count
    def __init__(
        self, df: TensorLike, validate_args: bool = False, allow_nan_stats: bool = True, name: str = "Chi2"
    ) -> None:
        self.df = positive(df, "df", validate_args)
        super().__init__(0.5 * self.df, tf1.constant(0.5, self.df.dtype), validate_args, allow_nan_stats, name)


class Chi2WithAbsDf(Chi2):
    def __init__(self, df: TensorLike, *args: Any, **kwargs: Any) -> None:
        super().__init__(tf1.floor(tf1.abs(df)), *args, **kwargs)


class InverseGamma(_Broadcasting):
    def __init__(
        self,
        concentration: TensorLike,
        rate: TensorLike,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "InverseGamma",
    ) -> None:
        self.concentration, self.rate = (
            positive(concentration, "concentration", validate_args),
            positive(rate, "rate", validate_args),
        )
        super().__init__([self.concentration, self.rate], validate_args, allow_nan_stats, name)

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        return 1 / tf1.random_gamma([n], self.concentration, self.rate, self.dtype, seed)

    def _log_prob(self, x: Tensor) -> Tensor:
        shape, x = self.concentration, positive(x, "x", self.validate_args)
        return shape * tf1.log(self.rate) - tf1.lgamma(shape) - (shape + 1) * tf1.log(x) - self.rate / x

    def _cdf(self, x: Tensor) -> Tensor:
        return tf1.igammac(self.concentration, self.rate / x)

    def _entropy(self) -> Tensor:
        shape = self.concentration
        return shape + tf1.log(self.rate) + tf1.lgamma(shape) - (1 + shape) * tf1.digamma(shape)

    def _mean(self) -> Tensor:
        return self._defined_where(self.concentration > 1, self.rate / (self.concentration - 1), "The mean")

    def _variance(self) -> Tensor:
        shape = self.concentration
        return self._defined_where(shape > 2, tf1.square(self.rate / (shape - 1)) / (shape - 2), "The variance")

    def _mode(self) -> Tensor:
        return self.rate / (1 + self.concentration)


class _Trials(_Broadcasting):
    """A distribution of counts of trials, each of which succeeds with `probs`."""

    def __init__(
        self, total_count: TensorLike, logits: Optional[TensorLike], probs: Optional[TensorLike], *settings: Any
    ) -> None:
        self.logits, self.probs = distribution_util.get_logits_and_probs(logits, probs, validate_args=settings[0])
        self.total_count = tf1.convert_to_tensor(total_count, dtype_hint=self.probs.dtype)
        super().__init__([self.total_count, self.probs], *settings)


class Binomial(_Trials):
    def __init__(
        self,
        total_count: TensorLike,
        logits: Optional[TensorLike] = None,
        probs: Optional[TensorLike] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Binomial",
    ) -> None:
        super().__init__(total_count, logits, probs, validate_args, allow_nan_stats, name)

    def _log_prob(self, x: Tensor) -> Tensor:
        x = checked(
            self._counts(x), x <= self.total_count, "counts are not less than or equal to n.", self.validate_args
        )
        failures = self.total_count - x
        ways = tf1.lgamma(1 + self.total_count) - tf1.lgamma(1 + x) - tf1.lgamma(1 + failures)
        return ways + x * tf1.log(self.probs) + failures * tf1.log1p(-self.probs)

    def _cdf(self, x: Tensor) -> Tensor:
        zeros = self._zeros + tf1.zeros_like(self._counts(x))
        is_all = tf1.equal(self.total_count + zeros, x)
        failures = tf1.where(is_all, zeros + 1, self.total_count - x + zeros)
        return tf1.where(is_all, zeros + 1, tf1.betainc(failures, x + 1 + zeros, 1 - self.probs + zeros))

    def _mean(self) -> Tensor:
        return self.total_count * self.probs

    def _variance(self) -> Tensor:
        return self._mean() * (1 - self.probs)

    def _mode(self) -> Tensor:
        return tf1.floor((1 + self.total_count) * self.probs)


class NegativeBinomial(_Trials):
    """The number of successes before `total_count` failures."""

    def __init__(
        self,
        total_count: TensorLike,
        logits: Optional[TensorLike] = None,
        probs: Optional[TensorLike] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "NegativeBinomial",
    ) -> None:
        super().__init__(total_count, logits, probs, validate_args, allow_nan_stats, name)
        self.total_count = positive(self.total_count, "total_count", validate_args)

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        rate = tf1.random_gamma([n], self.total_count, tf1.exp(-self.logits), self.dtype, seed)
        return tf1.random_poisson(rate, [], self.dtype, distribution_util.gen_new_seed(seed, "negative_binom"))

    def _log_prob(self, x: Tensor) -> Tensor:
        x = self._counts(x)
        ways = tf1.lgamma(self.total_count + x) - tf1.lgamma(1 + x) - tf1.lgamma(self.total_count)
        return ways + self.total_count * tf1.log_sigmoid(-self.logits) + x * tf1.log_sigmoid(self.logits)

    def _cdf(self, x: Tensor) -> Tensor:
        zeros = self._zeros + tf1.zeros_like(self._counts(x))
        return tf1.betainc(self.total_count + zeros, 1 + x + zeros, tf1.sigmoid(-self.logits) + zeros)

    def _mean(self) -> Tensor:
        return self.total_count * tf1.exp(self.logits)

    def _variance(self) -> Tensor:
        return self._mean() / tf1.sigmoid(-self.logits)

    def _mode(self) -> Tensor:
        return tf1.floor(tf1.nn.relu(self.total_count - 1) * tf1.exp(self.logits))


class Geometric(_Trials):
    """The number of failures before the first success."""

    def __init__(
        self,
        logits: Optional[TensorLike] = None,
        probs: Optional[TensorLike] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Geometric",
    ) -> None:
        super().__init__(1.0, logits, probs, validate_args, allow_nan_stats, name)
        self.probs = positive(self.probs, "probs", validate_args)

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        return tf1.floor(tf1.log(open_uniform(self._with_count(n), self.dtype, seed)) / tf1.log1p(-self.probs))

    def _log_prob(self, x: Tensor) -> Tensor:
        return tf1.math.xlog1py(tf1.floor(self._counts(x)), -self.probs) + tf1.log(self.probs)

    def _cdf(self, x: Tensor) -> Tensor:
        below = -tf1.expm1((1 + tf1.floor(self._counts(x))) * tf1.log1p(-self.probs))
        return tf1.where_v2(x < 0, tf1.zeros_like(below), below)

    def _entropy(self) -> Tensor:
        return tf1.nn.softplus(self.logits) / self.probs - self.logits

    def _mean(self) -> Tensor:
        return tf1.exp(-self.logits)

    def _variance(self) -> Tensor:
        return self._mean() / self.probs

    def _mode(self) -> Tensor:
        return self._zeros


class Kumaraswamy(TransformedDistribution):
    def __init__(
        self,
        concentration1: TensorLike = None,
        concentration0: TensorLike = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Kumaraswamy",
    ) -> None:
        bijector = elementwise.Kumaraswamy(concentration1, concentration0, validate_args)
        self.concentration1, self.concentration0 = bijector.concentration1, bijector.concentration0
        zeros = tf1.zeros_like(self.concentration1 + self.concentration0)
        super().__init__(tf1.distributions.Uniform(zeros, zeros + 1), bijector, None, None, validate_args, name)

    def _moment(self, order: int) -> Tensor:
        first, second = 1 + order / self.concentration1, self.concentration0
        return second * tf1.exp(tf1.lgamma(first) + tf1.lgamma(second) - tf1.lgamma(first + second))

    def _mean(self) -> Tensor:
        return self._moment(1)

    def _variance(self) -> Tensor:
        return self._moment(2) - tf1.square(self._moment(1))


class SinhArcsinh(TransformedDistribution):
    def __init__(
        self,
        loc: TensorLike,
        scale: TensorLike,
        skewness: Optional[TensorLike] = None,
        tailweight: Optional[TensorLike] = None,
        distribution: Optional[Distribution] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "SinhArcsinh",
    ) -> None:
        self.loc = tf1.convert_to_tensor(loc)
        given = scale, 0.0 if skewness is None else skewness, 1.0 if tailweight is None else tailweight
        self.scale, self.skewness, self.tailweight = (tf1.convert_to_tensor(part, self.loc.dtype) for part in given)
        zero = tf1.zeros([], self.loc.dtype)
        # The scale is chosen so that, without skew, 2 still maps to twice `scale`.
        stretch = 2 * self.scale / elementwise.SinhArcsinh(zero, self.tailweight).forward(zero + 2)
        bijector = Chain([AffineScalar(self.loc, stretch), elementwise.SinhArcsinh(self.skewness, self.tailweight)])
        batch = self.loc + stretch + self.skewness
        shape = batch.shape.as_list() if batch.shape.is_fully_defined() else tf1.shape(batch)
        super().__init__(
            distribution or tf1.distributions.Normal(zero, zero + 1), bijector, shape, None, validate_args, name
        )


class QuantizedDistribution(_Broadcasting):
    """The ceiling of a sample of `distribution`, clipped to `low` and `high`."""

    def __init__(
        self,
        distribution: Distribution,
        low: Optional[TensorLike] = None,
        high: Optional[TensorLike] = None,
        validate_args: bool = False,
        name: str = "QuantizedDistribution",
    ) -> None:
        self.distribution = distribution
        self.low, self.high = (
            None if end is None else tf1.convert_to_tensor(end, distribution.dtype) for end in (low, high)
        )
        zeros = tf1.zeros(distribution.batch_shape_tensor(), distribution.dtype)
        super().__init__([zeros], validate_args, distribution.allow_nan_stats, name)

    def _batch_shape(self) -> TensorShape:
        return self.distribution.batch_shape

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        whole = tf1.ceil(self.distribution.sample(n, seed))
        whole = whole if self.low is None else tf1.maximum(whole, self.low)
        return whole if self.high is None else tf1.minimum(whole, self.high)

    def _at_ends(self, whole: Tensor, value: Tensor, below: float, above: float) -> Tensor:
        ones = tf1.ones_like(value)
        value = value if self.low is None else tf1.where_v2(whole < self.low, below * ones, value)
        return value if self.high is None else tf1.where_v2(whole >= self.high, above * ones, value)

    def _cdf(self, y: Tensor) -> Tensor:
        return self._at_ends(tf1.floor(y), self.distribution.cdf(tf1.floor(y)), 0, 1)

    def _log_cdf(self, y: Tensor) -> Tensor:
        return self._at_ends(tf1.floor(y), self.distribution.log_cdf(tf1.floor(y)), -np.inf, 0)

    def _survival_function(self, y: Tensor) -> Tensor:
        return self._at_ends(tf1.ceil(y), self.distribution.survival_function(tf1.ceil(y)), 1, 0)

    def _log_survival_function(self, y: Tensor) -> Tensor:
        return self._at_ends(tf1.ceil(y), self.distribution.log_survival_function(tf1.ceil(y)), 0, -np.inf)

    def _log_prob(self, y: Tensor) -> Tensor:
        """Take the difference in the nearer tail, where it is not lost to rounding."""
        above, below = self._log_survival_function(y), self._log_cdf(y)
        larger = tf1.where(above < below, self._log_survival_function(y - 1), below)
        smaller = tf1.where(above < below, above, self._log_cdf(y - 1))
        return larger + tf1.log1p(-tf1.exp(smaller - larger))

    def _prob(self, y: Tensor) -> Tensor:
        """Subtract without logarithms, so that a number outside the support gets 0."""
        above, below = self._survival_function(y), self._cdf(y)
        return tf1.where(above < below, self._survival_function(y - 1) - above, below - self._cdf(y - 1))


class Autoregressive(_Broadcasting):
    """Each element of an event has a distribution that `distribution_fn` makes from the elements before it."""

    def __init__(
        self,
        distribution_fn: Any,
        sample0: Optional[Tensor] = None,
        num_steps: Optional[int] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Autoregressive",
    ) -> None:
        self.distribution_fn, self.sample0 = distribution_fn, sample0
        self.distribution0 = first = distribution_fn() if sample0 is None else distribution_fn(sample0)
        self.num_steps = num_steps or first.event_shape.num_elements()
        super().__init__([tf1.zeros(first.batch_shape_tensor(), first.dtype)], validate_args, allow_nan_stats, name)

    def _batch_shape(self) -> TensorShape:
        return self.distribution0.batch_shape

    def _event_shape(self) -> TensorShape:
        return self.distribution0.event_shape

    def _event_shape_tensor(self) -> Tensor:
        return self.distribution0.event_shape_tensor()

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        # Every pass draws the same noise, and settles one more element.
        seed = distribution_util.gen_new_seed(np.random.randint(2**32 - 1), "autoregressive") if seed is None else seed
        samples = self.distribution0.sample(n, seed=seed)
        for _ in range(self.num_steps):
            samples = self.distribution_fn(samples).sample(seed=seed)
        return samples

    def _log_prob(self, value: Tensor) -> Tensor:
        return self.distribution_fn(value).log_prob(value)
