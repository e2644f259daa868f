"""The Wishart distribution, over positive definite matrices."""

import math
from typing import Any, Optional

from tf1compat._tf.contrib import broadcast_matrix_batch_dims, distribution_util
from tf1compat.aliases import Tensor, TensorLike, TensorShape
from tf1compat.legacy.api.contrib.distributions.base import ContribDistribution, checked
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count


class WishartCholesky(ContribDistribution):
    """Takes the Cholesky factor of its scale. With `cholesky_input_output_matrices`, events are such factors too."""

    @other_op_count
    def __init__(
        self,
        df: TensorLike,
        scale: TensorLike,
        cholesky_input_output_matrices: bool = False,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "WishartCholesky",
    ) -> None:
        self._root = tf1.matrix_band_part(scale, -1, 0)
        super().__init__(
            self._root.dtype, tf1.distributions.FULLY_REPARAMETERIZED, validate_args, allow_nan_stats, name
        )
        self.cholesky_input_output_matrices = cholesky_input_output_matrices
        self.scale_operator = tf1.linalg.LinearOperatorLowerTriangular(self._root, is_non_singular=True)
        self.dimension = tf1.cast(tf1.shape(self._root)[-1], self.dtype)
        df = tf1.convert_to_tensor(df, self.dtype)
        known_df, side = tf1.get_static_value(df), self._root.shape.with_rank_at_least(2)[-1].value
        too_few = "the degrees of freedom cannot be less than the dimension of the scale"
        if known_df is not None and side is not None and (known_df < side).any():
            raise ValueError(too_few)
        self.df = checked(df, df >= self.dimension, too_few, validate_args)

    def scale(self) -> Tensor:
        return self._as_event(self._root)

    def mean_log_det(self, name: str = "mean_log_det") -> Tensor:
        with self._name_scope(name):
            return tf1.reduce_sum(tf1.digamma(self._halves(self.df)), -1) + self._log_det_of_twice_the_scale()

    def log_normalization(self, name: str = "log_normalization") -> Tensor:
        with self._name_scope(name):
            log_gamma = tf1.reduce_sum(tf1.lgamma(self._halves(self.df)), -1)
            log_gamma += self.dimension * (self.dimension - 1) / 4 * math.log(math.pi)
            return self.df / 2 * self._log_det_of_twice_the_scale() + log_gamma

    def _halves(self, df: Tensor) -> Tensor:
        """Return df / 2, (df - 1) / 2 and so on, one for each row."""
        return (df[..., None] - tf1.range(self.dimension)) / 2

    def _log_det_of_twice_the_scale(self) -> Tensor:
        return self.dimension * math.log(2) + _log_det(self._root)

    def _as_event(self, root: Tensor) -> Tensor:
        return root if self.cholesky_input_output_matrices else tf1.matmul(root, root, adjoint_b=True)

    def _batch_shape(self) -> TensorShape:
        return self._root.shape[:-2]

    def _batch_shape_tensor(self) -> Tensor:
        return tf1.shape(self._root)[:-2]

    def _event_shape(self) -> TensorShape:
        return self._root.shape[-2:]

    def _event_shape_tensor(self) -> Tensor:
        return tf1.shape(self._root)[-2:]

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        """Follow Bartlett: normal numbers below the diagonal, and roots of chi-squared ones on it."""
        below = tf1.random_normal(tf1.concat([[n], tf1.shape(self._root)], 0), dtype=self.dtype, seed=seed)
        halves = self._halves(self.df + tf1.zeros(self.batch_shape_tensor(), self.dtype))
        squares = tf1.random_gamma([n], halves, 0.5, self.dtype, distribution_util.gen_new_seed(seed, "wishart"))
        factor = tf1.matrix_set_diag(tf1.matrix_band_part(below, -1, 0), tf1.sqrt(squares))
        return self._as_event(tf1.matmul(self._root + tf1.zeros_like(factor), factor))

    def _log_prob(self, x: Tensor) -> Tensor:
        root = x if self.cholesky_input_output_matrices else tf1.cholesky(x)
        solved = tf1.matrix_triangular_solve(*broadcast_matrix_batch_dims([self._root, root]))
        trace = tf1.reduce_sum(tf1.square(solved), [-2, -1])
        return (self.df - self.dimension - 1) / 2 * _log_det(root) - trace / 2 - self.log_normalization()

    def _entropy(self) -> Tensor:
        excess = self.df - self.dimension - 1
        return self.log_normalization() - excess / 2 * self.mean_log_det() + self.df * self.dimension / 2

    def _mean(self) -> Tensor:
        return self._as_event(tf1.sqrt(self.df) * self._root)

    def _mode(self) -> Tensor:
        return self._as_event(tf1.sqrt(self.df - self.dimension - 1) * self._root)

    def _variance(self) -> Tensor:
        scale = tf1.matmul(self._root, self._root, adjoint_b=True)
        diagonal = tf1.matrix_diag_part(scale)
        variance = self.df * (tf1.square(scale) + diagonal[..., None] * diagonal[..., None, :])
        return tf1.cholesky(variance) if self.cholesky_input_output_matrices else variance

    def _stddev(self) -> Tensor:
        if self.cholesky_input_output_matrices:
            raise ValueError("there is no standard deviation with cholesky_input_output_matrices")
        return tf1.cholesky(self._variance())


class WishartFull(WishartCholesky):
    def __init__(self, df: TensorLike, scale: TensorLike, *args: Any, **kwargs: Any) -> None:
        named = {} if len(args) > 3 else {"name": "WishartFull"}
        super().__init__(df, tf1.cholesky(scale), *args, **{**named, **kwargs})


def _log_det(root: Tensor) -> Tensor:
    """Return that of the matrix whose Cholesky factor is given."""
    return 2 * tf1.reduce_sum(tf1.log(tf1.matrix_diag_part(root)), -1)
