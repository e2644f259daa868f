"""Shampoo (Gupta, Koren and Singer, 2018), which has a preconditioner for each axis, and the roots that it takes."""

from typing import Callable, List, Optional, Tuple, Union

from tf1compat.aliases import Operation, Tensor, TensorLike, Variable
from tf1compat.legacy.api.contrib.opt.base import BaseOptimizer, DenseAndSparseUpdates
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count

#: A number, or a function of the step that gives one.
Setting = Union[TensorLike, Callable[[Tensor], TensorLike]]


@other_op_count
def matrix_square_root(mat_a: Tensor, mat_a_size: int, iter_count: int = 100, ridge_epsilon: float = 1e-4) -> Tensor:
    """Run the Newton-Schulz iteration, and return the last estimate before the one that ends it."""
    identity = tf1.eye(int(mat_a_size))
    matrix = mat_a + ridge_epsilon * identity
    norm = tf1.norm(matrix)

    def improve(_: Tensor, root: Tensor, inverse: Tensor, error: Tensor, __: Tensor) -> Tuple[Tensor, ...]:
        factor = 1.5 * identity - 0.5 * inverse @ root
        better = root @ factor
        return root, better, factor @ inverse, tf1.norm(matrix / norm - better @ better), error

    start = matrix / norm, matrix / norm, identity, norm, norm + 1
    return (
        tf1.sqrt(norm) * tf1.while_loop(lambda *now: now[3] < now[4], improve, start, maximum_iterations=iter_count)[0]
    )


@other_op_count
def matrix_inverse_pth_root(
    mat_g: Tensor,
    mat_g_size: int,
    alpha: float,
    iter_count: int = 100,
    epsilon: float = 1e-6,
    ridge_epsilon: float = 1e-6,
) -> Tensor:
    """Return the matrix to the power `alpha`, which is -1/p, by the coupled Newton iteration."""
    identity = tf1.eye(int(mat_g_size))
    matrix = mat_g + ridge_epsilon * identity
    if mat_g_size == 1:
        return matrix**alpha

    def improve(rest: Tensor, root: Tensor) -> Tuple[Tensor, Tensor]:
        factor = identity + alpha * (rest - identity)
        for _ in range(round(-1 / alpha)):
            rest = factor @ rest
        return rest, root @ factor

    def is_rough(rest: Tensor, _: Tensor) -> Tensor:
        return tf1.reduce_max(tf1.abs(rest - identity)) > epsilon

    scale = (1 - 1 / alpha) / (2 * tf1.norm(matrix))
    return tf1.while_loop(is_rough, improve, (scale * matrix, scale**-alpha * identity), maximum_iterations=iter_count)[
        1
    ]


