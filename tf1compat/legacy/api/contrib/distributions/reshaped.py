"""`BatchReshape`."""

from functools import partialmethod
from typing import Optional

from tf1compat._tf.contrib import static_value_as_shape
from tf1compat.aliases import Name, Shape, Tensor, TensorLike, TensorShape
from tf1compat.legacy.api.contrib.distributions.base import ContribDistribution, Distribution
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count


class BatchReshape(ContribDistribution):
    """The same distributions, arranged in a batch of another shape."""

    @other_op_count
    def __init__(
        self,
        distribution: Distribution,
        batch_shape: Shape,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: Name = None,
    ) -> None:
        name = name or f"BatchReshape{distribution.name}"
        super().__init__(distribution.dtype, distribution.reparameterization_type, validate_args, allow_nan_stats, name)
        self.distribution = distribution
        # Reshaping a stand-in for the batch checks the sizes, and works out one that is given as -1.
        sizes = tf1.convert_to_tensor(batch_shape, tf1.int32)
        self._batch = tf1.reshape(tf1.fill(distribution.batch_shape_tensor(), False), sizes)
        self._batch.set_shape(static_value_as_shape(sizes))

    def _batch_shape(self) -> TensorShape:
        return self._batch.shape

    def _batch_shape_tensor(self) -> Tensor:
        return tf1.shape(self._batch)

    def _event_shape(self) -> TensorShape:
        return self.distribution.event_shape

    def _event_shape_tensor(self) -> Tensor:
        return self.distribution.event_shape_tensor()

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        shape = tf1.concat([[n], self.batch_shape_tensor(), self.event_shape_tensor()], 0)
        return tf1.reshape(self.distribution.sample(n, seed), shape)

    def _of_events(self, method: str, x: Tensor) -> Tensor:
        """Call a method that gives a number for each event in `x`."""
        inner, event = self.distribution.batch_shape_tensor(), self.event_shape_tensor()
        samples = tf1.shape(x)[: tf1.rank(x) - tf1.rank(self._batch) - tf1.size(event)]
        with tf1.control_dependencies([self._has_whole_batches(x, samples)]):
            values = getattr(self.distribution, method)(tf1.reshape(x, tf1.concat([samples, inner, event], 0)))
        result = tf1.reshape(values, tf1.concat([samples, self.batch_shape_tensor()], 0))
        if x.shape.ndims is not None and self.event_shape.ndims is not None:
            result.set_shape(x.shape[: x.shape.ndims - self.event_shape.ndims])
        return result

    def _has_whole_batches(self, x: Tensor, samples: Tensor) -> Tensor:
        expected = tf1.concat([samples, self.batch_shape_tensor(), self.event_shape_tensor()], 0)
        return tf1.assert_equal(tf1.shape(x), expected, message="BatchReshape does not broadcast its argument")

    def _statistic(self, method: str, events: int) -> Tensor:
        """Call a method whose result has the batch's axes, and then those of an event so many times."""
        shape = tf1.concat([self.batch_shape_tensor(), *[self.event_shape_tensor()] * events], 0)
        result, known = tf1.reshape(getattr(self.distribution, method)(), shape), self.batch_shape
        for _ in range(events):
            known = known.concatenate(self.event_shape)
        result.set_shape(known)
        return result

    _prob, _log_prob = partialmethod(_of_events, "prob"), partialmethod(_of_events, "log_prob")
    _cdf, _log_cdf = partialmethod(_of_events, "cdf"), partialmethod(_of_events, "log_cdf")
    _survival_function = partialmethod(_of_events, "survival_function")
    _log_survival_function = partialmethod(_of_events, "log_survival_function")
    _entropy, _covariance = partialmethod(_statistic, "entropy", 0), partialmethod(_statistic, "covariance", 2)
    _mean, _mode = partialmethod(_statistic, "mean", 1), partialmethod(_statistic, "mode", 1)
    _stddev, _variance = partialmethod(_statistic, "stddev", 1), partialmethod(_statistic, "variance", 1)
