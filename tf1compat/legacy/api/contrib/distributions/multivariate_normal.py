"""Normal and other distributions over vectors: `loc + scale @ noise`, where `scale` is a linear operator."""

from typing import Optional

import numpy as np

from tf1compat._tf.contrib import distribution_util
from tf1compat.aliases import Function, Tensor, TensorLike
from tf1compat.legacy.api.contrib.distributions import affine
from tf1compat.legacy.api.contrib.distributions.affine import LinearOperator, optional_tensor
from tf1compat.legacy.api.contrib.distributions.base import Distribution, checked
from tf1compat.legacy.api.contrib.distributions.derived import TransformedDistribution
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, other_op_count
from tf1compat.legacy.shapes import depth, size

_linalg = tf1.linalg
_DIAGONAL = (_linalg.LinearOperatorDiag, _linalg.LinearOperatorIdentity, _linalg.LinearOperatorScaledIdentity)


def _batch_shape(loc: Optional[Tensor], scale: LinearOperator) -> TensorLike:
    of_scale = scale.batch_shape_tensor()
    if loc is None:
        known = tf1.get_static_value(of_scale)
        return of_scale if known is None else known
    of_loc = tf1.convert_to_tensor(loc.shape[:-1]) if loc.shape[:-1].is_fully_defined() else tf1.shape(loc)[:-1]
    return distribution_util.prefer_static_broadcast_shape(of_scale, of_loc)


class _AffineVectors(TransformedDistribution):
    """Independent noise, scaled and shifted. Its standard form is centered on 0."""

    _NOISE: Function
    _NOISE_VARIANCE = 1

    def __init__(
        self, loc: Optional[TensorLike], scale: LinearOperator, validate_args: bool, allow_nan_stats: bool, name: str
    ) -> None:
        self.loc, self.scale = optional_tensor(loc, scale.dtype), scale
        length = scale.range_dimension_tensor()
        known = tf1.get_static_value(length)
        noise = self._NOISE(tf1.zeros([], scale.dtype), tf1.ones([], scale.dtype), False, allow_nan_stats)
        bijector, batch_shape = affine.AffineLinearOperator(self.loc, scale), _batch_shape(self.loc, scale)
        super().__init__(noise, bijector, batch_shape, length[None] if known is None else [known], validate_args, name)

    def _mean(self) -> Tensor:
        known = self.batch_shape.concatenate(self.event_shape)
        if self.loc is not None and known.is_fully_defined() and known == self.loc.shape:
            return tf1.identity(self.loc)
        zeros = tf1.zeros(known if known.is_fully_defined() else self._sample_shape_tensor(), self.dtype)
        return zeros if self.loc is None else tf1.identity(self.loc) + zeros

    _mode = _mean

    def _covariance(self) -> Tensor:
        if isinstance(self.scale, _DIAGONAL):
            return tf1.matrix_diag(self._variance())
        return self._scaled(self.scale.matmul(self.scale.to_dense(), adjoint_arg=True))

    def _variance(self) -> Tensor:
        if isinstance(self.scale, _DIAGONAL):
            return self._scaled(tf1.square(self.scale.diag_part()))
        return tf1.matrix_diag_part(self._covariance())

    def _stddev(self) -> Tensor:
        is_plain = isinstance(self.scale, _DIAGONAL) and self._NOISE_VARIANCE == 1
        return tf1.abs(self.scale.diag_part()) if is_plain else tf1.sqrt(self._variance())

    def _scaled(self, variances: Tensor) -> Tensor:
        return variances if self._NOISE_VARIANCE == 1 else self._NOISE_VARIANCE * variances


class _MultivariateNormal(_AffineVectors):
    _NOISE = tf1.distributions.Normal


@tf1.distributions.RegisterKL(_MultivariateNormal, _MultivariateNormal)
def _divergence(a: _MultivariateNormal, b: _MultivariateNormal, name: Optional[str] = None) -> Tensor:
    def sum_of_squares(matrices: Tensor) -> Tensor:
        return tf1.reduce_sum(tf1.square(matrices), [-2, -1])

    with tf1.name_scope(name, "kl_mvn"):
        if isinstance(a.scale, _DIAGONAL) and isinstance(b.scale, _DIAGONAL):
            spread = (a.stddev() / b.stddev())[..., None]
        else:
            spread = b.scale.solve(a.scale.to_dense())
        offset = b.scale.solve((b.mean() - a.mean())[..., None])
        length = tf1.cast(a.scale.domain_dimension_tensor(), a.dtype)
        misfit = -length + sum_of_squares(spread) + sum_of_squares(offset)
        divergence = b.scale.log_abs_determinant() - a.scale.log_abs_determinant() + 0.5 * misfit
        divergence.set_shape(tf1.broadcast_static_shape(a.batch_shape, b.batch_shape))
        return divergence


