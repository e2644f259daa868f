"""Bijectors that scale and then shift."""

from typing import Any, Callable, List, Optional, Union

from tf1compat._tf.contrib import broadcast_matrix_batch_dims, distribution_util
from tf1compat.aliases import DType, Tensor, TensorLike
from tf1compat.legacy.api.contrib.distributions.bijectors import BaseBijector
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, other_op_count

__all__ = ["Affine", "AffineLinearOperator", "AffineScalar"]

_LowerTriangular: Any = tf1.linalg.LinearOperatorLowerTriangular

#: Any instance of `tf.linalg.LinearOperator`.
LinearOperator = Any


def optional_tensor(value: Optional[TensorLike], dtype: Optional[DType] = None) -> Optional[Tensor]:
    return None if value is None else tf1.convert_to_tensor(value, dtype)


def _total(*terms: Optional[Tensor]) -> Tensor:
    """Return the sum of the terms that are not None."""
    first, *rest = (term for term in terms if term is not None)
    return sum(rest, first)


def diagonal_scale(diagonal: Tensor, multiplier: Optional[Tensor]) -> LinearOperator:
    """Return the operator `diag(diagonal) + multiplier * I`."""
    return tf1.linalg.LinearOperatorDiag(_total(diagonal, None if multiplier is None else multiplier[..., None]))


@other_op_count
def perturbed(
    scale: Union[Tensor, LinearOperator], factor: TensorLike, diagonal: Optional[TensorLike]
) -> LinearOperator:
    """Return the operator `scale + factor @ diag(diagonal) @ factor.T`. A tensor stands for a multiple of `I`."""
    factor = tf1.convert_to_tensor(factor, scale.dtype)
    update = tf1.matmul(
        factor if diagonal is None else factor * tf1.convert_to_tensor(diagonal, scale.dtype)[..., None, :],
        factor,
        adjoint_b=True,
    )
    base = (
        scale[..., None, None] * tf1.eye(tf1.shape(factor)[-2], dtype=scale.dtype)
        if tf1.is_tensor(scale)
        else scale.to_dense()
    )
    return tf1.linalg.LinearOperatorFullMatrix(base + update, is_non_singular=True, is_square=True)


