"""Optimizers that leave out some of their updates, and one whose count of steps is the global step."""

import contextlib
import functools
from typing import Any, Iterator, List, Tuple

from tf1compat._tf.contrib import set_flag
from tf1compat.aliases import Function, Grad, Operation, Optimizer, Tensor, TensorLike, Variable
from tf1compat.legacy.api.contrib.opt.adam import LazyAdamOptimizer
from tf1compat.legacy.api.contrib.opt.base import GradientPairs, OptimizerWrapper
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count

_Adagrad: Any = tf1.train.AdagradOptimizer
_Adam: Any = tf1.train.AdamOptimizer


class RegAdagradOptimizer(_Adagrad):
    """Adagrad whose accumulators stay as they are for the updates that are built under `avoid_updating_slots`."""

    def __init__(
        self,
        learning_rate: TensorLike,
        initial_accumulator_value: float = 0.1,
        use_locking: bool = False,
        name: str = "RegAdagrad",
    ) -> None:
        super().__init__(learning_rate, initial_accumulator_value, use_locking, name)
        self._updates_slots = True

    @contextlib.contextmanager
    def avoid_updating_slots(self) -> Iterator[None]:
        earlier, self._updates_slots = self._updates_slots, False
        try:
            yield
        finally:
            self._updates_slots = earlier

    def _as_chosen(self, update: Any) -> Any:
        set_flag(update, "update_slots", self._updates_slots)
        return update

    def _apply_dense(self, *args: Any) -> Tensor:
        return self._as_chosen(super()._apply_dense(*args))

    def _apply_sparse(self, *args: Any) -> Tensor:
        return self._as_chosen(super()._apply_sparse(*args))

    def _resource_apply_dense(self, *args: Any) -> Operation:
        return self._as_chosen(super()._resource_apply_dense(*args))

    def _resource_apply_sparse(self, *args: Any) -> Operation:
        return self._as_chosen(super()._resource_apply_sparse(*args))


class AdamGSOptimizer(_Adam):
    def __init__(self, global_step: TensorLike = 0, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._global_step = global_step

    @other_op_count
    def _create_slots(self, var_list: List[Variable]) -> None:
        for variable in var_list:
            for name in ("m", "v"):
                self._zeros_slot(variable, name, self._name)

    def _get_beta_accumulators(self) -> Tuple[Tensor, Tensor]:
        return self._powers

    def _prepare(self) -> None:
        super()._prepare()
        count = tf1.cast(self._global_step, tf1.float32) + 1
        self._powers = self._beta1_t**count, self._beta2_t**count

    def _finish(self, update_ops: List[Operation], name_scope: str) -> Operation:
        return tf1.group(*update_ops, name=name_scope)


class LazyAdamGSOptimizer(AdamGSOptimizer, LazyAdamOptimizer):
    pass


class MultitaskOptimizerWrapper(OptimizerWrapper):
    """Leaves a variable and its slots alone in a step in which its whole gradient is zero."""

    def __init__(self, opt: Optimizer) -> None:
        super().__init__(opt, opt.get_name())
        for name in ("_apply_dense", "_resource_apply_dense", "_apply_sparse", "_resource_apply_sparse"):
            setattr(opt, name, functools.partial(_unless_zero, getattr(opt, name)))

    def apply_gradients(self, *args: Any, **kwargs: Any) -> Operation:
        return self._opt.apply_gradients(*args, **kwargs)


@other_op_count
def _unless_zero(apply: Function, grad: Grad, *args: Any) -> Operation:
    return tf1.cond(_is_zero(grad), tf1.no_op, lambda: tf1.group(apply(grad, *args)))


def _is_zero(grad: Grad) -> Tensor:
    return tf1.equal(tf1.count_nonzero(getattr(grad, "values", grad)), 0)


def clip_gradients_by_global_norm(gradients_variables: GradientPairs, clip_norm: float = 20.0) -> Tuple[list, Tensor]:
    gradients, variables = zip(*gradients_variables)
    clipped, norm = tf1.clip_by_global_norm(gradients, clip_norm)
    return list(zip(clipped, variables)), norm
