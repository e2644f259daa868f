"""Weight decay that is applied to the weights directly, apart from the gradient (Loshchilov and Hutter, 2017)."""

from typing import Any, ContextManager, Optional, Sequence, Set

from tf1compat.aliases import Grad, Operation, Tensor, TensorLike, Variable
from tf1compat.legacy.api.contrib.opt.base import GradientPairs
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15
from tf1compat.signatures import OldSignature

Adam: Any = tf1.train.AdamOptimizer
Momentum: Any = tf1.train.MomentumOptimizer
_Mixin: Any = object  # Its methods call those of the optimizer that comes after it.


class DecoupledWeightDecayExtension(_Mixin):
    """A mixin that decays the weights before each update. List it before an optimizer among the bases of a class."""

    def __init__(self, weight_decay: TensorLike, *args: Any, **kwargs: Any) -> None:
        self._weight_decay = weight_decay
        self._decayed: Set[int] = set()
        super().__init__(*args, **kwargs)

    def minimize(self, *args: Any, decay_var_list: Optional[Sequence[Variable]] = None, **kwargs: Any) -> Operation:
        """Minimize the loss. As in TensorFlow 1.15, `decay_var_list` has an effect only in `apply_gradients`."""
        return super().minimize(*args, **kwargs)

    @op_count_of_1_15
    def apply_gradients(
        self,
        grads_and_vars: GradientPairs,
        global_step: Optional[Variable] = None,
        name: Optional[str] = None,
        decay_var_list: Optional[Sequence[Variable]] = None,
    ) -> Operation:
        self._decayed = {id(var) for var in decay_var_list or ()}
        return super().apply_gradients(grads_and_vars, global_step=global_step, name=name)

    def _prepare(self) -> None:
        self._rate = self._weight_decay() if callable(self._weight_decay) else self._weight_decay
        self._weight_decay_tensor = tf1.convert_to_tensor(self._rate, name="weight_decay")
        super()._prepare()

    def _after_decay(self, grad: Tensor, var: Variable, indices: Optional[Tensor] = None) -> ContextManager[None]:
        """Return a context for the update of `var`, in which it or its rows at `indices` have already decayed."""
        if self._decayed and id(var) not in self._decayed:
            return tf1.control_dependencies([tf1.no_op()])
        with tf1.control_dependencies([grad]):  # Otherwise the gradient might be that of the decayed weights.
            if indices is None:
                decay = var.assign_sub(self._rate * var, self._use_locking)
            else:
                decay = tf1.scatter_add(var, indices, -self._rate * tf1.gather(var, indices))
        return tf1.control_dependencies([decay])

    def _apply_dense(self, grad: Tensor, var: Variable) -> Operation:
        with self._after_decay(grad, var):
            return super()._apply_dense(grad, var)

    def _resource_apply_dense(self, grad: Tensor, var: Variable) -> Operation:
        with self._after_decay(grad, var):
            return super()._resource_apply_dense(grad, var)

    def _apply_sparse(self, grad: Grad, var: Variable) -> Operation:
        with self._after_decay(grad.values, var, grad.indices):
            return super()._apply_sparse(grad, var)

    def _resource_apply_sparse(self, grad: Tensor, var: Variable, indices: Tensor) -> Operation:
        with self._after_decay(grad, var, indices):
            return super()._resource_apply_sparse(grad, var, indices)


def extend_with_decoupled_weight_decay(base_optimizer: type) -> type:
    return type("OptimizerWithDecoupledWeightDecay", (DecoupledWeightDecayExtension, base_optimizer), {})


class AdamWOptimizer(DecoupledWeightDecayExtension, Adam):
    def __init__(self, weight_decay: TensorLike, *args: Any, **kwargs: Any) -> None:
        options = OldSignature("learning_rate beta1 beta2 epsilon use_locking name").keywords(args, kwargs)
        super().__init__(weight_decay, **{"name": "AdamW", **options})


class MomentumWOptimizer(DecoupledWeightDecayExtension, Momentum):
    def __init__(self, weight_decay: TensorLike, *args: Any, **kwargs: Any) -> None:
        options = OldSignature("learning_rate momentum use_locking name use_nesterov").keywords(args, kwargs)
        super().__init__(weight_decay, **{"name": "MomentumW", **options})
