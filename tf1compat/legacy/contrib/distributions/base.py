"""The base of our distributions."""

from typing import Any, Optional

import numpy as np

from tf1compat.legacy.namespace import tf1

_core: Any = tf1.distributions


class EarlyMethods:
    """What distributions had up to 1.0."""

    prob: Any
    log_prob: Any
    sample: Any
    stddev: Any

    pdf = pmf = property(lambda self: self.prob)
    log_pdf = log_pmf = property(lambda self: self.log_prob)
    std = property(lambda self: self.stddev)

    def sample_n(self, n: Any, seed: Optional[int] = None, name: str = "sample_n") -> Any:
        return self.sample([n], seed=seed, name=name)


class Shaped(EarlyMethods, _core.Distribution):
    """A distribution whose samples are shaped like the tensor `like`. Its last `event_rank` axes are one event."""

    def __init__(
        self,
        like: Any,
        event_rank: int,
        reparameterized: bool,
        validate_args: bool,
        allow_nan_stats: bool,
        name: str,
        dtype: Any = None,
    ) -> None:
        kind = _core.FULLY_REPARAMETERIZED if reparameterized else _core.NOT_REPARAMETERIZED
        super().__init__(dtype or like.dtype.base_dtype, kind, validate_args, allow_nan_stats, name=name)
        self._like, self._event_rank = like, event_rank

    def _batch_part(self, shape: Any) -> Any:
        return shape[: -self._event_rank] if self._event_rank else shape

    def _event_part(self, shape: Any) -> Any:
        return shape[-self._event_rank :] if self._event_rank else shape[:0]

    def _batch_shape(self) -> Any:
        return self._batch_part(self._like.shape)

    def _batch_shape_tensor(self) -> Any:
        return self._batch_part(tf1.shape(self._like))

    def _event_shape(self) -> Any:
        return self._event_part(self._like.shape)

    def _event_shape_tensor(self) -> Any:
        return self._event_part(tf1.shape(self._like))

    def _shape_of(self, n: Any) -> Any:
        return tf1.concat([[n], tf1.shape(self._like)], axis=0)

    def _open_uniform(self, n: Any, seed: Optional[int]) -> Any:
        """Noise that is never 0, so that its logarithm is finite."""
        tiny = np.finfo(self.dtype.as_numpy_dtype).tiny
        return tf1.random_uniform(self._shape_of(n), tiny, 1.0, self.dtype, seed)


def positive(value: Any, name: str, validate: bool, dtype: Any = None) -> Any:
    value = tf1.convert_to_tensor(value, dtype, name)
    with tf1.control_dependencies([tf1.assert_positive(value, message=f"{name} must be positive")] if validate else []):
        return tf1.identity(value)
