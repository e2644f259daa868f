"""Factoring a sparse matrix by weighted alternating least squares."""

import numbers
from typing import List, NamedTuple, Optional, Tuple, Union

import numpy as np

from tf1compat.aliases import Name, Nested, Operation, Tensor, TensorLike, Variable
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count

#: The new factors, the op that stores them, the loss, the regularization and the sum of the weights.
Update = Tuple[Tensor, Operation, Tensor, Tensor, Tensor]


def masked_matmul(
    a: TensorLike, b: TensorLike, mask_indices: TensorLike, transpose_a: bool, transpose_b: bool, name: Name = None
) -> Tensor:
    """Return the entries of a matrix product that `mask_indices` names."""
    rows, columns = tf1.unstack(mask_indices, 2, axis=1)
    left, right = tf1.transpose(a) if transpose_a else a, b if transpose_b else tf1.transpose(b)
    return tf1.reduce_sum(tf1.gather(left, rows) * tf1.gather(right, columns), 1, name=name)


def wals_compute_partial_lhs_and_rhs(
    factors: TensorLike,
    factor_weights: TensorLike,
    unobserved_weights: TensorLike,
    input_weights: TensorLike,
    input_indices: TensorLike,
    input_values: TensorLike,
    entry_weights: TensorLike,
    input_block_size: TensorLike,
    input_is_transpose: bool,
    name: Name = None,
) -> Tuple[Tensor, Tensor]:
    """Return what the observed entries add to both sides of each row's normal equations."""
    with tf1.name_scope(name, "WALSComputePartialLhsAndRhs"):
        rows, columns = tf1.unstack(input_indices, 2, axis=1)[:: -1 if input_is_transpose else 1]
        weights = tf1.to_float(entry_weights)
        if weights.shape.num_elements() == 0:
            weights = tf1.gather(input_weights, rows) * tf1.gather(factor_weights, columns)
        known = tf1.gather(factors, columns)
        terms = (
            tf1.einsum("n,ni,nj->nij", weights, known, known),
            ((weights + unobserved_weights) * input_values)[:, None] * known,
        )
        left, right = (tf1.unsorted_segment_sum(term, rows, input_block_size) for term in terms)
        return left, right


class _Side(NamedTuple):
    """The rows or the columns, whose factors and weights are split into shards of consecutive ones."""

    size: int
    factors: List[Variable]
    weights: Optional[List[Variable]]
    gramian: Variable

    def prepared(self) -> Operation:
        return self.gramian.assign(sum(tf1.matmul(part, part, transpose_a=True) for part in self.factors)).op

    def stored(self, indices: Tensor, values: Tensor) -> Operation:
        updates, start = [], 0
        for part in self.factors:
            own = (indices >= start) & (indices < start + int(part.shape[0]))
            updates.append(
                tf1.scatter_update(part, tf1.boolean_mask(indices, own) - start, tf1.boolean_mask(values, own))
            )
            start += int(part.shape[0])
        return tf1.group(*updates)


def _shards(name: str, start: Nested, size: int, count: int, width: Optional[int] = None) -> List[Variable]:
    """Return the variables for factors of some `width`, or else for weights."""
    start = start() if callable(start) else start
    sizes = [len(part) for part in np.array_split(range(size), count)]
    if isinstance(start, str):
        start = [tf1.random_normal([length, width]) for length in sizes]
    elif isinstance(start, numbers.Real):
        start = [np.full(length, start, np.float32) for length in sizes]
    elif count == 1 and (not isinstance(start, list) or len(start) == size != 1):
        start = [start]
    if len(start) != count:
        raise ValueError(f"{name} has {count} shards, but {len(start)} first values")
    return [tf1.Variable(part, dtype=tf1.float32, name=f"{name}_shard_{index}") for index, part in enumerate(start)]


def _rows_of(shards: List[Variable], indices: Tensor) -> Tensor:
    return tf1.nn.embedding_lookup(shards, indices, "div")


