"""Fitting a mixture of Gaussians by expectation maximization."""

import math
from typing import List, Optional, Sequence, Tuple, Union

import numpy as np

from tf1compat.aliases import Operation, Tensor, TensorLike, Variable
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count

FULL_COVARIANCE, DIAG_COVARIANCE = "full", "diag"
#: What is added to each variance, once when it is stored and again when it is used.
_FLOOR = 1e-3
_TINY = np.finfo(float).eps


class GmmAlgorithm:
    """`params` says which of the weights, means and covariances are trained, by their first letters."""

    CLUSTERS_WEIGHT, CLUSTERS_VARIABLE, CLUSTERS_COVS_VARIABLE = "alphas", "clusters", "clusters_covs"

    @other_op_count
    def __init__(
        self,
        data: Sequence[Tensor],
        num_classes: int,
        initial_means: Optional[TensorLike] = None,
        params: str = "wmc",
        covariance_type: str = FULL_COVARIANCE,
        random_seed: int = 0,
    ) -> None:
        if covariance_type not in (FULL_COVARIANCE, DIAG_COVARIANCE):
            raise ValueError(f"covariance_type must be 'full' or 'diag', not {covariance_type!r}")
        self._is_full, self._count = covariance_type == FULL_COVARIANCE, num_classes
        self._means = tf1.Variable([], name=self.CLUSTERS_VARIABLE, validate_shape=False)
        self._covariances = tf1.Variable([], name=self.CLUSTERS_COVS_VARIABLE, validate_shape=False)
        self._weights = tf1.Variable([1 / num_classes] * num_classes, name=self.CLUSTERS_WEIGHT, validate_shape=False)
        self._is_initialized = tf1.Variable(False, name="initialized")

        points = tf1.concat(list(data), 0)
        self._floor = _FLOOR * tf1.eye(tf1.shape(points)[1])
        self._start = self._initializer(points, data[0], initial_means, random_seed)
        self._joint = [self._log_densities(shard) + tf1.log(self._weights) for shard in data]
        self._train = self._maximization(points, tf1.nn.softmax(tf1.concat(self._joint, 0)), params)

    def _stored(self, covariances: Tensor) -> Tensor:
        return covariances + self._floor if self._is_full else tf1.matrix_diag_part(covariances) + _FLOOR

    def _initializer(self, points: Tensor, sample: Tensor, means: Optional[TensorLike], seed: int) -> Operation:
        if means is None:
            rows = tf1.random_uniform([self._count], 0, tf1.shape(points, out_type=tf1.int64)[0], tf1.int64, seed)
            means = tf1.gather(points, rows)
        centered = sample - tf1.reduce_mean(sample, 0)
        spread = tf1.matmul(centered, centered, transpose_a=True) / tf1.to_float(tf1.shape(sample)[0] - 1)
        starts = tf1.expand_dims(means, 1), self._stored(tf1.tile(spread[None], [self._count, 1, 1])), True
        variables = self._means, self._covariances, self._is_initialized
        return tf1.group(*(tf1.assign(*pair, validate_shape=False) for pair in zip(variables, starts)))

    def _log_densities(self, points: Tensor) -> Tensor:
        """Return a matrix with a row for each point and a column for each Gaussian."""
        covariances = self._covariances if self._is_full else tf1.matrix_diag(self._covariances)
        roots = tf1.cholesky(covariances + self._floor)
        whitened = tf1.matrix_triangular_solve(roots, tf1.transpose(points[None] - self._means, [0, 2, 1]))
        volumes = tf1.reduce_sum(tf1.log(math.sqrt(2 * math.pi) * tf1.matrix_diag_part(roots)), 1)
        return -0.5 * tf1.transpose(tf1.reduce_sum(tf1.square(whitened), 1)) - volumes

    def _maximization(self, points: Tensor, shares: Tensor, params: str) -> Operation:
        shares = tf1.ensure_shape(shares, [None, self._count])
        sizes = tf1.reduce_sum(shares, 0)
        portions = shares / (sizes + _TINY)
        with tf1.control_dependencies([shares]):
            means = tf1.matmul(portions, points, transpose_a=True)[:, None] if "m" in params else self._means
            covariances = tf1.einsum("nk,ni,nj->kij", portions, points, points) - tf1.matmul(means, means, True)
            updates = {
                "w": (self._weights, sizes / tf1.reduce_sum(sizes)),
                "m": (self._means, means),
                "c": (self._covariances, self._stored(covariances)),
            }
            return tf1.group(*(tf1.assign(*updates[letter], validate_shape=False) for letter in params))

    def init_ops(self) -> Operation:
        return self._start

    def training_ops(self) -> Operation:
        return self._train

    def is_initialized(self) -> Variable:
        return self._is_initialized

    def alphas(self) -> Variable:
        return self._weights

    def clusters(self) -> Variable:
        return self._means

    def covariances(self) -> Variable:
        return self._covariances

    def assignments(self) -> List[Tensor]:
        return [tf1.argmax(joint, 1) for joint in self._joint]

    def scores(self) -> Tensor:
        """Return the log-likelihood of each point, as a column."""
        return tf1.reduce_logsumexp(tf1.concat(self._joint, 0), 1, keepdims=True)

    def log_likelihood_op(self) -> Tensor:
        """Return the logarithm of the sum of the points' likelihoods, and not of their product."""
        return tf1.reduce_logsumexp(self.scores())


def gmm(
    inp: Union[Tensor, List[Tensor]],
    initial_clusters: Union[str, TensorLike],
    num_clusters: int,
    random_seed: int,
    covariance_type: str = FULL_COVARIANCE,
    params: str = "wmc",
) -> Tuple[Tensor, Tensor, List[List[Tensor]], Operation, Operation, Variable]:
    is_given = not isinstance(initial_clusters, (str, tf1.Tensor))  # TensorFlow 1 passed over a tensor.
    means = tf1.constant(initial_clusters, tf1.float32) if is_given else None
    mixture = GmmAlgorithm(tf1.nest.flatten(inp), num_clusters, means, params, covariance_type, random_seed)
    results = mixture.log_likelihood_op(), mixture.scores(), [mixture.assignments()]
    return (*results, mixture.training_ops(), mixture.init_ops(), mixture.is_initialized())
