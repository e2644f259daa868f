"""The private state of optimizers, for their old update rules."""

from typing import Any, Tuple

from tf1compat._tf import v1


def adadelta_settings(optimizer: Any) -> Tuple[Any, Any, Any]:
    """The learning rate, rho and epsilon, as tensors."""
    return optimizer._lr_t, optimizer._rho_t, optimizer._epsilon_t


def make_ftrl_slots(optimizer: Any, variable: Any) -> None:
    with v1.colocate_with(variable):
        start = v1.constant(optimizer._initial_accumulator_value, variable.dtype, variable.shape)
        optimizer._get_or_make_slot(variable, start, "accum", optimizer._accum_name or optimizer._name)
        optimizer._zeros_slot(variable, "linear", optimizer._linear_name or optimizer._name)


def apply_sparse(optimizer: Any, rows: Any, variable: Any) -> Any:
    return optimizer._apply_sparse(rows, variable)
