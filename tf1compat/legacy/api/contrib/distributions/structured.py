"""The bijectors that act on the shape or the structure of an event."""

from typing import Any, Optional

from tf1compat._tf.contrib import Bijector, distribution_util, static_value_as_shape
from tf1compat.aliases import Function, Name, Shape, Tensor, TensorShape
from tf1compat.legacy.api.contrib.distributions.affine import AffineScalar
from tf1compat.legacy.api.contrib.distributions.base import checked
from tf1compat.legacy.api.contrib.distributions.bijectors import BaseBijector, Chain, Softplus
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count
from tf1compat.legacy.shapes import depth
from tf1compat.signatures import OldSignature

_FUNCTIONS = """forward_fn inverse_fn inverse_log_det_jacobian_fn forward_log_det_jacobian_fn forward_event_shape_fn
    forward_event_shape_tensor_fn inverse_event_shape_fn inverse_event_shape_tensor_fn"""
_SETTINGS = "is_constant_jacobian validate_args forward_min_event_ndims inverse_min_event_ndims name"


class Inline(Bijector):
    """A bijector that is given its methods as functions."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        given = OldSignature(f"{_FUNCTIONS} {_SETTINGS}").keywords(args, kwargs)
        functions = {name[: -len("_fn")]: given.pop(name, None) for name in _FUNCTIONS.split()}
        super().__init__(**{"name": "inline", **given})
        for name, function in functions.items():
            if function:
                setattr(self, f"_{name}", function)


class _Rearranging(Bijector):
    """The base of those that only move elements, and so keep every volume."""

    @other_op_count
    def __init__(self, rank_in: int, rank_out: int, validate_args: bool, name: str) -> None:
        ranks = {"forward_min_event_ndims": rank_in, "inverse_min_event_ndims": rank_out}
        super().__init__(is_constant_jacobian=True, validate_args=validate_args, name=name, **ranks)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return tf1.zeros([], x.dtype)

    _inverse_log_det_jacobian = _forward_log_det_jacobian


class Reshape(_Rearranging):
    def __init__(
        self, event_shape_out: Shape, event_shape_in: Shape = (-1,), validate_args: bool = False, name: Name = None
    ) -> None:
        self._in, self._out = (
            tf1.convert_to_tensor(shape, dtype_hint=tf1.int32) for shape in (event_shape_in, event_shape_out)
        )
        ranks = [shape.shape.num_elements() for shape in (self._in, self._out)]
        super().__init__(
            0 if None in ranks else ranks[0], 0 if None in ranks else ranks[1], validate_args, name or "reshape"
        )

    def _forward(self, x: Tensor) -> Tensor:
        return tf1.reshape(x, _with_ending(tf1.shape(x), self._in, self._out))

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.reshape(y, _with_ending(tf1.shape(y), self._out, self._in))

    def _forward_event_shape(self, input_shape: TensorShape) -> TensorShape:
        return _with_static_ending(input_shape, self._in, self._out)

    def _inverse_event_shape(self, output_shape: TensorShape) -> TensorShape:
        return _with_static_ending(output_shape, self._out, self._in)

    def _forward_event_shape_tensor(self, input_shape: Tensor) -> Tensor:
        return _with_ending(input_shape, self._in, self._out)

    def _inverse_event_shape_tensor(self, output_shape: Tensor) -> Tensor:
        return _with_ending(output_shape, self._out, self._in)


def _with_ending(shape: Tensor, old: Tensor, new: Tensor) -> Tensor:
    return tf1.concat([shape[: tf1.size(shape) - tf1.size(old)], new], axis=0)


def _with_static_ending(shape: TensorShape, old: Tensor, new: Tensor) -> TensorShape:
    if shape.ndims is None or old.shape.num_elements() is None:
        return tf1.TensorShape(None)
    return shape[: shape.ndims - depth(old)].concatenate(static_value_as_shape(new))


class FillTriangular(_Rearranging):
    def __init__(self, upper: bool = False, validate_args: bool = False, name: str = "fill_triangular") -> None:
        super().__init__(1, 2, validate_args, name)
        self._upper = upper

    def _forward(self, x: Tensor) -> Tensor:
        return distribution_util.fill_triangular(x, self._upper)

    def _inverse(self, y: Tensor) -> Tensor:
        return distribution_util.fill_triangular_inverse(y, self._upper)

    def _forward_event_shape(self, input_shape: TensorShape) -> TensorShape:
        size = input_shape.as_list()[-1]
        return input_shape[:-1].concatenate([size and int((2 * size) ** 0.5)] * 2)

    def _inverse_event_shape(self, output_shape: TensorShape) -> TensorShape:
        side = output_shape.as_list()[-1]
        return output_shape[:-2].concatenate([side and side * (side + 1) // 2])

    def _forward_event_shape_tensor(self, input_shape: Tensor) -> Tensor:
        side = tf1.cast(tf1.sqrt(2 * tf1.cast(input_shape[-1], tf1.float64)), input_shape.dtype)
        return tf1.concat([input_shape[:-1], [side, side]], axis=0)

    def _inverse_event_shape_tensor(self, output_shape: Tensor) -> Tensor:
        return tf1.concat([output_shape[:-2], [output_shape[-1] * (output_shape[-1] + 1) // 2]], axis=0)


class TransformDiagonal(BaseBijector):
    EVENT_RANK = 2

    @other_op_count
    def __init__(self, diag_bijector: Bijector, validate_args: bool = False, name: str = "transform_diagonal") -> None:
        super().__init__(validate_args, name)
        self._inner = diag_bijector

    def _forward(self, x: Tensor) -> Tensor:
        return _on_diagonal(self._inner.forward, x)

    def _inverse(self, y: Tensor) -> Tensor:
        return _on_diagonal(self._inner.inverse, y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return self._inner.forward_log_det_jacobian(tf1.matrix_diag_part(x), 1)

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        return self._inner.inverse_log_det_jacobian(tf1.matrix_diag_part(y), 1)


def _on_diagonal(function: Function, matrices: Tensor) -> Tensor:
    return tf1.matrix_set_diag(matrices, function(tf1.matrix_diag_part(matrices)))


class ScaleTriL(Chain):
    """From a vector to a lower triangular matrix with a positive diagonal."""

    def __init__(
        self,
        diag_bijector: Optional[Bijector] = None,
        diag_shift: Optional[float] = 1e-5,
        validate_args: bool = False,
        name: str = "scale_tril",
    ) -> None:
        diagonal = diag_bijector or Softplus(validate_args=validate_args)
        diagonal = diagonal if diag_shift is None else Chain([AffineScalar(diag_shift), diagonal])
        super().__init__([TransformDiagonal(diagonal), FillTriangular()], validate_args, name)


class CholeskyOuterProduct(BaseBijector):
    EVENT_RANK = 2

    @other_op_count
    def __init__(self, validate_args: bool = False, name: str = "cholesky_outer_product") -> None:
        super().__init__(validate_args, name)

    def _forward(self, x: Tensor) -> Tensor:
        lower = tf1.matrix_band_part(x, -1, 0)
        return tf1.matmul(lower, lower, adjoint_b=True)

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.cholesky(y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        powers = tf1.cast(tf1.range(tf1.shape(x)[-1], 0, -1), x.dtype)
        return tf1.reduce_sum(powers * tf1.log(tf1.matrix_diag_part(x)) + tf1.log(tf1.cast(2, x.dtype)), -1)


class MatrixInverseTriL(BaseBijector):
    EVENT_RANK = 2

    @other_op_count
    def __init__(self, validate_args: bool = False, name: str = "matrix_inverse_tril") -> None:
        super().__init__(validate_args, name)

    def _forward(self, x: Tensor) -> Tensor:
        is_lower = tf1.equal(x, tf1.matrix_band_part(x, -1, 0))
        x = checked(x, is_lower, "Input must be lower triangular.", self.validate_args)
        return tf1.matrix_triangular_solve(x, tf1.matrix_diag(tf1.ones_like(x[..., 0])))

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        """Give TensorFlow's value, which counts every element of the matrix and not only the triangle."""
        return -2 * tf1.cast(tf1.shape(x)[-1], x.dtype) * tf1.reduce_sum(tf1.log(tf1.abs(tf1.matrix_diag_part(x))), -1)

    _inverse, _inverse_log_det_jacobian = _forward, _forward_log_det_jacobian


class Ordered(BaseBijector):
    """From an increasing vector to its first element and the logarithms of its steps."""

    EVENT_RANK = 1

    @other_op_count
    def __init__(self, validate_args: bool = False, name: str = "ordered") -> None:
        super().__init__(validate_args, name)

    def _forward(self, x: Tensor) -> Tensor:
        steps = x[..., 1:] - x[..., :-1]
        steps = checked(
            steps, steps > 0, "Forward transformation input must be strictly increasing.", self.validate_args
        )
        return tf1.concat([x[..., :1], tf1.log(steps)], axis=-1)

    def _inverse(self, y: Tensor) -> Tensor:
        return tf1.cumsum(tf1.concat([y[..., :1], tf1.exp(y[..., 1:])], axis=-1), axis=-1)

    def _inverse_log_det_jacobian(self, y: Tensor) -> Tensor:
        return tf1.reduce_sum(y[..., 1:], -1)
