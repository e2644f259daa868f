"""Normal distributions over vectors: `loc + scale @ noise`, where `scale` is a linear operator."""

import math
from typing import Any, Optional

from tf1compat.legacy.contrib.distributions.base import Shaped
from tf1compat.legacy.contrib.shapes import size
from tf1compat.legacy.namespace import tf1

__all__ = [
    "MultivariateNormalDiag",
    "MultivariateNormalDiagWithSoftplusScale",
    "MultivariateNormalFullCovariance",
    "MultivariateNormalTriL",
]

_LOG_TWO_PI = math.log(2 * math.pi)


class _MultivariateNormal(Shaped):
    def __init__(self, loc: Any, scale: Any, validate_args: bool, allow_nan_stats: bool, name: str) -> None:
        self.loc, self.scale = None if loc is None else tf1.convert_to_tensor(loc, scale.dtype), scale
        zeros = tf1.zeros_like(scale.diag_part())
        super().__init__(zeros if loc is None else self.loc + zeros, 1, True, validate_args, allow_nan_stats, name)

    def _sample_n(self, n: Any, seed: Optional[int] = None) -> Any:
        return self._like + self.scale.matvec(tf1.random_normal(self._shape_of(n), dtype=self.dtype, seed=seed))

    def _log_prob(self, x: Any) -> Any:
        noise = self.scale.solvevec(x - self._like)
        return -0.5 * tf1.reduce_sum(tf1.square(noise) + _LOG_TWO_PI, -1) - self.scale.log_abs_determinant()

    def _entropy(self) -> Any:
        return 0.5 * tf1.cast(size(self._like, -1), self.dtype) - self._log_prob(self._like)

    def _mean(self) -> Any:
        return tf1.identity(self._like)

    _mode = _mean

    def _covariance(self) -> Any:
        return self.scale.matmul(self.scale.to_dense(), adjoint_arg=True)

    def _variance(self) -> Any:
        if isinstance(self.scale, tf1.linalg.LinearOperatorDiag):
            return tf1.square(self.scale.diag)
        return tf1.reduce_sum(tf1.square(self.scale.to_dense()), -1)


@tf1.distributions.RegisterKL(_MultivariateNormal, _MultivariateNormal)
def _divergence(a: Any, b: Any, name: Optional[str] = None) -> Any:
    with tf1.name_scope(name, "kl_mvn"):
        if all(isinstance(it.scale, tf1.linalg.LinearOperatorDiag) for it in (a, b)):
            spread = tf1.square(a.scale.diag / b.scale.diag)
        else:
            spread = tf1.reduce_sum(tf1.square(b.scale.solve(a.scale.to_dense())), -1)
        offset = tf1.square(b.scale.solvevec(b.mean() - a.mean()))
        return (
            b.scale.log_abs_determinant() - a.scale.log_abs_determinant() + tf1.reduce_sum(spread + offset - 1, -1) / 2
        )


class MultivariateNormalDiag(_MultivariateNormal):
    def __init__(
        self,
        loc: Any = None,
        scale_diag: Any = None,
        scale_identity_multiplier: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalDiag",
    ) -> None:
        if scale_diag is not None:
            diagonal = tf1.convert_to_tensor(scale_diag)
        elif loc is not None:
            loc = tf1.convert_to_tensor(loc)
            diagonal = (tf1.ones if scale_identity_multiplier is None else tf1.zeros)([size(loc, -1)], loc.dtype)
        else:
            raise ValueError(f"{name} needs loc or scale_diag, to know the size of its vectors")
        if scale_identity_multiplier is not None:
            diagonal += tf1.convert_to_tensor(scale_identity_multiplier, diagonal.dtype)[..., None]
        super().__init__(loc, tf1.linalg.LinearOperatorDiag(diagonal), validate_args, allow_nan_stats, name)


class MultivariateNormalDiagWithSoftplusScale(MultivariateNormalDiag):
    def __init__(
        self,
        loc: Any,
        scale_diag: Any,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalDiagWithSoftplusScale",
    ) -> None:
        super().__init__(loc, tf1.nn.softplus(scale_diag), None, validate_args, allow_nan_stats, name)


class MultivariateNormalTriL(_MultivariateNormal):
    def __init__(
        self,
        loc: Any = None,
        scale_tril: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalTriL",
    ) -> None:
        self.scale_tril = scale_tril
        if scale_tril is None:
            scale = MultivariateNormalDiag(loc, name=name).scale
        else:
            scale = tf1.linalg.LinearOperatorLowerTriangular(tf1.convert_to_tensor(scale_tril))
        super().__init__(loc, scale, validate_args, allow_nan_stats, name)


class MultivariateNormalFullCovariance(MultivariateNormalTriL):
    def __init__(
        self,
        loc: Any = None,
        covariance_matrix: Any = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalFullCovariance",
    ) -> None:
        root = None if covariance_matrix is None else tf1.cholesky(covariance_matrix)
        super().__init__(loc, root, validate_args, allow_nan_stats, name)
