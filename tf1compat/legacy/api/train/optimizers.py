"""The update rules of the optimizers in `tf.train`, and their slots."""

from typing import Any, Sequence, Union

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import adadelta, ftrl, gradient_descent, optimizer
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.aliases import Function, Operation, Tensor, Variable
from tf1compat.legacy.known_differences import other_values, warn_of_difference
from tf1compat.legacy.registry import register
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_as, unknown_op_count
from tf1compat.name_tables import NameTable


@replaces(adadelta.AdadeltaOptimizer._apply_dense, before=changes.ADADELTA_MOVES_FIRST)
@replaces(adadelta.AdadeltaOptimizer._apply_sparse, before=changes.ADADELTA_MOVES_FIRST)
def adadelta_step(self: v1.train.Optimizer, grad: Union[Tensor, tf.IndexedSlices], var: Variable) -> Operation:
    """Scale the step by the accumulator that already includes this step."""
    squares, steps = (self.get_slot(var, name) for name in ("accum", "accum_update"))
    with counted_as(1):
        settings = self._lr_t, self._rho_t, self._epsilon_t
        rate, rho, epsilon = (v1.cast(setting, var.dtype.base_dtype) for setting in settings)
        standing_still = dict(var=var, accum=squares, accum_update=steps, lr=0, rho=rho, epsilon=epsilon)

        def scale(accumulated: Tensor, read: Function) -> Tensor:
            with v1.control_dependencies([accumulated]):
                numerator, denominator = (read(slot.read_value()) + epsilon for slot in (steps, squares))
            return rate * v1.sqrt(numerator / denominator)

        if not isinstance(grad, tf.IndexedSlices):
            accumulated = tf.raw_ops.ApplyAdadelta(**standing_still, grad=grad)
            return v1.assign_sub(var, grad * scale(accumulated, v1.identity)).op
        if not changes.DUPLICATE_ROWS_SUMMED.happened:
            warn_of_difference("Adadelta gives a repeated row other values")
        accumulated = tf.raw_ops.SparseApplyAdadelta(**standing_still, grad=grad.values, indices=grad.indices)
        step = grad.values * scale(accumulated, lambda slot: v1.gather(slot, grad.indices))
        return v1.scatter_sub(var, grad.indices, step).op


other_values(
    adadelta.AdadeltaOptimizer._resource_apply_dense,
    before=changes.ADADELTA_MOVES_FIRST,
    subject="Adadelta on a resource variable",
)


@replaces(optimizer.Optimizer._apply_sparse_duplicate_indices, before=changes.DUPLICATE_ROWS_SUMMED)
def apply_repeated_rows(self: v1.train.Optimizer, grad: tf.IndexedSlices, var: Variable) -> Operation:
    """Apply the gradients of a repeated row one by one. Today they are summed first."""
    return self._apply_sparse(grad, var)


@replaces(ftrl.FtrlOptimizer._create_slots)
def ftrl_slots(self: v1.train.Optimizer, var_list: Sequence[Variable]) -> None:
    """Start each accumulator from one constant. Today it is a product of ones and the initial value."""
    for variable in var_list:
        with v1.colocate_with(variable):
            start = v1.constant(self._initial_accumulator_value, variable.dtype, variable.shape)
            self._get_or_make_slot(variable, start, "accum", self._accum_name or self._name)
            self._zeros_slot(variable, "linear", self._linear_name or self._name)


@wraps_calls(ftrl.FtrlOptimizer._prepare)
def ftrl_prepare(original: Function, self: v1.train.Optimizer) -> None:
    """Leave out of the count the ops that divide today's `beta` by the learning rate."""
    count_unbuilt(-8 if tf.is_tensor(self._learning_rate) else -9)
    original(self)


@wraps_calls(gradient_descent.GradientDescentOptimizer._resource_apply_sparse_duplicate_indices)
def descend_resource_rows(original: Function, self: v1.train.Optimizer, *args: Any) -> Operation:
    """Count another constant of a rate that is a number, for each resource variable with a sparse gradient."""
    count_unbuilt(0 if tf.is_tensor(self._learning_rate) else 1)
    return original(self, *args)


unknown_op_count("train.AdagradDAOptimizer.__init__", "train.FtrlOptimizer.__init__", before=changes.OP_COUNTS_1_3)
for _name in ("train.ProximalAdagradOptimizer", "train.ProximalGradientDescentOptimizer"):
    other_values(f"{_name}.__init__", before=changes.PROXIMAL_STEPS_AS_TODAY, subject=_name)
register(NameTable(names={"train.SyncReplicasOptimizerV2": "tf.train.SyncReplicasOptimizer"}, on_tf1=True))
