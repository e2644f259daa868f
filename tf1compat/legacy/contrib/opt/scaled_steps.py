"""Optimizers that rescale the plain gradient step: per layer (LARS), or by agreement with its running mean."""

import math
from typing import Any, List, Optional, Sequence, Tuple

from tf1compat.legacy.contrib.opt.base import Optimizer, TwoRules
from tf1compat.legacy.namespace import tf1

__all__ = ["AddSignOptimizer", "LARSOptimizer", "PowerSignOptimizer"]


class LARSOptimizer(TwoRules, Optimizer):
    def __init__(
        self,
        learning_rate: Any,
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
        super().__init__(False, name)
        self._rate, self._momentum, self._weight_decay = learning_rate, momentum, weight_decay
        self._trust, self._epsilon, self._skipped, self._nesterov = eeta, epsilon, skip_list or (), use_nesterov

    def _create_slots(self, var_list: List[Any]) -> None:
        for var in var_list:
            self._zeros_slot(var, "momentum", self.get_name())

    def compute_lr(self, grad: Any, var: Any) -> Tuple[Any, Any]:
        """The learning rate for `var`, and its gradient with weight decay."""
        if any(part in var.name for part in self._skipped):
            return self._rate, grad
        weight, slope = tf1.norm(var), tf1.norm(grad)
        ratio = self._trust * weight / (slope + self._weight_decay * weight + self._epsilon)
        ratio = tf1.where(tf1.minimum(weight, slope) > 0, ratio, tf1.ones_like(ratio))
        return self._rate * ratio, grad + self._weight_decay * var

    def _with_momentum(self, kernel: str, var: Any, **arguments: Any) -> Any:
        variables = [var, self.get_slot(var, "momentum")]
        return self._kernel(kernel, variables, momentum=self._momentum, use_nesterov=self._nesterov, **arguments)

    def _dense(self, grad: Any, var: Any) -> Any:
        rate, grad = self.compute_lr(grad, var)
        return self._with_momentum("ApplyMomentum", var, lr=1.0, grad=rate * grad)

    def _sparse(self, rows: Any, var: Any, indices: Any) -> Any:
        return self._with_momentum("SparseApplyMomentum", var, lr=self._rate, grad=rows, indices=indices)


class _SignOptimizer(TwoRules, Optimizer):
    """A subclass defines `_factor(agreement)`, where the agreement of signs runs from -1 to 1."""

    def __init__(self, learning_rate: Any, beta: Any, sign_decay_fn: Any, use_locking: bool, name: str) -> None:
        super().__init__(use_locking, name)
        self._rate, self._beta, self._sign_decay_fn = learning_rate, beta, sign_decay_fn

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: Optional[str] = None) -> Any:
        self._sign_decay = self._sign_decay_fn(global_step) if self._sign_decay_fn else 1.0
        return super().apply_gradients(grads_and_vars, global_step, name)

    def _create_slots(self, var_list: List[Any]) -> None:
        for var in var_list:
            self._zeros_slot(var, "m", self.get_name())

    def _dense(self, grad: Any, var: Any) -> Any:
        rate, beta, decay = (tf1.cast(it, grad.dtype) for it in (self._rate, self._beta, self._sign_decay))
        slot = self.get_slot(var, "m")
        mean = slot.assign(beta * slot + (1 - beta) * grad, self._use_locking)
        factor = self._factor(decay * tf1.sign(mean) * tf1.sign(grad))
        return tf1.group(var.assign_sub(rate * factor * grad, self._use_locking))

    def _sparse(self, rows: Any, var: Any, indices: Any) -> Any:
        return self._dense(tf1.unsorted_segment_sum(rows, indices, tf1.shape(var)[0]), var)


class AddSignOptimizer(_SignOptimizer):
    def __init__(
        self,
        learning_rate: Any = 0.1,
        alpha: Any = 1.0,
        beta: Any = 0.9,
        sign_decay_fn: Any = None,
        use_locking: bool = False,
        name: str = "AddSignOptimizer",
    ) -> None:
        super().__init__(learning_rate, beta, sign_decay_fn, use_locking, name)
        self._alpha = alpha

    def _factor(self, agreement: Any) -> Any:
        return self._alpha + agreement


class PowerSignOptimizer(_SignOptimizer):
    def __init__(
        self,
        learning_rate: Any = 0.1,
        base: float = math.e,
        beta: Any = 0.9,
        sign_decay_fn: Any = None,
        use_locking: bool = False,
        name: str = "PowerSignOptimizer",
    ) -> None:
        super().__init__(learning_rate, beta, sign_decay_fn, use_locking, name)
        self._base = base

    def _factor(self, agreement: Any) -> Any:
        return tf1.exp(math.log(self._base) * agreement)
