"""The rarer bijectors that map each number by itself."""

from typing import Optional, Tuple

from tf1compat.aliases import Tensor, TensorLike
from tf1compat.legacy.api.contrib.distributions.base import checked, positive
from tf1compat.legacy.api.contrib.distributions.bijectors import BaseBijector
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count


class _Elementwise(BaseBijector):
    """A subclass needs only one of the two determinants."""

    @other_op_count
    def __init__(self, validate_args: bool, name: str) -> None:
        super().__init__(validate_args, name)

    def _within(self, value: Tensor, is_valid: Tensor, message: str) -> Tensor:
        return checked(value, is_valid, message, self.validate_args)


class AbsoluteValue(_Elementwise):
    """It has two inverses, so that its `inverse` returns a pair."""

    def __init__(self, validate_args: bool = False, name: str = "absolute_value") -> None:
        super().__init__(validate_args, name)

    _is_injective = False

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.abs(x)

    def _inverse(self, y: Tensor) -> Tuple[Tensor, Tensor]:
        y = self._within(y, y >= 0, "Argument y was negative")
        return -y, y

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tuple[Tensor, Tensor]:
        zeros = self._within(tf1.zeros([], y.dtype), y >= 0, "Argument y was negative")
        return zeros, zeros


class Gumbel(_Elementwise):
    def __init__(
        self, loc: TensorLike = 0.0, scale: TensorLike = 1.0, validate_args: bool = False, name: str = "gumbel"
    ) -> None:
        super().__init__(validate_args, name)
        self.loc, self.scale = tf1.convert_to_tensor(loc), positive(scale, "scale", validate_args)

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.exp(-tf1.exp((self.loc - x) / self.scale))

    def _inverse(self, y: Tensor) -> Tensor:
        return self.loc - self.scale * tf1.log(-tf1.log(y))

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        z = (x - self.loc) / self.scale
        return -z - tf1.exp(-z) - tf1.log(self.scale)


class Kumaraswamy(_Elementwise):
    def __init__(
        self,
        concentration1: TensorLike = None,
        concentration0: TensorLike = None,
        validate_args: bool = False,
        name: str = "kumaraswamy",
    ) -> None:
        super().__init__(validate_args, name)
        self.concentration1 = positive(concentration1, "concentration1", validate_args)
        self.concentration0 = positive(concentration0, "concentration0", validate_args)

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.exp(tf1.log1p(-tf1.exp(tf1.log1p(-x) / self.concentration0)) / self.concentration1)

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.exp(tf1.log1p(-((1 - y**self.concentration1) ** self.concentration0)))

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        one, zero = self.concentration1, self.concentration0
        return tf1.log(one) + tf1.log(zero) + (one - 1) * tf1.log(y) + (zero - 1) * tf1.log1p(-(y**one))


class PowerTransform(_Elementwise):
    """`(1 + x * power) ** (1 / power)`, which is the exponential for a power of 0."""

    def __init__(self, power: float = 0.0, validate_args: bool = False, name: str = "power_transform") -> None:
        super().__init__(validate_args, name)
        self.power = tf1.get_static_value(tf1.convert_to_tensor(power))
        if self.power is None or self.power < 0:
            raise ValueError("`power` must be a non-negative TF constant.")

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.exp(tf1.log1p(x * self.power) / self.power if self.power else x)

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.expm1(tf1.log(y) * self.power) / self.power if self.power else tf1.log(y)

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        return (self.power - 1.0) * tf1.log(y)


class SinhArcsinh(_Elementwise):
    def __init__(
        self,
        skewness: Optional[TensorLike] = None,
        tailweight: Optional[TensorLike] = None,
        validate_args: bool = False,
        name: str = "SinhArcsinh",
    ) -> None:
        super().__init__(validate_args, name)
        self.skewness = tf1.convert_to_tensor(0.0 if skewness is None else skewness)
        self.tailweight = positive(
            1.0 if tailweight is None else tailweight, "tailweight", validate_args, self.skewness.dtype
        )

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.sinh((tf1.asinh(x) + self.skewness) * self.tailweight)

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.sinh(tf1.asinh(y) / self.tailweight - self.skewness)

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        slope = tf1.cosh(tf1.asinh(y) / self.tailweight - self.skewness) / tf1.cosh(tf1.asinh(y))
        return tf1.log(slope) - tf1.log(self.tailweight)


class Softsign(_Elementwise):
    def __init__(self, validate_args: bool = False, name: str = "softsign") -> None:
        super().__init__(validate_args, name)

    def _forward(self, x: Tensor) -> Tensor:
        return x / (1 + tf1.abs(x))

    def _inverse(self, y: Tensor) -> Tensor:
        return y / (1 - self._magnitude(y))

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        return -2 * tf1.log1p(-self._magnitude(y))

    def _magnitude(self, y: Tensor) -> Tensor:
        y = self._within(y, y > -1, "Inverse transformation input must be greater than -1.")
        return tf1.abs(self._within(y, y < 1, "Inverse transformation input must be less than 1."))


class Square(_Elementwise):
    def __init__(self, validate_args: bool = False, name: str = "square") -> None:
        super().__init__(validate_args, name)

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.square(self._within(x, x >= 0, "All elements must be non-negative."))

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.sqrt(self._within(y, y >= 0, "All elements must be non-negative."))

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return tf1.log(2 * x)
