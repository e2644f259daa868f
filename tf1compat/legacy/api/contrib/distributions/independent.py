"""Several independent draws, taken as one event."""

from typing import Any, Optional

from tf1compat.legacy.api.contrib.distributions.base import Wrapping
from tf1compat.legacy.namespace import tf1

__all__ = ["Independent"]


class Independent(Wrapping):
    """Takes the last batch axes of `distribution` as part of one event."""

    def __init__(
        self,
        distribution: Any,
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

    def _batch_shape(self) -> Any:
        return self.distribution.batch_shape[: self._batch_rank]

    def _batch_shape_tensor(self) -> Any:
        return self.distribution.batch_shape_tensor()[: self._batch_rank]

    def _event_shape(self) -> Any:
        return self.distribution.batch_shape[self._batch_rank :].concatenate(self.distribution.event_shape)

    def _event_shape_tensor(self) -> Any:
        moved = self.distribution.batch_shape_tensor()[self._batch_rank :]
        return tf1.concat([moved, self.distribution.event_shape_tensor()], axis=0)

    def summed(self, values: Any) -> Any:
        return tf1.reduce_sum(values, list(range(-self.reinterpreted_batch_ndims, 0)))

    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        return self.distribution.sample(n, seed)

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

    def _stddev(self) -> Any:
        return self.distribution.stddev()


@tf1.distributions.RegisterKL(Independent, Independent)
def _divergence(a: Any, b: Any, name: Optional[str] = None) -> Any:
    if a.reinterpreted_batch_ndims != b.reinterpreted_batch_ndims:
        raise ValueError("the two distributions have events of different shapes")
    return a.summed(tf1.distributions.kl_divergence(a.distribution, b.distribution, name=name))
