"""Bases that spare each optimizer the four cases of dense or sparse, and reference or resource variables."""

from typing import Any, List, Optional

from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15

Optimizer: Any = tf1.train.Optimizer


def is_resource(var: Any) -> bool:
    return var.dtype.base_dtype == var.dtype


class TwoRules:
    """Mixed into an optimizer that defines `_dense(grad, var)` and `_sparse(rows, var, indices)`."""

    _dense: Any
    _sparse: Any
    _use_locking: bool

    @op_count_of_1_15
    def _apply_dense(self, grad: Any, var: Any) -> Any:
        return self._dense(grad, var)

    _resource_apply_dense = _apply_dense

    @op_count_of_1_15
    def _apply_sparse(self, grad: Any, var: Any) -> Any:
        return self._sparse(grad.values, var, grad.indices)

    @op_count_of_1_15
    def _resource_apply_sparse(self, grad: Any, var: Any, indices: Any) -> Any:
        return self._sparse(grad, var, indices)

    def _kernel(self, name: str, variables: List[Any], **arguments: Any) -> Any:
        """Run the training op `name`, whose first arguments are variables, in the form that suits them."""
        if is_resource(variables[0]):
            name, variables = f"Resource{name}", [variable.handle for variable in variables]
        names = ("var", "accum") if name.endswith("Momentum") else ("var", "m", "v")
        return getattr(tf1.raw_ops, name)(**dict(zip(names, variables)), use_locking=self._use_locking, **arguments)


class Around(Optimizer):
    """An optimizer that adds something to the steps of another."""

    @op_count_of_1_15
    def __init__(self, opt: Any, name: str, use_locking: bool = False) -> None:
        super().__init__(use_locking, name)
        self._opt = opt

    def compute_gradients(self, *args: Any, **kwargs: Any) -> Any:
        return self._opt.compute_gradients(*args, **kwargs)

    def get_slot(self, var: Any, name: str) -> Optional[Any]:
        return self._opt.get_slot(var, name)

    def get_slot_names(self) -> List[str]:
        return self._opt.get_slot_names()

    def variables(self) -> List[Any]:
        return self._opt.variables()
