"""Optimizers that rescale the plain gradient step: per layer (LARS), or by agreement with its running mean."""

import math
from typing import Any, Dict, List, Optional, Sequence, Tuple

from tf1compat.aliases import DType, Function, Operation, Tensor, TensorLike, Variable
from tf1compat.legacy.api.contrib.opt.base import BaseOptimizer, DenseAndSparseUpdates, GradientPairs
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt


class _OneSlotOptimizer(DenseAndSparseUpdates, BaseOptimizer):
    """An optimizer with one slot for each variable. `hyperparameters` have the names that its kernel gives them."""

    SLOT: str

    def __init__(self, use_locking: bool, name: str, hyperparameters: Dict[str, TensorLike]) -> None:
        super().__init__(use_locking, name)
        self._hyperparameters = hyperparameters

    def _create_slots(self, var_list: List[Variable]) -> None:
        for var in var_list:
            self._zeros_slot(var, self.SLOT, self.get_name())

    def _prepare(self) -> None:
        self._tensors = {name: tf1.convert_to_tensor(value) for name, value in self._hyperparameters.items()}

    def _settings(self, dtype: DType) -> Dict[str, Tensor]:
        return {name: tf1.cast(value, dtype) for name, value in self._tensors.items()}

    def _update(self, kernel: str, var: Variable, **arguments: Any) -> Operation:
        return self._kernel(kernel, [var, self.get_slot(var, self.SLOT)], **arguments)


class LARSOptimizer(_OneSlotOptimizer):
    SLOT = "momentum"

    def __init__(
        self,
        learning_rate: TensorLike,
        momentum: float = 0.9,
        weight_decay: float = 0.0001,
        eeta: float = 0.001,
        epsilon: float = 0.0,
        name: str = "LARSOptimizer",
        skip_list: Optional[Sequence[str]] = None,
        use_nesterov: bool = False,
    ) -> None:
        if min(momentum, weight_decay) < 0:
            raise ValueError(f"momentum ({momentum}) and weight_decay ({weight_decay}) cannot be negative")
        super().__init__(False, name, {"lr": learning_rate, "momentum": momentum})
        self._rate, self._momentum, self._weight_decay = learning_rate, momentum, weight_decay
        self._trust, self._epsilon, self._skipped, self._nesterov = eeta, epsilon, skip_list or (), use_nesterov

    def compute_lr(self, grad: Tensor, var: Variable) -> Tuple[Tensor, Tensor]:
        """Return the learning rate for `var`, and its gradient with weight decay."""
        if any(part in var.name for part in self._skipped):
            return self._rate, grad
        weight, slope = tf1.norm(var, 2), tf1.norm(grad, 2)
        ratio = self._trust * weight / (slope + self._weight_decay * weight + self._epsilon)
        ratio = tf1.where(weight > 0, tf1.where(slope > 0, ratio, 1.0), 1.0)
        return self._rate * ratio, grad + self._weight_decay * var

    def _dense(self, grad: Tensor, var: Variable) -> Operation:
        rate, grad = self.compute_lr(grad, var)
        one, momentum = (tf1.cast(value, grad.dtype) for value in (1.0, self._momentum))
        arguments = {"lr": one, "grad": grad * rate, "momentum": momentum}
        return self._update("ApplyMomentum", var, use_nesterov=self._nesterov, **arguments)

    def _sparse(self, rows: Tensor, var: Variable, indices: Tensor) -> Operation:
        arguments = {"grad": rows, "indices": indices, **self._settings(rows.dtype)}
        return self._update("SparseApplyMomentum", var, use_nesterov=self._nesterov, **arguments)


class _SignOptimizer(_OneSlotOptimizer):
    """An optimizer that takes longer steps where the signs of the gradient and of its running mean agree."""

    #: The kernel for dense gradients, and the name under which it takes the constant of `_factor`.
    KERNEL: str
    CONSTANT: str
    SLOT = "m"
    _sign_decay_fn: Optional[Function]

    def _factor(self, constant: Tensor, agreement: Tensor) -> Tensor:
        raise NotImplementedError

    def apply_gradients(
        self, grads_and_vars: GradientPairs, global_step: Optional[Variable] = None, name: Optional[str] = None
    ) -> Operation:
        self._hyperparameters["sign_decay"] = self._sign_decay_fn(global_step) if self._sign_decay_fn else 1.0
        return super().apply_gradients(grads_and_vars, global_step, name)

    def _dense(self, grad: Tensor, var: Variable) -> Operation:
        return self._update(self.KERNEL, var, grad=grad, **self._settings(grad.dtype))

    def _sparse(self, rows: Tensor, var: Variable, indices: Tensor) -> Operation:
        settings, slot = self._settings(rows.dtype), self.get_slot(var, "m")
        grad = tf1.unsorted_segment_sum(rows, indices, tf1.shape(var)[0])
        count_unbuilt(-1)  # TF1 had that shape from the gradient.
        mean = slot.assign(settings["beta"] * slot + (1 - settings["beta"]) * grad, self._use_locking)
        agreement = settings["sign_decay"] * tf1.gather(tf1.sign(mean), indices) * tf1.sign(rows)
        step = settings["lr"] * self._factor(settings[self.CONSTANT], agreement) * rows
        return tf1.group(tf1.scatter_sub(var, indices, step, self._use_locking))


class AddSignOptimizer(_SignOptimizer):
    KERNEL, CONSTANT = "ApplyAddSign", "alpha"

    def __init__(
        self,
        learning_rate: TensorLike = 0.1,
        alpha: TensorLike = 1.0,
        beta: TensorLike = 0.9,
        sign_decay_fn: Optional[Function] = None,
        use_locking: bool = False,
        name: str = "AddSignOptimizer",
    ) -> None:
        super().__init__(use_locking, name, {"lr": learning_rate, "alpha": alpha, "beta": beta})
        self._sign_decay_fn = sign_decay_fn

    def _factor(self, constant: Tensor, agreement: Tensor) -> Tensor:
        return constant + agreement


class PowerSignOptimizer(_SignOptimizer):
    KERNEL, CONSTANT = "ApplyPowerSign", "logbase"

    def __init__(
        self,
        learning_rate: TensorLike = 0.1,
        base: float = math.e,
        beta: TensorLike = 0.9,
        sign_decay_fn: Optional[Function] = None,
        use_locking: bool = False,
        name: str = "PowerSignOptimizer",
    ) -> None:
        super().__init__(use_locking, name, {"lr": learning_rate, "logbase": math.log(base), "beta": beta})
        self._sign_decay_fn = sign_decay_fn

    def _factor(self, constant: Tensor, agreement: Tensor) -> Tensor:
        return math.e ** (constant * agreement)