class ShampooOptimizer(DenseAndSparseUpdates, BaseOptimizer):
    """An axis that is longer than `max_matrix_size` gets a diagonal preconditioner."""

    def __init__(
        self,
        global_step: TensorLike = 0,
        max_matrix_size: int = 768,
        gbar_decay: Setting = 0.0,
        gbar_weight: Setting = 1.0,
        mat_gbar_decay: Setting = 1.0,
        mat_gbar_weight: Setting = 1.0,
        learning_rate: Setting = 1.0,
        svd_interval: int = 1,
        precond_update_interval: Setting = 1,
        epsilon: float = 1e-4,
        alpha: float = 0.5,
        use_iterative_root: bool = False,
        use_locking: bool = False,
        name: str = "Shampoo",
    ) -> None:
        super().__init__(use_locking, name)
        self._step = step = tf1.to_float(global_step) + 1
        settings = (
            gbar_decay,
            gbar_weight,
            mat_gbar_decay,
            mat_gbar_weight,
            learning_rate,
            precond_update_interval,
            alpha,
        )
        now = [setting(step) if callable(setting) else setting for setting in settings]
        self._momentum, self._gain, self._decay, self._weight, self._rate, self._interval, self._alpha = now
        self._largest, self._root_interval, self._epsilon = max_matrix_size, svd_interval, epsilon
        self._is_iterative = use_iterative_root

    @other_op_count
    def _create_slots(self, var_list: List[Variable]) -> None:
        for var in var_list:
            self._zeros_slot(var, "gbar", self._name)
            for axis, size in enumerate(var.shape.as_list()):
                if size <= self._largest and self._root_interval > 1:
                    self._get_or_make_slot(var, tf1.eye(size), f"H_{axis}", self._name)
                shape = [size, size] if size <= self._largest else [size]
                self._get_or_make_slot(var, tf1.zeros(shape), f"Gbar_{axis}", self._name)

    def _dense(self, grad: Tensor, var: Variable) -> Operation:
        direction = _accumulated(self.get_slot(var, "gbar"), self._momentum, self._gain * grad)
        return var.assign_sub(self._rate * self._preconditioned(direction, grad, var))

    def _sparse(self, rows: Tensor, var: Variable, indices: Tensor) -> Operation:
        if var.shape[0] <= self._largest or self._momentum != 0:
            return self._dense(tf1.unsorted_segment_sum(rows, indices, int(var.shape[0])), var)
        return tf1.scatter_sub(var, indices, self._rate * self._preconditioned(rows, rows, var, indices))

    def _preconditioned(
        self, direction: Tensor, grad: Tensor, var: Variable, indices: Optional[Tensor] = None
    ) -> Tensor:
        """Precondition the first axis and move it to the end, for each axis in turn."""
        rank = var.shape.ndims
        for axis, size in enumerate(var.shape.as_list()):
            others = [other for other in range(rank) if other != axis]
            if size <= self._largest:
                direction = tf1.tensordot(direction, self._full(grad, var, axis, others), [[0], [0]])
                continue
            slot = self.get_slot(var, f"Gbar_{axis}")
            squares = (
                self._weight * tf1.reduce_sum(tf1.square(grad), others) / (size if others and indices is None else 1)
            )
            if indices is not None and not axis:
                totals = tf1.gather(tf1.scatter_add(slot, indices, squares), indices)
            else:
                totals = _accumulated(slot, self._decay, squares)
            scales = tf1.where(totals > 0, totals ** (-self._alpha / rank), tf1.zeros_like(totals))
            direction = tf1.transpose(direction, [*range(1, rank), 0]) * scales
        return direction

    def _full(self, grad: Tensor, var: Variable, axis: int, others: List[int]) -> Tensor:
        slot, size = self.get_slot(var, f"Gbar_{axis}"), int(var.shape[axis])
        added = self._weight * self._interval * tf1.tensordot(grad, grad, [others, others])
        totals = tf1.cond(
            self._step % self._interval < 1, lambda: _accumulated(slot, self._decay, added), slot.read_value
        )
        power, kept = -self._alpha / var.shape.ndims, self.get_slot(var, f"H_{axis}")
        if kept is None:
            return self._root(totals / size, size, power)
        is_due = self._step % self._root_interval < 1
        return tf1.cond(
            is_due, lambda: tf1.identity(kept.assign(self._root(totals / size, size, power))), kept.read_value
        )

    def _root(self, matrix: Tensor, size: int, power: float) -> Tensor:
        if self._is_iterative:
            return matrix_inverse_pth_root(
                matrix_square_root(matrix, size, 100, self._epsilon), size, 2 * power, ridge_epsilon=0
            )
        values, left, right = tf1.svd(matrix + self._epsilon * tf1.eye(size), full_matrices=True)
        return tf1.matmul(right * tf1.maximum(values, self._epsilon) ** power, left, transpose_b=True)


def _accumulated(slot: Variable, decay: TensorLike, added: Tensor) -> Tensor:
    """Decay `slot` and add to it. With a decay of 0 it is not kept at all."""
    return added if not tf1.is_tensor(decay) and decay == 0 else tf1.identity(slot.assign(decay * slot + added))
