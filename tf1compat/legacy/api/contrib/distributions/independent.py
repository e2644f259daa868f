"""The distribution of several independent samples, taken as one event."""

from typing import Optional

from tf1compat.aliases import Tensor, TensorLike, TensorShape
from tf1compat.legacy.api.contrib.distributions.base import DerivedDistribution, Distribution
from tf1compat.legacy.namespace import tf1


class Independent(DerivedDistribution):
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
