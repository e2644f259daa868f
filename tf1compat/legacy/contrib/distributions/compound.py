"""Distributions that are made of other distributions."""

from typing import Any, Callable, List, Optional

from tf1compat.errors import KnownDifferenceWarning, UnsupportedError
from tf1compat.legacy.contrib.distributions.base import Shaped
from tf1compat.legacy.contrib.distributions.bijectors import Chain
from tf1compat.legacy.namespace import tf1
from tf1compat.locations import warn

__all__ = ["Independent", "Mixture", "MixtureSameFamily", "TransformedDistribution"]


def _like_a_sample(distribution: Any) -> Any:
    zeros = tf1.zeros(tf1.concat([distribution.batch_shape_tensor(), distribution.event_shape_tensor()], axis=0))
    zeros.set_shape(distribution.batch_shape.concatenate(distribution.event_shape))
    return tf1.cast(zeros, distribution.dtype)


class Independent(Shaped):
    """Takes the last batch axes of `distribution` as part of one event."""

    def __init__(
        self,
        distribution: Any,
        reinterpreted_batch_ndims: Optional[int] = None,
        validate_args: bool = False,
        name: Optional[str] = None,
    ) -> None:
        moved = reinterpreted_batch_ndims
        if moved is None:
            moved = max(distribution.batch_shape.ndims - 1, 0)
        self.distribution, self.reinterpreted_batch_ndims = distribution, moved
        super().__init__(
            _like_a_sample(distribution),
            moved + distribution.event_shape.ndims,
            distribution.reparameterization_type == tf1.distributions.FULLY_REPARAMETERIZED,
            validate_args,
            distribution.allow_nan_stats,
            name or f"Independent{distribution.name}",
        )

    def summed(self, values: Any) -> Any:
        return tf1.reduce_sum(values, list(range(-self.reinterpreted_batch_ndims, 0)))

    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        return self.distribution.sample([n], seed)

    def _log_prob(self, x: Any) -> Any:
        return self.summed(self.distribution.log_prob(x))

    def _entropy(self) -> Any:
        return self.summed(self.distribution.entropy())

    def _mean(self) -> Any:
        return self.distribution.mean()

    def _mode(self) -> Any:
        return self.distribution.mode()

    def _variance(self) -> Any:
        return self.distribution.variance()


@tf1.distributions.RegisterKL(Independent, Independent)
def _divergence(a: Any, b: Any, name: Optional[str] = None) -> Any:
    if a.reinterpreted_batch_ndims != b.reinterpreted_batch_ndims:
        raise ValueError("the two distributions have events of different shapes")
    return a.summed(tf1.distributions.kl_divergence(a.distribution, b.distribution, name=name))


class TransformedDistribution(Shaped):
    """`bijector.forward` of a sample. `batch_shape` and `event_shape` first repeat a distribution over one number."""

    def __init__(
        self,
        distribution: Any,
        bijector: Any = None,
        batch_shape: Any = None,
        event_shape: Any = None,
        validate_args: bool = False,
        name: Optional[str] = None,
    ) -> None:
        self.distribution, self.bijector = distribution, bijector or Chain()
        batch, event = (
            tf1.constant([], tf1.int32) if it is None else tf1.to_int32(it) for it in (batch_shape, event_shape)
        )
        self._copies, self._added_rank = tf1.concat([batch, event], axis=0), event.shape.as_list()[0]
        like = _like_a_sample(distribution)
        if self._copies.shape.as_list() != [0]:
            if like.shape.ndims != 0:
                raise UnsupportedError(
                    "TransformedDistribution can repeat only a distribution over one number; "
                    "broadcast its parameters and use tf.contrib.distributions.Independent"
                )
            like = tf1.zeros(self._copies, like.dtype)
        super().__init__(
            self.bijector.forward(like),
            distribution.event_shape.ndims + self._added_rank,
            distribution.reparameterization_type == tf1.distributions.FULLY_REPARAMETERIZED,
            validate_args,
            distribution.allow_nan_stats,
            name or self.bijector.name + distribution.name,
        )

    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        return self.bijector.forward(self.distribution.sample(tf1.concat([[n], self._copies], axis=0), seed))

    def _log_prob(self, y: Any) -> Any:
        plain = tf1.reduce_sum(self.distribution.log_prob(self.bijector.inverse(y)), list(range(-self._added_rank, 0)))
        return plain + self.bijector.inverse_log_det_jacobian(y, self._event_rank)

    def _cdf(self, y: Any) -> Any:
        if self._added_rank:
            raise NotImplementedError("a TransformedDistribution with an event_shape has no cdf")
        return self.distribution.cdf(self.bijector.inverse(y))


