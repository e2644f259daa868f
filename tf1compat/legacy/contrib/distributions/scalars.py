"""Distributions over single numbers."""

import math
from typing import Any, Optional

from tf1compat._tf.contrib import get_logits_and_probs
from tf1compat.legacy.contrib.distributions.base import Shaped, positive
from tf1compat.legacy.namespace import tf1

__all__ = ["Deterministic", "Logistic", "Poisson", "RelaxedBernoulli"]


class Logistic(Shaped):
    def __init__(
        self, loc: Any, scale: Any, validate_args: bool = False, allow_nan_stats: bool = True, name: str = "Logistic"
    ) -> None:
        self.loc, self.scale = tf1.convert_to_tensor(loc), positive(scale, "scale", validate_args)
        super().__init__(self.loc + tf1.zeros_like(self.scale), 0, True, validate_args, allow_nan_stats, name)

    def _standardized(self, x: Any) -> Any:
        return (x - self.loc) / self.scale

    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        return self._quantile(self._open_uniform(n, seed))

    def _quantile(self, p: Any) -> Any:
        return self.loc + self.scale * (tf1.log(p) - tf1.log1p(-p))

    def _log_prob(self, x: Any) -> Any:
        return self._log_cdf(x) + self._log_survival_function(x) - tf1.log(self.scale)

    def _cdf(self, x: Any) -> Any:
        return tf1.sigmoid(self._standardized(x))

    def _log_cdf(self, x: Any) -> Any:
        return tf1.log_sigmoid(self._standardized(x))

    def _log_survival_function(self, x: Any) -> Any:
        return tf1.log_sigmoid(-self._standardized(x))

    def _mean(self) -> Any:
        return tf1.identity(self._like)

    _mode = _mean

    def _stddev(self) -> Any:
        return self.scale * tf1.ones_like(self._like) * (math.pi / math.sqrt(3))

    def _entropy(self) -> Any:
        return 2 + tf1.log(self.scale * tf1.ones_like(self._like))


class RelaxedBernoulli(Shaped):
    """The sigmoid of a logistic variable."""

    def __init__(
        self,
        temperature: Any,
        logits: Any = None,
        probs: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "RelaxedBernoulli",
    ) -> None:
        self.logits, self.probs = get_logits_and_probs(logits, probs, False, validate_args)
        self.temperature = positive(temperature, "temperature", validate_args, self.logits.dtype)
        self.distribution = Logistic(self.logits / self.temperature, 1 / self.temperature)
        super().__init__(self.distribution.mean(), 0, True, validate_args, allow_nan_stats, name)

    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        return tf1.sigmoid(self.distribution.sample([n], seed))

    def _log_prob(self, x: Any) -> Any:
        yes, no = tf1.log(x), tf1.log1p(-x)
        return self.distribution.log_prob(yes - no) - yes - no

    def _cdf(self, x: Any) -> Any:
        return self.distribution.cdf(tf1.log(x) - tf1.log1p(-x))


class Poisson(Shaped):
    def __init__(
        self,
        rate: Any = None,
        log_rate: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Poisson",
    ) -> None:
        if (rate is None) == (log_rate is None):
            raise ValueError("give either rate or log_rate")
        self.rate = tf1.exp(log_rate) if rate is None else positive(rate, "rate", validate_args)
        self.log_rate = tf1.log(self.rate) if log_rate is None else tf1.convert_to_tensor(log_rate)
        super().__init__(self.rate, 0, False, validate_args, allow_nan_stats, name)

    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        return tf1.random_poisson(self.rate, [n], self.dtype, seed)

    def _log_prob(self, x: Any) -> Any:
        return x * self.log_rate - self.rate - tf1.lgamma(1 + x)

    def _cdf(self, x: Any) -> Any:
        return tf1.igammac(1 + x, self.rate)

    def _mean(self) -> Any:
        return tf1.identity(self.rate)

    _variance = _mean

    def _mode(self) -> Any:
        return tf1.floor(self.rate)


class Deterministic(Shaped):
    def __init__(
        self,
        loc: Any,
        atol: Any = None,
        rtol: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Deterministic",
    ) -> None:
        self.loc = tf1.convert_to_tensor(loc)
        self.atol, self.rtol = (tf1.convert_to_tensor(0 if it is None else it, self.loc.dtype) for it in (atol, rtol))
        self._slack = self.atol + self.rtol * tf1.abs(self.loc)
        super().__init__(self.loc, 0, False, validate_args, allow_nan_stats, name)

    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        return tf1.broadcast_to(self.loc, self._shape_of(n))

    def _prob(self, x: Any) -> Any:
        return tf1.cast(tf1.abs(x - self.loc) <= self._slack, self.dtype)

    def _cdf(self, x: Any) -> Any:
        return tf1.cast(x >= self.loc - self._slack, self.dtype)

    def _mean(self) -> Any:
        return tf1.identity(self.loc)

    _mode = _mean

    def _variance(self) -> Any:
        return tf1.zeros_like(self.loc)
