"""The base classes of the distributions."""

import inspect
from typing import Any, Optional

import numpy as np

from tf1compat.aliases import DType, Function, Shape, Tensor, TensorLike, TensorShape
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import lose_count, op_count_of_1_15

_core: Any = tf1.distributions

#: Any instance of `tf.distributions.Distribution`.
Distribution = Any


class MethodsOf1_0:
    """A mixin with the methods that distributions had up to 1.0."""

    sample: Function

    pdf = pmf = property(lambda self: self.prob)
    log_pdf = log_pmf = property(lambda self: self.log_prob)
    std = property(lambda self: self.stddev)

    def sample_n(self, n: TensorLike, seed: Optional[int] = None, name: str = "sample_n") -> Tensor:
        return self.sample([n], seed=seed, name=name)


def lose_count_if_validating(owner: object, validate_args: bool) -> None:
    """Mark the count of ops as lost under `validate_args`, for which TF1 built more checks than we do."""
    if validate_args:
        lose_count(f"tf.contrib's {type(owner).__name__} with validate_args")


class ContribDistribution(MethodsOf1_0, _core.Distribution):
    """The base of our distributions. It keeps the arguments that each was made with, for `parameters` and `copy`."""

    def __new__(cls, *args: Any, **kwargs: Any) -> "ContribDistribution":
        distribution, names = super().__new__(cls), list(inspect.signature(cls.__init__).parameters)[1:]
        distribution._arguments = dict(zip(names, args), **kwargs)
        return distribution

    @op_count_of_1_15
    def __init__(
        self, dtype: DType, reparameterization: object, validate_args: bool, allow_nan_stats: bool, name: str
    ) -> None:
        lose_count_if_validating(self, validate_args)
        super().__init__(dtype, reparameterization, validate_args, allow_nan_stats, self._arguments, name=name)


class ShapedDistribution(ContribDistribution):
    """A distribution whose samples are shaped like the tensor `like`."""

    #: Whether the last axis of `like` is one event.
    OF_VECTORS = False
    REPARAMETERIZATION = _core.NOT_REPARAMETERIZED

    def __init__(
        self, like: Tensor, validate_args: bool, allow_nan_stats: bool, name: str, dtype: Optional[DType] = None
    ) -> None:
        super().__init__(dtype or like.dtype.base_dtype, self.REPARAMETERIZATION, validate_args, allow_nan_stats, name)
        self._like = like

    def _batch_shape(self) -> TensorShape:
        return self._like.shape[:-1] if self.OF_VECTORS else self._like.shape

    def _batch_shape_tensor(self) -> Tensor:
        return tf1.shape(self._like)[:-1] if self.OF_VECTORS else tf1.shape(self._like)

    def _event_shape(self) -> TensorShape:
        return self._like.shape[-1:] if self.OF_VECTORS else tf1.TensorShape([])

    def _event_shape_tensor(self) -> Tensor:
        return tf1.shape(self._like)[-1:]


def open_uniform(shape: Shape, dtype: DType, seed: Optional[int]) -> Tensor:
    """Sample uniform noise that is never 0, so that its logarithm is finite."""
    return tf1.random_uniform(shape, np.finfo(dtype.as_numpy_dtype).tiny, 1.0, dtype, seed)


def positive(value: TensorLike, name: str, validate: bool, dtype: Optional[DType] = None) -> Tensor:
    value = tf1.convert_to_tensor(value, dtype, name)
    with tf1.control_dependencies([tf1.assert_positive(value, message=f"{name} must be positive")] if validate else []):
        return tf1.identity(value)


def checked(value: Tensor, is_valid: Tensor, message: str, validate: bool) -> Tensor:
    """Return `value`, which under `validate` fails with this message unless all of `is_valid` is true."""
    if not validate:
        return value
    with tf1.control_dependencies([tf1.Assert(tf1.reduce_all(is_valid), [message])]):
        return tf1.identity(value)
