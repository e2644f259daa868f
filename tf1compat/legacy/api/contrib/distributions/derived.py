"""Distributions that are made from another: by a bijector, or by taking several of its samples as one event."""

from typing import Optional, Tuple

from tf1compat._tf.contrib import static_value_as_shape
from tf1compat.aliases import Shape, Tensor, TensorLike, TensorShape
from tf1compat.errors import UnsupportedError
from tf1compat.legacy.api.contrib.distributions.base import ContribDistribution, Distribution
from tf1compat.legacy.api.contrib.distributions.bijectors import Bijector, Identity
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt
from tf1compat.legacy.shapes import depth


class _DerivedDistribution(ContribDistribution):
    def __init__(self, inner: Distribution, validate_args: bool, name: str) -> None:
        super().__init__(inner.dtype, inner.reparameterization_type, validate_args, inner.allow_nan_stats, name)
        self.distribution = inner


class TransformedDistribution(_DerivedDistribution):
    """The distribution of `bijector.forward(sample)`. The two shapes first repeat a distribution over one number."""

    def __init__(
        self,
        distribution: Distribution,
        bijector: Optional[Bijector] = None,
        batch_shape: Optional[Shape] = None,
        event_shape: Optional[Shape] = None,
        validate_args: bool = False,
        name: Optional[str] = None,
    ) -> None:
        self.bijector = bijector or Identity()
        super().__init__(distribution, validate_args, name or self.bijector.name + distribution.name)
        self._batch, self._event = (
            tf1.convert_to_tensor([] if shape is None else shape, tf1.int32) for shape in (batch_shape, event_shape)
        )
        self._adds_batch, self._adds_event = depth(self._batch) > 0, depth(self._event) > 0
        if (self._adds_batch or self._adds_event) and distribution.batch_shape.ndims != 0:
            raise UnsupportedError(
                "TransformedDistribution can repeat only a distribution over one number; "
                "broadcast its parameters and use tf.contrib.distributions.Independent"
            )
        self._added_axes = tf1.range(0 - tf1.size(self._event), 0)
        # TF1 made a constant of each fact about the two shapes, and three more to check each that was not empty.
        count_unbuilt(20 + 3 * sum((self._adds_batch, self._adds_event)))

    def _batch_shape(self) -> TensorShape:
        return static_value_as_shape(self._batch) if self._adds_batch else self.distribution.batch_shape

    def _batch_shape_tensor(self) -> Tensor:
        inner = self.distribution.batch_shape_tensor()
        return self._batch if self._adds_batch else inner

    def _event_shape(self) -> TensorShape:
        before = static_value_as_shape(self._event) if self._adds_event else self.distribution.event_shape
        return self.bijector.forward_event_shape(before)

    def _event_shape_tensor(self) -> Tensor:
        inner = self.distribution.event_shape_tensor()
        return self.bijector.forward_event_shape_tensor(self._event if self._adds_event else inner)

    def _call_sample_n(self, sample_shape: Shape, seed: Optional[int], name: str) -> Tensor:
        """Sample, applying the bijector last so that it caches the origin of the tensor that the caller gets."""
        with tf1.name_scope(name):
            sizes = tf1.convert_to_tensor(sample_shape, tf1.int32)
            sizes, count = self._expand_sample_shape_to_vector(sizes, "sample_shape")
            copies = tf1.concat([[count], self._batch, self._event], axis=0)
            count_unbuilt(1 if tf1.get_static_value(copies) is None else -1)  # TF1 joined known sizes in Python.
            samples = self.distribution.sample(copies, seed)
            samples = tf1.reshape(samples, tf1.concat([sizes, tf1.shape(samples)[1:]], axis=0))
            return self._set_sample_static_shape(self.bijector.forward(samples), sizes)

    def _pulled_back(self, y: Tensor) -> Tuple[Tensor, Tensor]:
        """Return the origin of `y`, and the logarithm of the change of volume on the way there."""
        return self.bijector.inverse(y), self.bijector.inverse_log_det_jacobian(y, self.event_shape.ndims)

    def _per_event(self, values: Tensor, y: Tensor) -> Tensor:
        if self._adds_event:
            values.set_shape(tf1.broadcast_static_shape(y.shape[: -self.event_shape.ndims], self.batch_shape))
        return values

    def _log_prob(self, y: Tensor) -> Tensor:
        x, log_volume = self._pulled_back(y)
        plain = self.distribution.log_prob(x)
        plain = tf1.reduce_sum(plain, self._added_axes) if self._adds_event else plain
        return self._per_event(plain + tf1.cast(log_volume, plain.dtype), y)

    def _prob(self, y: Tensor) -> Tensor:
        x, log_volume = self._pulled_back(y)
        plain = self.distribution.prob(x)
        plain = tf1.reduce_prod(plain, self._added_axes) if self._adds_event else plain
        return self._per_event(plain * tf1.exp(tf1.cast(log_volume, plain.dtype)), y)

    def _origin(self, y: Tensor) -> Tensor:
        if self._adds_event:
            raise NotImplementedError("a TransformedDistribution with an event_shape has no cdf")
        return self.bijector.inverse(y)

    def _cdf(self, y: Tensor) -> Tensor:
        return self.distribution.cdf(self._origin(y))

    def _log_cdf(self, y: Tensor) -> Tensor:
        return self.distribution.log_cdf(self._origin(y))

    def _survival_function(self, y: Tensor) -> Tensor:
        return self.distribution.survival_function(self._origin(y))

    def _log_survival_function(self, y: Tensor) -> Tensor:
        return self.distribution.log_survival_function(self._origin(y))

    def _entropy(self) -> Tensor:
        if not self.bijector.is_constant_jacobian:
            raise NotImplementedError("the entropy is known only if the bijector changes every volume alike")
        entropy = self.distribution.entropy()
        if self._adds_event:
            entropy *= tf1.cast(tf1.reduce_prod(self._event), entropy.dtype)
        if self._adds_batch:
            count_unbuilt(7)  # TF1 joined both shapes with the inner batch shape, which is empty.
            entropy = tf1.tile(tf1.reshape(entropy, [1] * depth(self._batch)), self._batch)
        anywhere = tf1.zeros(self._sample_shape_tensor(), self.dtype)
        entropy -= tf1.cast(self.bijector.inverse_log_det_jacobian(anywhere, self.event_shape.ndims), entropy.dtype)
        entropy.set_shape(self.batch_shape)
        return entropy

    def _sample_shape_tensor(self) -> Tensor:
        return tf1.concat([self.batch_shape_tensor(), self.event_shape_tensor()], axis=0)


