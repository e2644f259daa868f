"""One-hot choices, and their differentiable relaxations (Gumbel-softmax, or Concrete)."""

from typing import Optional, Tuple

from tf1compat._tf.contrib import distribution_util
from tf1compat.aliases import DType, Tensor, TensorLike
from tf1compat.legacy.api.contrib.distributions.base import ShapedDistribution, open_uniform, positive
from tf1compat.legacy.api.contrib.distributions.bijectors import Exp
from tf1compat.legacy.api.contrib.distributions.derived import TransformedDistribution
from tf1compat.legacy.namespace import tf1


class _OverClasses(ShapedDistribution):
    """A distribution over vectors with one entry for each class."""

    OF_VECTORS = True

    def _set_classes(self, logits: Optional[TensorLike], probs: Optional[TensorLike], validate_args: bool) -> None:
        self.logits, self.probs = distribution_util.get_logits_and_probs(logits, probs, True, validate_args)
        self._class_axis, self.event_size = tf1.constant(-1), tf1.shape(self.logits)[-1]

    def _shape_of(self, n: TensorLike) -> Tensor:
        return tf1.concat([[n], tf1.shape(self.logits)], axis=0)

    def _rows(self, vectors: Tensor) -> Tensor:
        return tf1.reshape(vectors, [-1, self.event_size])

    def _paired_rows(self, x: Tensor) -> Tuple[Tensor, Tensor, Tensor]:
        """Return the logits and `x` as matrices of one shape, and the shape of a result with one number per row."""
        logits = self.logits
        if not (x.shape.is_fully_defined() and x.shape == logits.shape):
            logits = tf1.ones_like(x, logits.dtype) * logits
            x = tf1.ones_like(logits, x.dtype) * x
        return self._rows(logits), self._rows(x), tf1.shape(tf1.reduce_sum(logits, -1))


class OneHotCategorical(_OverClasses):
    def __init__(
        self,
        logits: Optional[TensorLike] = None,
        probs: Optional[TensorLike] = None,
        dtype: DType = tf1.int32,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "OneHotCategorical",
    ) -> None:
        self._set_classes(logits, probs, validate_args)
        super().__init__(self.logits, validate_args, allow_nan_stats, name, dtype)

    def _one_hot(self, indices: Tensor) -> Tensor:
        return tf1.one_hot(indices, self.event_size, dtype=self.dtype)

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        shape = self._shape_of(n)
        classes = tf1.multinomial(
            self.logits if self.logits.shape.ndims == 2 else self._rows(self.logits), n, seed=seed
        )
        return tf1.reshape(self._one_hot(tf1.transpose(classes)), shape)

    def _log_prob(self, x: Tensor) -> Tensor:
        logits, labels, shape = self._paired_rows(x)
        return tf1.reshape(-tf1.nn.softmax_cross_entropy_with_logits(labels=labels, logits=logits), shape)

    def _entropy(self) -> Tensor:
        return -tf1.reduce_sum(tf1.nn.log_softmax(self.logits) * self.probs, -1)

    def _mean(self) -> Tensor:
        return self.probs

    def _mode(self) -> Tensor:
        likeliest = self._one_hot(tf1.argmax(self.logits, self._class_axis))
        likeliest.set_shape(self.logits.shape)
        return likeliest

    def _variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def _covariance(self) -> Tensor:
        return tf1.matrix_set_diag(-tf1.matmul(self.probs[..., None], self.probs[..., None, :]), self._variance())


@tf1.distributions.RegisterKL(OneHotCategorical, OneHotCategorical)
def _divergence(a: OneHotCategorical, b: OneHotCategorical, name: Optional[str] = None) -> Tensor:
    with tf1.name_scope(name, "kl_categorical_categorical"):
        log_ratios = tf1.nn.log_softmax(a.logits) - tf1.nn.log_softmax(b.logits)
        return tf1.reduce_sum(tf1.nn.softmax(a.logits) * log_ratios, -1)


class ExpRelaxedOneHotCategorical(_OverClasses):
    """The distribution of the logarithm of a relaxed one-hot vector."""

    REPARAMETERIZATION = tf1.distributions.FULLY_REPARAMETERIZED

    def __init__(
        self,
        temperature: TensorLike,
        logits: Optional[TensorLike] = None,
        probs: Optional[TensorLike] = None,
        dtype: Optional[DType] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "ExpRelaxedOneHotCategorical",
    ) -> None:
        self._set_classes(logits, probs, validate_args)
        temperature = tf1.cast(temperature, self.logits.dtype)
        self.temperature = positive(temperature, "temperature", validate_args)
        self._row_temperatures = tf1.reshape(temperature, [-1, 1])
        super().__init__(self.logits, validate_args, allow_nan_stats, name, dtype)

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        shape = self._shape_of(n)
        logits = self._rows(self.logits * tf1.ones(shape, self.dtype))
        gumbel = -tf1.log(-tf1.log(open_uniform(tf1.shape(logits), self.dtype, seed)))
        return tf1.reshape(tf1.nn.log_softmax((gumbel + logits) / self._row_temperatures), shape)

    def _log_prob(self, x: Tensor) -> Tensor:
        logits, x, shape = self._paired_rows(x)
        classes = tf1.cast(self.event_size, self.dtype)
        fit = tf1.reduce_sum(tf1.nn.log_softmax(logits - x * self._row_temperatures), -1)
        return tf1.reshape(tf1.lgamma(classes) + (classes - 1) * tf1.log(self.temperature) + fit, shape)


class RelaxedOneHotCategorical(TransformedDistribution):
    def __init__(
        self,
        temperature: TensorLike,
        logits: Optional[TensorLike] = None,
        probs: Optional[TensorLike] = None,
        dtype: Optional[DType] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "RelaxedOneHotCategorical",
    ) -> None:
        inner = ExpRelaxedOneHotCategorical(temperature, logits, probs, dtype, validate_args, allow_nan_stats)
        super().__init__(inner, Exp(), name=name)
        self.temperature, self.logits, self.probs = inner.temperature, inner.logits, inner.probs