class WALSModel:
    """The caches that TensorFlow 1 kept on each worker change no result, so their ops do nothing."""

    @other_op_count
    def __init__(
        self,
        input_rows: int,
        input_cols: int,
        n_components: int,
        unobserved_weight: float = 0.1,
        regularization: Optional[float] = None,
        row_init: Union[str, Nested] = "random",
        col_init: Union[str, Nested] = "random",
        num_row_shards: int = 1,
        num_col_shards: int = 1,
        row_weights: Nested = 1,
        col_weights: Nested = 1,
        use_factors_weights_cache: bool = True,
        use_gramian_cache: bool = True,
        use_scoped_vars: bool = False,
    ) -> None:
        if (row_weights is None) != (col_weights is None):
            raise ValueError("give both row_weights and col_weights, or None for both")

        def side(name: str, size: int, count: int, start: Nested, weights: Nested) -> _Side:
            def scoped(part: str) -> str:
                return f"{name}_{part}/{name}_{part}" if use_scoped_vars else f"{name}_{part}"

            return _Side(
                size,
                _shards(scoped("factors"), start, size, count, n_components),
                None if weights is None else _shards(scoped("weights"), weights, size, count),
                tf1.Variable(tf1.zeros([n_components, n_components]), name=f"{name}_gramian"),
            )

        self._rows = rows = side("row", input_rows, num_row_shards, row_init, row_weights)
        self._columns = columns = side("col", input_cols, num_col_shards, col_init, col_weights)
        self._unobserved_weight, self._regularization = unobserved_weight, regularization or 0.0
        self.row_factors, self.col_factors = rows.factors, columns.factors
        self.row_weights, self.col_weights = rows.weights, columns.weights
        variables = [part for part in tf1.nest.flatten([rows[1:], columns[1:]]) if part is not None]
        self.initialize_op = tf1.variables_initializer(variables)
        self.row_update_prep_gramian_op, self.col_update_prep_gramian_op = columns.prepared(), rows.prepared()
        self.worker_init = self.initialize_row_update_op = self.initialize_col_update_op = tf1.no_op()

    def update_row_factors(self, sp_input: Tensor, transpose_input: bool = False) -> Update:
        return self._solve(self._rows, self._columns, sp_input, transpose_input)

    def update_col_factors(self, sp_input: Tensor, transpose_input: bool = False) -> Update:
        return self._solve(self._columns, self._rows, sp_input, not transpose_input)

    def project_row_factors(
        self, sp_input: Tensor, transpose_input: bool = False, projection_weights: Optional[TensorLike] = None
    ) -> Tensor:
        weights = 1.0 if projection_weights is None else projection_weights
        return self._solve(self._rows, self._columns, sp_input, transpose_input, weights)[0]

    def project_col_factors(
        self, sp_input: Tensor, transpose_input: bool = False, projection_weights: Optional[TensorLike] = None
    ) -> Tensor:
        weights = 1.0 if projection_weights is None else projection_weights
        return self._solve(self._columns, self._rows, sp_input, not transpose_input, weights)[0]

    @other_op_count
    def _solve(
        self, own: _Side, other: _Side, matrix: Tensor, is_transposed: bool, given: Optional[TensorLike] = None
    ) -> Update:
        """Find the best factors for those of `own` that have entries in `matrix`. `given` replaces their weights."""
        rows, columns = tf1.unstack(matrix.indices, 2, axis=1)[:: -1 if is_transposed else 1]
        (solved, rows), entries = tf1.unique(rows), tf1.range(tf1.size(columns))
        count, known, places = tf1.size(solved), _rows_of(other.factors, columns), tf1.stack([rows, entries], 1)
        weights = tf1.zeros_like(matrix.values)
        if own.weights and other.weights:
            own_weights = _rows_of(own.weights, solved) if given is None else tf1.ones([count]) * given
            weights = tf1.gather(own_weights, rows) * _rows_of(other.weights, columns)
        base, identity = self._unobserved_weight, tf1.eye(int(other.gramian.shape[0]))
        left, right = wals_compute_partial_lhs_and_rhs(
            known, [], base, [], places, matrix.values, weights, count, False
        )
        left += base * other.gramian + self._regularization * identity
        factors = tf1.matrix_solve(left, right[..., None])[..., 0]

        # The losses are estimates for the whole matrix, in which all that is not observed is zero.
        guesses, gramian = masked_matmul(factors, known, places, False, True), tf1.matmul(factors, factors, True)
        misfits, scale = tf1.square(matrix.values - guesses), own.size / tf1.to_float(count)
        everywhere = tf1.reduce_sum(misfits - tf1.square(guesses)) + tf1.reduce_sum(gramian * other.gramian)
        loss = scale * (base * everywhere + tf1.reduce_sum(weights * misfits))
        penalty = self._regularization * (scale * tf1.trace(gramian) + tf1.trace(other.gramian))
        total_weight = base * own.size * other.size + scale * tf1.reduce_sum(weights)
        return factors, own.stored(solved, factors), loss, penalty, total_weight
