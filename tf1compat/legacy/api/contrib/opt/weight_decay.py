"""Weight decay that is applied to the weights directly, apart from the gradient (Loshchilov and Hutter, 2017)."""

from typing import Any, Optional, Set

from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15

__all__ = [
    "AdamWOptimizer",
    "DecoupledWeightDecayExtension",
    "MomentumWOptimizer",
    "extend_with_decoupled_weight_decay",
]

Adam: Any = tf1.train.AdamOptimizer
Momentum: Any = tf1.train.MomentumOptimizer
_Mixin: Any = object  # Its methods call those of the optimizer that comes after it.


class DecoupledWeightDecayExtension(_Mixin):
    """List it before an optimizer among the bases of a class."""

    def __init__(self, weight_decay: Any, *args: Any, **kwargs: Any) -> None:
        self._weight_decay = weight_decay
        self._decayed: Set[Any] = set()
        super().__init__(*args, **kwargs)

    def minimize(self, *args: Any, decay_var_list: Any = None, **kwargs: Any) -> Any:
        """`decay_var_list` has no effect here, as in TensorFlow 1.15: only `apply_gradients` obeys it."""
        return super().minimize(*args, **kwargs)

    @op_count_of_1_15
    def apply_gradients(
        self, grads_and_vars: Any, global_step: Any = None, name: Optional[str] = None, decay_var_list: Any = None
    ) -> Any:
        self._decayed = {id(var) for var in decay_var_list or ()}
        return super().apply_gradients(grads_and_vars, global_step=global_step, name=name)

    def _prepare(self) -> None:
        self._rate = self._weight_decay() if callable(self._weight_decay) else self._weight_decay
        self._weight_decay_tensor = tf1.convert_to_tensor(self._rate, name="weight_decay")
        super()._prepare()

    def _after_decay(self, grad: Any, var: Any, indices: Any = None) -> Any:
        """A context for the update of `var`, in which it or its rows at `indices` have already decayed."""
        if self._decayed and id(var) not in self._decayed:
            return tf1.control_dependencies([tf1.no_op()])
        with tf1.control_dependencies([grad]):  # Otherwise the gradient might be that of the decayed weights.
            if indices is None:
                decay = var.assign_sub(self._rate * var, self._use_locking)
            else:
                decay = tf1.scatter_add(var, indices, -self._rate * tf1.gather(var, indices))
        return tf1.control_dependencies([decay])

    def _apply_dense(self, grad: Any, var: Any) -> Any:
        with self._after_decay(grad, var):
            return super()._apply_dense(grad, var)

    def _resource_apply_dense(self, grad: Any, var: Any) -> Any:
        with self._after_decay(grad, var):
            return super()._resource_apply_dense(grad, var)

    def _apply_sparse(self, grad: Any, var: Any) -> Any:
        with self._after_decay(grad.values, var, grad.indices):
            return super()._apply_sparse(grad, var)

    def _resource_apply_sparse(self, grad: Any, var: Any, indices: Any) -> Any:
        with self._after_decay(grad, var, indices):
            return super()._resource_apply_sparse(grad, var, indices)


def extend_with_decoupled_weight_decay(base_optimizer: type) -> type:
    return type("OptimizerWithDecoupledWeightDecay", (DecoupledWeightDecayExtension, base_optimizer), {})


class AdamWOptimizer(DecoupledWeightDecayExtension, Adam):
    def __init__(
        self,
        weight_decay: Any,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "AdamW",
    ) -> None:
        super().__init__(weight_decay, learning_rate, beta1, beta2, epsilon, use_locking, name)


class MomentumWOptimizer(DecoupledWeightDecayExtension, Momentum):
    def __init__(
        self,
        weight_decay: Any,
        learning_rate: Any,
        momentum: Any,
        use_locking: bool = False,
        name: str = "MomentumW",
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(weight_decay, learning_rate, momentum, use_locking, name, use_nesterov)
