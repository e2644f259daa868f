"""Invertible maps that know how they change volume. TensorFlow still has their base class."""

from functools import partialmethod
from typing import Optional, Sequence

from tf1compat._tf.contrib import Bijector, Identity, distribution_util
from tf1compat.aliases import Nested, Tensor, TensorLike, TensorShape
from tf1compat.legacy.api.contrib.distributions.base import lose_count_if_validating
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, op_count_of_1_15, other_op_count

__all__ = ["Bijector", "Chain", "Exp", "Identity", "Invert", "Sigmoid", "SoftmaxCentered", "Softplus"]


class BaseBijector(Bijector):
    """The base of our bijectors. A subclass maps numbers, or whole vectors if its EVENT_RANK is 1."""

    EVENT_RANK = 0
    #: Whether it changes every volume by the same factor.
    LINEAR = False

    @op_count_of_1_15
    def __init__(self, validate_args: bool = False, name: Optional[str] = None) -> None:
        lose_count_if_validating(self, validate_args)
        super().__init__(
            forward_min_event_ndims=self.EVENT_RANK,
            is_constant_jacobian=self.LINEAR,
            validate_args=validate_args,
            name=name,
        )


class Exp(BaseBijector):
    def __init__(self, validate_args: bool = False, name: str = "exp") -> None:
        super().__init__(validate_args, name)
        count_unbuilt(1)  # In TF1 it was a power transform, with a constant for the power.

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.exp(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.log(y)

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        return -1.0 * tf1.log(y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return x


class Sigmoid(BaseBijector):
    def __init__(self, validate_args: bool = False, name: str = "sigmoid") -> None:
        super().__init__(validate_args, name)

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.sigmoid(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.log(y) - tf1.log1p(-y)

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        return -tf1.log(y) - tf1.log1p(-y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return -tf1.nn.softplus(-x) - tf1.nn.softplus(x)


class Softplus(BaseBijector):
    def __init__(
        self, hinge_softness: Optional[TensorLike] = None, validate_args: bool = False, name: str = "softplus"
    ) -> None:
        super().__init__(validate_args, name)
        self.hinge_softness = None if hinge_softness is None else tf1.convert_to_tensor(hinge_softness)

    def _narrowed(self, values: Tensor) -> Tensor:
        return values if self.hinge_softness is None else values / tf1.cast(self.hinge_softness, values.dtype)

    def _widened(self, values: Tensor) -> Tensor:
        return values if self.hinge_softness is None else tf1.cast(self.hinge_softness, values.dtype) * values

    def _forward(self, x: Tensor) -> Tensor:
        return self._widened(tf1.nn.softplus(self._narrowed(x)))

    def _inverse(self, y: Tensor) -> Tensor:
        return self._widened(distribution_util.softplus_inverse(self._narrowed(y)))

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        return -tf1.log(-tf1.expm1(-self._narrowed(y)))

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return -tf1.nn.softplus(-self._narrowed(x))


class SoftmaxCentered(BaseBijector):
    """The softmax of a vector with a 0 appended."""

    EVENT_RANK = 1

    @other_op_count
    def __init__(self, validate_args: bool = False, name: str = "softmax_centered") -> None:
        super().__init__(validate_args, name)

    def _forward_event_shape(self, input_shape: TensorShape) -> TensorShape:
        return tf1.TensorShape([None if size is None else size + 1 for size in input_shape.as_list()])

    def _forward_event_shape_tensor(self, input_shape: Tensor) -> Tensor:
        return input_shape + 1

    def _inverse_event_shape(self, output_shape: TensorShape) -> TensorShape:
        return tf1.TensorShape([None if size is None else size - 1 for size in output_shape.as_list()])

    def _inverse_event_shape_tensor(self, output_shape: Tensor) -> Tensor:
        return output_shape - 1

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.nn.softmax(tf1.concat([x, tf1.zeros_like(x[..., :1])], axis=-1))

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.log(y[..., :-1]) - tf1.log(y[..., -1:])

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        return -tf1.reduce_sum(tf1.log(y), -1)


class Invert(Bijector):
    def __init__(self, bijector: Bijector, validate_args: bool = False, name: Optional[str] = None) -> None:
        super().__init__(
            forward_min_event_ndims=bijector.inverse_min_event_ndims,
            inverse_min_event_ndims=bijector.forward_min_event_ndims,
            is_constant_jacobian=bijector.is_constant_jacobian,
            validate_args=validate_args,
            name=name or f"invert_{bijector.name}",
        )
        self.bijector = bijector
        for suffix in ("", "_log_det_jacobian", "_event_shape", "_event_shape_tensor"):
            setattr(self, f"_forward{suffix}", getattr(bijector, f"_inverse{suffix}"))
            setattr(self, f"_inverse{suffix}", getattr(bijector, f"_forward{suffix}"))


class Chain(Bijector):
    """A bijector that applies `bijectors` from the last to the first."""

    @other_op_count
    def __init__(
        self, bijectors: Optional[Sequence[Bijector]] = None, validate_args: bool = False, name: Optional[str] = None
    ) -> None:
        self.bijectors = list(bijectors or ())
        # The least rank with which each step gets events as large as it needs, and how the rank changes in all.
        rank = change = 0
        for bijector in self.bijectors[::-1]:
            rank = max(rank, bijector.forward_min_event_ndims - change)
            change += bijector.inverse_min_event_ndims - bijector.forward_min_event_ndims
        super().__init__(
            forward_min_event_ndims=rank,
            inverse_min_event_ndims=rank + change,
            is_constant_jacobian=all(bijector.is_constant_jacobian for bijector in self.bijectors),
            validate_args=validate_args,
            name=name
            or "_of_".join(
                ["chain", *(bijector.name for bijector in self.bijectors)] if self.bijectors else ["identity"]
            ),
        )

    def _through_all(self, method: str, value: Nested) -> Nested:
        """Pass a tensor or a shape through this method of each bijector, in the order that its direction needs."""
        for bijector in self.bijectors[::-1] if method.startswith("forward") else self.bijectors:
            value = getattr(bijector, method)(value)
        return value

    _forward = partialmethod(_through_all, "forward")
    _forward_event_shape = partialmethod(_through_all, "forward_event_shape")
    _forward_event_shape_tensor = partialmethod(_through_all, "forward_event_shape_tensor")
    _inverse = partialmethod(_through_all, "inverse")
    _inverse_event_shape = partialmethod(_through_all, "inverse_event_shape")
    _inverse_event_shape_tensor = partialmethod(_through_all, "inverse_event_shape_tensor")

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        total, rank = tf1.zeros([], y.dtype), self.inverse_min_event_ndims
        for bijector in self.bijectors:
            total += bijector.inverse_log_det_jacobian(y, rank)
            rank += bijector.forward_min_event_ndims - bijector.inverse_min_event_ndims
            y = bijector.inverse(y)
        return total
