"""Invertible maps that know how they change volume. TensorFlow still has their base class."""

from typing import Any, Optional, Sequence

from tf1compat._tf.contrib import Bijector, softplus_inverse
from tf1compat.errors import UnsupportedError
from tf1compat.legacy.namespace import tf1

__all__ = ["Affine", "AffineScalar", "Bijector", "Chain", "Exp", "Invert", "Sigmoid", "SoftmaxCentered", "Softplus"]


class _Map(Bijector):
    """A subclass maps numbers, or whole vectors if its EVENT_RANK is 1."""

    EVENT_RANK = 0

    def __init__(self, validate_args: bool = False, name: Optional[str] = None) -> None:
        super().__init__(forward_min_event_ndims=self.EVENT_RANK, validate_args=validate_args, name=name)


class Exp(_Map):
    def _forward(self, x: Any) -> Any:
        return tf1.exp(x)

    def _inverse(self, y: Any) -> Any:
        return tf1.log(y)

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return -tf1.log(y)


class Sigmoid(_Map):
    def _forward(self, x: Any) -> Any:
        return tf1.sigmoid(x)

    def _inverse(self, y: Any) -> Any:
        return tf1.log(y) - tf1.log1p(-y)

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return -tf1.log(y) - tf1.log1p(-y)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf1.log_sigmoid(x) + tf1.log_sigmoid(-x)


class Softplus(_Map):
    def __init__(self, hinge_softness: Any = None, validate_args: bool = False, name: str = "softplus") -> None:
        super().__init__(validate_args, name)
        self._softness = 1 if hinge_softness is None else hinge_softness

    def _forward(self, x: Any) -> Any:
        return self._softness * tf1.nn.softplus(x / self._softness)

    def _inverse(self, y: Any) -> Any:
        return self._softness * softplus_inverse(y / self._softness)

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return -tf1.log(-tf1.expm1(-y / self._softness))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf1.log_sigmoid(x / self._softness)


class SoftmaxCentered(_Map):
    """The softmax of a vector with a 0 appended."""

    EVENT_RANK = 1

    def _forward(self, x: Any) -> Any:
        return tf1.nn.softmax(tf1.concat([x, tf1.zeros_like(x[..., :1])], axis=-1))

    def _inverse(self, y: Any) -> Any:
        return tf1.log(y[..., :-1]) - tf1.log(y[..., -1:])

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return -tf1.reduce_sum(tf1.log(y), -1)


class AffineScalar(_Map):
    def __init__(
        self, shift: Any = None, scale: Any = None, validate_args: bool = False, name: str = "affine_scalar"
    ) -> None:
        super().__init__(validate_args, name)
        self._shift, self._scale = 0 if shift is None else shift, 1 if scale is None else scale

    def _forward(self, x: Any) -> Any:
        return x * self._scale + self._shift

    def _inverse(self, y: Any) -> Any:
        return (y - self._shift) / self._scale

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return -tf1.log(tf1.abs(tf1.convert_to_tensor(self._scale, y.dtype)))


class Affine(_Map):
    """`scale @ x + shift`, where the scale is the sum of the parts that are given."""

    EVENT_RANK = 1

    def __init__(
        self,
        shift: Any = None,
        scale_identity_multiplier: Any = None,
        scale_diag: Any = None,
        scale_tril: Any = None,
        scale_perturb_factor: Any = None,
        scale_perturb_diag: Any = None,
        validate_args: bool = False,
        name: str = "affine",
    ) -> None:
        if scale_perturb_factor is not None or scale_perturb_diag is not None:
            raise UnsupportedError("Affine has no low-rank perturbation; use tensorflow_probability's bijectors")
        super().__init__(validate_args, name)
        self._shift = 0 if shift is None else shift
        self._parts = scale_identity_multiplier, scale_diag, scale_tril

    def _scale_for(self, vectors: Any) -> Any:
        multiplier, diagonal, triangle = (
            it if it is None else tf1.convert_to_tensor(it, vectors.dtype) for it in self._parts
        )
        total = tf1.zeros(tf1.shape(vectors)[-1:], vectors.dtype) + (0 if diagonal is None else diagonal)
        if multiplier is not None:
            total += multiplier[..., None]
        elif diagonal is None and triangle is None:
            total += 1
        if triangle is None:
            return tf1.linalg.LinearOperatorDiag(total)
        return tf1.linalg.LinearOperatorLowerTriangular(triangle + tf1.matrix_diag(total))

    def _forward(self, x: Any) -> Any:
        return self._scale_for(x).matvec(x) + self._shift

    def _inverse(self, y: Any) -> Any:
        return self._scale_for(y).solvevec(y - self._shift)

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return -self._scale_for(y).log_abs_determinant()


class Invert(Bijector):
    def __init__(self, bijector: Any, validate_args: bool = False, name: Optional[str] = None) -> None:
        super().__init__(
            forward_min_event_ndims=bijector.inverse_min_event_ndims, name=name or f"invert_{bijector.name}"
        )
        self.bijector = bijector
        self.forward, self.forward_log_det_jacobian = bijector.inverse, bijector.inverse_log_det_jacobian
        self.inverse, self.inverse_log_det_jacobian = bijector.forward, bijector.forward_log_det_jacobian


class Chain(Bijector):
    """The composition of `bijectors`: going forward, the last acts first. None may change the rank of an event."""

    def __init__(
        self, bijectors: Optional[Sequence[Any]] = None, validate_args: bool = False, name: Optional[str] = None
    ) -> None:
        self.bijectors = list(bijectors or ())
        if any(it.forward_min_event_ndims != it.inverse_min_event_ndims for it in self.bijectors):
            raise UnsupportedError("Chain cannot change the rank of an event; use tensorflow_probability's bijectors")
        rank = max((it.forward_min_event_ndims for it in self.bijectors), default=0)
        super().__init__(forward_min_event_ndims=rank, validate_args=validate_args, name=name)

    def _forward(self, x: Any) -> Any:
        for bijector in reversed(self.bijectors):
            x = bijector.forward(x)
        return x

    def _inverse(self, y: Any) -> Any:
        for bijector in self.bijectors:
            y = bijector.inverse(y)
        return y

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        total = tf1.zeros([], y.dtype)
        for bijector in self.bijectors:
            total += bijector.inverse_log_det_jacobian(y, self.forward_min_event_ndims)
            y = bijector.inverse(y)
        return total
