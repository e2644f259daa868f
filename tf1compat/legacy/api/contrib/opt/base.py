"""The base classes of the optimizers."""

from typing import Any, Iterable, List, Optional, Tuple

from tf1compat.aliases import Function, Grad, Operation, Optimizer, Tensor, Variable
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15

BaseOptimizer: Any = tf1.train.Optimizer

GradientPairs = Iterable[Tuple[Grad, Variable]]


def is_resource(var: Variable) -> bool:
    return var.dtype.base_dtype == var.dtype


class DenseAndSparseUpdates:
    """A mixin that updates any variable with `_dense(grad, var)` or `_sparse(rows, var, indices)`."""

    _dense: Function
    _sparse: Function
    _use_locking: bool

    @op_count_of_1_15
    def _apply_dense(self, grad: Tensor, var: Variable) -> Operation:
        return self._dense(grad, var)

    _resource_apply_dense = _apply_dense

    @op_count_of_1_15
    def _apply_sparse(self, grad: Grad, var: Variable) -> Operation:
        return self._sparse(grad.values, var, grad.indices)

    @op_count_of_1_15
    def _resource_apply_sparse(self, grad: Tensor, var: Variable, indices: Tensor) -> Operation:
        return self._sparse(grad, var, indices)

    def _kernel(self, name: str, variables: List[Variable], **arguments: Any) -> Operation:
        """Run the training op `name`, whose first arguments are variables, in the form that suits them."""
        if is_resource(variables[0]):
            name, variables = f"Resource{name}", [variable.handle for variable in variables]
        names = ("var", "accum") if name.endswith("Momentum") else ("var", "m", "v")
        return getattr(tf1.raw_ops, name)(**dict(zip(names, variables)), use_locking=self._use_locking, **arguments)


class OptimizerWrapper(BaseOptimizer):
    """An optimizer that adds something to the steps of another."""

    def __init__(self, opt: Optimizer, name: str, use_locking: bool = False) -> None:
        super().__init__(use_locking, name)
        self._opt = opt

    def compute_gradients(self, *args: Any, **kwargs: Any) -> GradientPairs:
        return self._opt.compute_gradients(*args, **kwargs)

    def get_slot(self, var: Variable, name: str) -> Optional[Variable]:
        return self._opt.get_slot(var, name)

    def get_slot_names(self) -> List[str]:
        return self._opt.get_slot_names()

    def variables(self) -> List[Variable]:
        return self._opt.variables()
