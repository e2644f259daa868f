"""Optimizers that rescale the plain gradient step: per layer (LARS), or by agreement with its running mean."""

import math
from typing import Any, Dict, List, Optional, Sequence, Tuple

from tf1compat.legacy.api.contrib.opt.base import Optimizer, TwoRules
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt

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

    def _prepare(self) -> None:
        self._rate_t, self._momentum_t = tf1.convert_to_tensor(self._rate), tf1.convert_to_tensor(self._momentum)

    def compute_lr(self, grad: Any, var: Any) -> Tuple[Any, Any]:
        """The learning rate for `var`, and its gradient with weight decay."""
        if any(part in var.name for part in self._skipped):
            return self._rate, grad
        weight, slope = tf1.norm(var, 2), tf1.norm(grad, 2)
        ratio = self._trust * weight / (slope + self._weight_decay * weight + self._epsilon)
        ratio = tf1.where(weight > 0, tf1.where(slope > 0, ratio, 1.0), 1.0)
        return self._rate * ratio, grad + self._weight_decay * var

    def _with_momentum(self, kernel: str, var: Any, **arguments: Any) -> Any:
        variables = [var, self.get_slot(var, "momentum")]
        return self._kernel(kernel, variables, use_nesterov=self._nesterov, **arguments)

    def _dense(self, grad: Any, var: Any) -> Any:
        rate, grad = self.compute_lr(grad, var)
        return self._with_momentum("ApplyMomentum", var, lr=1.0, grad=grad * rate, momentum=self._momentum)

    def _sparse(self, rows: Any, var: Any, indices: Any) -> Any:
        rate, momentum = tf1.cast(self._rate_t, rows.dtype), tf1.cast(self._momentum_t, rows.dtype)
        return self._with_momentum("SparseApplyMomentum", var, lr=rate, grad=rows, indices=indices, momentum=momentum)


class _SignOptimizer(TwoRules, Optimizer):
    """Scales each step by a factor that grows with the agreement of two signs, which runs from -1 to 1."""

    #: The kernel for dense gradients, and the name under which it takes the constant of `_factor`.
    KERNEL: str
    CONSTANT: str

    def __init__(
        self, learning_rate: Any, constant: Any, beta: Any, sign_decay_fn: Any, use_locking: bool, name: str
    ) -> None:
        super().__init__(use_locking, name)
        self._given, self._sign_decay_fn = {"lr": learning_rate, self.CONSTANT: constant, "beta": beta}, sign_decay_fn

    def _factor(self, constant: Any, agreement: Any) -> Any:
        raise NotImplementedError

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: Optional[str] = None) -> Any:
        self._given["sign_decay"] = self._sign_decay_fn(global_step) if self._sign_decay_fn else 1.0
        return super().apply_gradients(grads_and_vars, global_step, name)

    def _create_slots(self, var_list: List[Any]) -> None:
        for var in var_list:
            self._zeros_slot(var, "m", self.get_name())

    def _prepare(self) -> None:
        self._tensors = {name: tf1.convert_to_tensor(value) for name, value in self._given.items()}

    def _settings(self, dtype: Any) -> Dict[str, Any]:
        return {name: tf1.cast(value, dtype) for name, value in self._tensors.items()}

    def _dense(self, grad: Any, var: Any) -> Any:
        return self._kernel(self.KERNEL, [var, self.get_slot(var, "m")], grad=grad, **self._settings(grad.dtype))

    def _sparse(self, rows: Any, var: Any, indices: Any) -> Any:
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
        learning_rate: Any = 0.1,
        alpha: Any = 1.0,
        beta: Any = 0.9,
        sign_decay_fn: Any = None,
        use_locking: bool = False,
        name: str = "AddSignOptimizer",
    ) -> None:
        super().__init__(learning_rate, alpha, beta, sign_decay_fn, use_locking, name)

    def _factor(self, constant: Any, agreement: Any) -> Any:
        return constant + agreement


class PowerSignOptimizer(_SignOptimizer):
    KERNEL, CONSTANT = "ApplyPowerSign", "logbase"

    def __init__(
        self,
        learning_rate: Any = 0.1,
        base: float = math.e,
        beta: Any = 0.9,
        sign_decay_fn: Any = None,
        use_locking: bool = False,
        name: str = "PowerSignOptimizer",
    ) -> None:
        super().__init__(learning_rate, math.log(base), beta, sign_decay_fn, use_locking, name)

    def _factor(self, constant: Any, agreement: Any) -> Any:
        return math.e ** (constant * agreement)