class Independent(_DerivedDistribution):
    """A distribution that takes the last batch axes of `distribution` as part of one event."""

    def __init__(
        self,
        distribution: Distribution,
        reinterpreted_batch_ndims: Optional[int] = None,
        validate_args: bool = False,
        name: Optional[str] = None,
    ) -> None:
        super().__init__(distribution, validate_args, name or f"Independent{distribution.name}")
        rank = distribution.batch_shape.ndims
        moved = max(rank - 1, 0) if reinterpreted_batch_ndims is None else reinterpreted_batch_ndims
        self.reinterpreted_batch_ndims = int(tf1.get_static_value(tf1.convert_to_tensor(moved)))
        self._batch_rank = rank - self.reinterpreted_batch_ndims
        if self._batch_rank < 0:
            raise ValueError(f"reinterpreted_batch_ndims is {moved}, but the distribution has only {rank} batch axes")

    def _batch_shape(self) -> TensorShape:
        return self.distribution.batch_shape[: self._batch_rank]

    def _batch_shape_tensor(self) -> Tensor:
        return self.distribution.batch_shape_tensor()[: self._batch_rank]

    def _event_shape(self) -> TensorShape:
        return self.distribution.batch_shape[self._batch_rank :].concatenate(self.distribution.event_shape)

    def _event_shape_tensor(self) -> Tensor:
        moved = self.distribution.batch_shape_tensor()[self._batch_rank :]
        return tf1.concat([moved, self.distribution.event_shape_tensor()], axis=0)

    def summed(self, values: Tensor) -> Tensor:
        return tf1.reduce_sum(values, list(range(-self.reinterpreted_batch_ndims, 0)))

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        return self.distribution.sample(n, seed)

    def _log_prob(self, x: Tensor) -> Tensor:
        return self.summed(self.distribution.log_prob(x))

    def _entropy(self) -> Tensor:
        return self.summed(self.distribution.entropy())

    def _mean(self) -> Tensor:
        return self.distribution.mean()

    def _mode(self) -> Tensor:
        return self.distribution.mode()

    def _variance(self) -> Tensor:
        return self.distribution.variance()

    def _stddev(self) -> Tensor:
        return self.distribution.stddev()


@tf1.distributions.RegisterKL(Independent, Independent)
def _divergence(a: Independent, b: Independent, name: Optional[str] = None) -> Tensor:
    if a.reinterpreted_batch_ndims != b.reinterpreted_batch_ndims:
        raise ValueError("the two distributions have events of different shapes")
    return a.summed(tf1.distributions.kl_divergence(a.distribution, b.distribution, name=name))