class TriangularScale(_LowerTriangular):
    """A lower triangular operator that broadcasts the batch before it solves, as in TF1, whose kernel could not."""

    def _solve(self, rhs: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
        matrix, rhs = broadcast_matrix_batch_dims([self.to_dense(), tf1.linalg.adjoint(rhs) if adjoint_arg else rhs])
        return tf1.matrix_triangular_solve(matrix, rhs, adjoint=adjoint)


class _ScaleAndShift(BaseBijector):
    """The base of these bijectors. A subclass applies its `scale` in `_scaled`, and undoes it in `_unscaled`."""

    LINEAR = True
    _scaled: Callable[[Any], Any]
    _unscaled: Callable[[Any], Any]

    def __init__(
        self, shift: Optional[TensorLike], scale: Union[Tensor, LinearOperator], validate_args: bool, name: str
    ) -> None:
        super().__init__(validate_args, name)
        self.shift, self.scale = optional_tensor(shift), scale

    def _forward(self, x: Tensor) -> Tensor:
        return _total(x if self.scale is None else self._scaled(x), self.shift)

    def _inverse(self, y: Tensor) -> Tensor:
        centered = y if self.shift is None else y - self.shift
        return centered if self.scale is None else self._unscaled(centered)


class AffineScalar(_ScaleAndShift):
    def __init__(
        self,
        shift: Optional[TensorLike] = None,
        scale: Optional[TensorLike] = None,
        validate_args: bool = False,
        name: str = "affine_scalar",
    ) -> None:
        super().__init__(shift, optional_tensor(scale), validate_args, name)

    def _forward(self, x: Tensor) -> Tensor:
        return super()._forward(tf1.identity(x))

    def _inverse(self, y: Tensor) -> Tensor:
        return super()._inverse(tf1.identity(y))

    def _scaled(self, x: Tensor) -> Tensor:
        return x * self.scale

    def _unscaled(self, y: Tensor) -> Tensor:
        return y / self.scale

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return tf1.zeros([], x.dtype) if self.scale is None else tf1.log(tf1.abs(self.scale))


class AffineLinearOperator(_ScaleAndShift):
    """`scale @ x + shift`, where `scale` is a linear operator."""

    EVENT_RANK = 1

    def __init__(
        self,
        shift: Optional[TensorLike] = None,
        scale: Optional[LinearOperator] = None,
        validate_args: bool = False,
        name: str = "affine_linear_operator",
    ) -> None:
        super().__init__(shift, scale, validate_args, name)
        count_unbuilt(2)  # The ranks of the batch and of an event.

    def _scaled(self, x: Tensor) -> Tensor:
        return _on_columns(self.scale.matmul, x, self.scale.tensor_rank - 2)

    def _unscaled(self, y: Tensor) -> Tensor:
        return _on_columns(self.scale.solve, y, self.scale.tensor_rank - 2)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return tf1.zeros([], x.dtype) if self.scale is None else self.scale.log_abs_determinant()


def _on_columns(operation: Callable[[Tensor], Tensor], vectors: Tensor, batch_rank: int) -> Tensor:
    """Apply a batch of matrices to vectors [samples..., batch..., size], as to one column for each sample."""
    samples, batch, event = _sample_batch_and_event(vectors, batch_rank)
    count_unbuilt(1)  # Whether an event is a scalar.
    rows = tf1.reshape(vectors, tf1.concat([[-1], batch, event], axis=0))
    rows = distribution_util.rotate_transpose(operation(distribution_util.rotate_transpose(rows, -1)), 1)
    _, batch, event = _sample_batch_and_event(rows, batch_rank)
    return tf1.reshape(rows, tf1.concat([samples, batch, event], axis=0))


def _sample_batch_and_event(vectors: Tensor, batch_rank: int) -> List[Tensor]:
    """Return the three parts of the shape of `vectors`."""
    sample_rank = (vectors.shape.ndims or 0) - batch_rank - 1
    if sample_rank < 0:
        raise ValueError(f"a scale with {batch_rank} batch axes needs vectors of a known, higher rank, not {vectors}")
    count_unbuilt(3)  # Two ranks, and a zero.
    parts = []
    for start, rank, terms in (0, sample_rank, 1), (sample_rank, batch_rank, 1), (sample_rank + batch_rank, 1, 2):
        known = vectors.shape[start : start + rank]
        if known.is_fully_defined():
            parts.append(tf1.constant(known.as_list(), tf1.int32))
        else:
            count_unbuilt(1 + terms)  # TF1 added up `start` in the graph, from zero.
            parts.append(tf1.slice(tf1.shape(vectors), [start], [rank]))
    return parts


class Affine(AffineLinearOperator):
    """`scale @ x + shift`, where the scale is the sum of the parts that are given."""

    def __init__(
        self,
        shift: Optional[TensorLike] = None,
        scale_identity_multiplier: Optional[TensorLike] = None,
        scale_diag: Optional[TensorLike] = None,
        scale_tril: Optional[TensorLike] = None,
        scale_perturb_factor: Optional[TensorLike] = None,
        scale_perturb_diag: Optional[TensorLike] = None,
        validate_args: bool = False,
        name: str = "affine",
    ) -> None:
        parts = shift, scale_identity_multiplier, scale_diag, scale_tril
        shift, multiplier, diagonal, triangle = map(optional_tensor, parts)
        if triangle is not None:
            lower = tf1.matrix_band_part(triangle, -1, 0)
            terms = tf1.matrix_diag_part(lower), diagonal, None if multiplier is None else multiplier[..., None]
            scale = TriangularScale(tf1.matrix_set_diag(lower, _total(*terms)))
        elif diagonal is not None:
            scale = diagonal_scale(diagonal, multiplier)
        else:
            scale = tf1.ones([], tf1.float32 if shift is None else shift.dtype) if multiplier is None else multiplier
        self._by_a_number = triangle is None and diagonal is None and scale_perturb_factor is None
        if scale_perturb_factor is not None:
            scale = perturbed(scale, scale_perturb_factor, scale_perturb_diag)
        super().__init__(shift, scale, validate_args, name)

    def _scaled(self, x: Tensor) -> Tensor:
        return x * self.scale if self._by_a_number else super()._scaled(x)

    def _unscaled(self, y: Tensor) -> Tensor:
        return y / self.scale if self._by_a_number else super()._unscaled(y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        if self._by_a_number:
            return tf1.log(tf1.abs(self.scale)) * tf1.cast(tf1.shape(x)[-1], self.scale.dtype)
        return super()._forward_log_det_jacobian(x)