class MultivariateNormalDiag(_MultivariateNormal):
    def __init__(
        self,
        loc: Optional[TensorLike] = None,
        scale_diag: Optional[TensorLike] = None,
        scale_identity_multiplier: Optional[TensorLike] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalDiag",
    ) -> None:
        diagonal, multiplier = optional_tensor(scale_diag), optional_tensor(scale_identity_multiplier)
        if loc is not None and not tf1.is_tensor(loc):
            count_unbuilt(1)  # TF1 made two constants of it.
        loc = optional_tensor(loc, None if diagonal is None else diagonal.dtype.base_dtype)
        if diagonal is not None:
            scale = affine.diagonal_scale(diagonal, multiplier)
        elif loc is None:
            raise ValueError(f"{name} needs loc or scale_diag, to know the size of its vectors")
        elif multiplier is None:
            scale = _linalg.LinearOperatorIdentity(depth(loc), dtype=loc.dtype.base_dtype)
        else:
            scale = _linalg.LinearOperatorScaledIdentity(depth(loc), multiplier)
        super().__init__(loc, scale, validate_args, allow_nan_stats, name)


class MultivariateNormalDiagWithSoftplusScale(MultivariateNormalDiag):
    def __init__(
        self,
        loc: TensorLike,
        scale_diag: TensorLike,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalDiagWithSoftplusScale",
    ) -> None:
        super().__init__(loc, tf1.nn.softplus(scale_diag), None, validate_args, allow_nan_stats, name)


class MultivariateNormalTriL(_MultivariateNormal):
    def __init__(
        self,
        loc: Optional[TensorLike] = None,
        scale_tril: Optional[TensorLike] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalTriL",
    ) -> None:
        self.scale_tril = optional_tensor(scale_tril)
        if scale_tril is not None:
            scale = affine.TriangularScale(self.scale_tril)
        elif loc is None:
            raise ValueError(f"{name} needs loc or scale_tril, to know the size of its vectors")
        else:
            loc = tf1.convert_to_tensor(loc)
            scale = _linalg.LinearOperatorIdentity(size(loc, -1), dtype=loc.dtype.base_dtype)
        super().__init__(loc, scale, validate_args, allow_nan_stats, name)


class MultivariateNormalFullCovariance(MultivariateNormalTriL):
    def __init__(
        self,
        loc: Optional[TensorLike] = None,
        covariance_matrix: Optional[TensorLike] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalFullCovariance",
    ) -> None:
        if covariance_matrix is not None and validate_args:
            matrix = tf1.convert_to_tensor(covariance_matrix)
            rounding = 10 * np.finfo(matrix.dtype.as_numpy_dtype).eps
            is_symmetric = tf1.abs(matrix - tf1.matrix_transpose(matrix)) < rounding * (1 + tf1.abs(matrix))
            covariance_matrix = checked(matrix, is_symmetric, "Matrix was not symmetric", validate_args)
        root = None if covariance_matrix is None else tf1.cholesky(covariance_matrix)
        super().__init__(loc, root, validate_args, allow_nan_stats, name)


class MultivariateNormalDiagPlusLowRank(_MultivariateNormal):
    def __init__(
        self,
        loc: Optional[TensorLike] = None,
        scale_diag: Optional[TensorLike] = None,
        scale_identity_multiplier: Optional[TensorLike] = None,
        scale_perturb_factor: Optional[TensorLike] = None,
        scale_perturb_diag: Optional[TensorLike] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalDiagPlusLowRank",
    ) -> None:
        scale = MultivariateNormalDiag(loc, scale_diag, scale_identity_multiplier).scale
        if scale_perturb_factor is not None:
            scale = affine.perturbed(scale, scale_perturb_factor, scale_perturb_diag)
        super().__init__(loc, scale, validate_args, allow_nan_stats, name)


class VectorLaplaceDiag(_AffineVectors):
    _NOISE, _NOISE_VARIANCE = tf1.distributions.Laplace, 2

    @other_op_count
    def __init__(
        self,
        loc: Optional[TensorLike] = None,
        scale_diag: Optional[TensorLike] = None,
        scale_identity_multiplier: Optional[TensorLike] = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "VectorLaplaceDiag",
    ) -> None:
        scale = MultivariateNormalDiag(loc, scale_diag, scale_identity_multiplier).scale
        super().__init__(loc, scale, validate_args, allow_nan_stats, name)


class VectorExponentialDiag(VectorLaplaceDiag):
    _NOISE_VARIANCE = 1

    @staticmethod
    def _NOISE(loc: Tensor, scale: Tensor, *options: bool) -> Distribution:
        return tf1.distributions.Exponential(scale, *options)

    def _mode(self) -> Tensor:
        return super()._mean()

    def _mean(self) -> Tensor:
        return self._mode() + self.scale.diag_part()
