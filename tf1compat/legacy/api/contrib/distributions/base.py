"""The bases of our distributions."""

from typing import Any, Optional

import numpy as np

from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import lose_count, op_count_of_1_15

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


def note_checks(owner: object, validate_args: bool) -> None:
    """We build fewer checks than TF1 did under `validate_args`."""
    if validate_args:
        lose_count(f"tf.contrib's {type(owner).__name__} with validate_args")


class Wrapping(EarlyMethods, _core.Distribution):
    """A distribution that is made from `inner`, and has its type."""

    @op_count_of_1_15
    def __init__(self, inner: Any, validate_args: bool, name: str) -> None:
        note_checks(self, validate_args)
        super().__init__(inner.dtype, inner.reparameterization_type, validate_args, inner.allow_nan_stats, name=name)
        self.distribution = inner


class Shaped(EarlyMethods, _core.Distribution):
    """A distribution whose samples are shaped like the tensor `like`. With `of_vectors`, its last axis is one event."""

    @op_count_of_1_15
    def __init__(
        self,
        like: Any,
        of_vectors: bool,
        reparameterized: bool,
        validate_args: bool,
        allow_nan_stats: bool,
        name: str,
        dtype: Any = None,
    ) -> None:
        note_checks(self, validate_args)
        kind = _core.FULLY_REPARAMETERIZED if reparameterized else _core.NOT_REPARAMETERIZED
        super().__init__(dtype or like.dtype.base_dtype, kind, validate_args, allow_nan_stats, name=name)
        self._like, self._of_vectors = like, of_vectors

    def _batch_shape(self) -> Any:
        return self._like.shape[:-1] if self._of_vectors else self._like.shape

    def _batch_shape_tensor(self) -> Any:
        return tf1.shape(self._like)[:-1] if self._of_vectors else tf1.shape(self._like)

    def _event_shape(self) -> Any:
        return self._like.shape[-1:] if self._of_vectors else tf1.TensorShape([])

    def _event_shape_tensor(self) -> Any:
        return tf1.shape(self._like)[-1:]


def open_uniform(shape: Any, dtype: Any, seed: Optional[int]) -> Any:
    """Noise that is never 0, so that its logarithm is finite."""
    return tf1.random_uniform(shape, np.finfo(dtype.as_numpy_dtype).tiny, 1.0, dtype, seed)


def positive(value: Any, name: str, validate: bool, dtype: Any = None) -> Any:
    value = tf1.convert_to_tensor(value, dtype, name)
    with tf1.control_dependencies([tf1.assert_positive(value, message=f"{name} must be positive")] if validate else []):
        return tf1.identity(value)