class _Mixture(Shaped):
    """A subclass gives values of its components stacked on the axis just before the event's."""

    _stacked: Callable[..., Any]
    _samples: Callable[..., Any]
    _log_values: Callable[..., Any]
    _choice: Any

    @property
    def _axis(self) -> int:
        return -1 - self._event_rank

    def _weighted(self, weights: Any, values: Any) -> Any:
        return tf1.reduce_sum(weights[(..., *[None] * self._event_rank)] * values, self._axis)

    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        if seed is not None:
            warn(KnownDifferenceWarning("a mixture draws other samples from a seed than TensorFlow 1 did"))
        chosen = tf1.one_hot(self._choice.sample([n], seed), self._choice.event_size, dtype=self.dtype)
        return self._weighted(chosen, self._samples(n, None if seed is None else seed + 1))

    def _log_mixed(self, method: str, x: Any) -> Any:
        return tf1.reduce_logsumexp(self._log_values(method, x) + tf1.nn.log_softmax(self._choice.logits), -1)

    def _log_prob(self, x: Any) -> Any:
        return self._log_mixed("log_prob", x)

    def _log_cdf(self, x: Any) -> Any:
        return self._log_mixed("log_cdf", x)

    def _mean(self) -> Any:
        return self._weighted(self._choice.probs, self._stacked("mean"))

    def _variance(self) -> Any:
        offsets = self._stacked("mean") - tf1.expand_dims(self._mean(), self._axis)
        return self._weighted(self._choice.probs, self._stacked("variance") + tf1.square(offsets))


class Mixture(_Mixture):
    def __init__(
        self,
        cat: Any,
        components: List[Any],
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        use_static_graph: bool = False,
        name: str = "Mixture",
    ) -> None:
        if not cat.logits.shape[-1:].is_compatible_with([len(components)]):
            raise ValueError(f"cat chooses among {cat.logits.shape[-1]} classes, not {len(components)} components")
        self.cat = self._choice = cat
        self.components, self.num_components = list(components), len(components)
        first = components[0]
        super().__init__(_like_a_sample(first), first.event_shape.ndims, False, validate_args, allow_nan_stats, name)

    def _stacked(self, method: str) -> Any:
        return tf1.stack([getattr(it, method)() for it in self.components], self._axis)

    def _samples(self, n: Any, seed: Optional[int]) -> Any:
        samples = [it.sample([n], None if seed is None else seed + i) for i, it in enumerate(self.components)]
        return tf1.stack(samples, self._axis)

    def _log_values(self, method: str, x: Any) -> Any:
        return tf1.stack([getattr(it, method)(x) for it in self.components], -1)

    def entropy_lower_bound(self, name: str = "entropy_lower_bound") -> Any:
        return tf1.reduce_sum(self.cat.probs * tf1.stack([it.entropy() for it in self.components], -1), -1, name=name)


class MixtureSameFamily(_Mixture):
    """The components lie along the last batch axis of one distribution."""

    def __init__(
        self,
        mixture_distribution: Any,
        components_distribution: Any,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MixtureSameFamily",
    ) -> None:
        self.mixture_distribution = self._choice = mixture_distribution
        self.components_distribution = components_distribution
        rank = components_distribution.event_shape.ndims
        like = tf1.reduce_sum(_like_a_sample(components_distribution), -1 - rank)
        super().__init__(like, rank, False, validate_args, allow_nan_stats, name)

    def _stacked(self, method: str) -> Any:
        return getattr(self.components_distribution, method)()

    def _samples(self, n: Any, seed: Optional[int]) -> Any:
        return self.components_distribution.sample([n], seed)

    def _log_values(self, method: str, x: Any) -> Any:
        return getattr(self.components_distribution, method)(tf1.expand_dims(x, self._axis))
