"""One-hot choices, and their differentiable relaxations (Gumbel-softmax, or Concrete)."""

from typing import Any, Optional

from tf1compat._tf.contrib import get_logits_and_probs
from tf1compat.legacy.contrib.distributions.base import Shaped, positive
from tf1compat.legacy.contrib.shapes import size
from tf1compat.legacy.namespace import tf1

__all__ = ["ExpRelaxedOneHotCategorical", "OneHotCategorical", "RelaxedOneHotCategorical"]


class OneHotCategorical(Shaped):
    def __init__(
        self,
        logits: Any = None,
        probs: Any = None,
        dtype: Any = tf1.int32,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "OneHotCategorical",
    ) -> None:
        self.logits, self.probs = get_logits_and_probs(logits, probs, True, validate_args)
        self.event_size = tf1.convert_to_tensor(size(self.logits, -1))
        super().__init__(self.logits, 1, False, validate_args, allow_nan_stats, name, dtype)

    def _one_hot(self, indices: Any) -> Any:
        return tf1.one_hot(indices, self.event_size, dtype=self.dtype)

    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        draws = tf1.multinomial(tf1.reshape(self.logits, [-1, self.event_size]), n, seed=seed)
        return tf1.reshape(self._one_hot(tf1.transpose(draws)), self._shape_of(n))

    def _log_prob(self, x: Any) -> Any:
        log_probs = tf1.nn.log_softmax(self.logits)
        return tf1.reduce_sum(tf1.math.multiply_no_nan(log_probs, tf1.cast(x, log_probs.dtype)), -1)

    def _entropy(self) -> Any:
        return -self._log_prob(self.probs)

    def _mean(self) -> Any:
        return self.probs

    def _mode(self) -> Any:
        return self._one_hot(tf1.argmax(self.logits, -1))

    def _variance(self) -> Any:
        return self.probs * (1 - self.probs)

    def _covariance(self) -> Any:
        return tf1.matrix_diag(self.probs) - self.probs[..., None] * self.probs[..., None, :]


@tf1.distributions.RegisterKL(OneHotCategorical, OneHotCategorical)
def _divergence(a: Any, b: Any, name: Optional[str] = None) -> Any:
    with tf1.name_scope(name, "kl_categorical_categorical"):
        return tf1.reduce_sum(
            tf1.nn.softmax(a.logits) * (tf1.nn.log_softmax(a.logits) - tf1.nn.log_softmax(b.logits)), -1
        )


class ExpRelaxedOneHotCategorical(Shaped):
    """The logarithm of a relaxed one-hot vector."""

    def __init__(
        self,
        temperature: Any,
        logits: Any = None,
        probs: Any = None,
        dtype: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: Optional[str] = None,
    ) -> None:
        self.logits, self.probs = get_logits_and_probs(logits, probs, True, validate_args)
        self.event_size = tf1.convert_to_tensor(size(self.logits, -1))
        self.temperature = positive(tf1.cast(temperature, self.logits.dtype), "temperature", validate_args)
        super().__init__(self.logits, 1, True, validate_args, allow_nan_stats, name or type(self).__name__, dtype)

    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        gumbel = -tf1.log(-tf1.log(self._open_uniform(n, seed)))
        return tf1.nn.log_softmax((self.logits + gumbel) / self.temperature[..., None])

    def _log_prob(self, x: Any) -> Any:
        classes = tf1.cast(self.event_size, self.dtype)
        fit = tf1.reduce_sum(tf1.nn.log_softmax(self.logits - x * self.temperature[..., None]), -1)
        return fit + tf1.lgamma(classes) + (classes - 1) * tf1.log(self.temperature)


class RelaxedOneHotCategorical(ExpRelaxedOneHotCategorical):
    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        return tf1.exp(super()._sample_n(n, seed))

    def _log_prob(self, x: Any) -> Any:
        logarithms = tf1.log(x)
        return super()._log_prob(logarithms) - tf1.reduce_sum(logarithms, -1)
