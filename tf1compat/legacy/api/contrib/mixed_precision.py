"""`tf.contrib.mixed_precision`: scaling the loss so that float16 gradients don't underflow."""

import abc
from typing import Any, Optional, Union

from tf1compat.aliases import Function, Operation, Optimizer, Tensor, TensorLike, Variable
from tf1compat.legacy.api.contrib.opt.base import GradientPairs, OptimizerWrapper
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, op_count_of_1_15


class LossScaleManager(abc.ABC):
    @abc.abstractmethod
    def get_loss_scale(self) -> Tensor: ...

    @abc.abstractmethod
    def update_loss_scale(self, finite_grads: TensorLike) -> Operation: ...


class FixedLossScaleManager(LossScaleManager):
    def __init__(self, loss_scale: float) -> None:
        if loss_scale < 1:
            raise ValueError(f"loss_scale must be at least 1, not {loss_scale}")
        self._loss_scale = tf1.constant(loss_scale, tf1.float32)

    def get_loss_scale(self) -> Tensor:
        return self._loss_scale

    def update_loss_scale(self, finite_grads: TensorLike) -> Operation:
        return tf1.no_op()


class ExponentialUpdateLossScaleManager(LossScaleManager):
    """A loss scale that grows after a run of finite steps, and shrinks after enough overflows."""

    def __init__(
        self,
        init_loss_scale: TensorLike,
        incr_every_n_steps: int,
        decr_every_n_nan_or_inf: int = 2,
        incr_ratio: float = 2,
        decr_ratio: float = 0.8,
    ) -> None:
        self._limits, self._ratios = (incr_every_n_steps, decr_every_n_nan_or_inf), (incr_ratio, decr_ratio)
        self._loss_scale = tf1.Variable(tf1.to_float(init_loss_scale), trainable=False, name="loss_scale")
        self._good, self._bad = (tf1.Variable(0, trainable=False, name=name) for name in ("good_steps", "bad_steps"))

    def get_loss_scale(self) -> Tensor:
        return self._loss_scale

    def update_loss_scale(self, finite_grads: TensorLike) -> Operation:
        finite, scale = tf1.convert_to_tensor(finite_grads), self._loss_scale
        good, bad = tf1.where(finite, self._good + 1, 0), self._bad + tf1.to_int32(~finite)
        due = tf1.where(finite, good >= self._limits[0], bad >= self._limits[1])
        changed = tf1.where(finite, scale * self._ratios[0], tf1.maximum(scale * self._ratios[1], 1))
        count_unbuilt(55)  # TF1 chose with nested conds.
        return tf1.group(
            scale.assign(tf1.where(due & tf1.is_finite(changed), changed, scale)),
            self._good.assign(tf1.where(due, 0, good)),
            self._bad.assign(tf1.where(due, 0, bad)),
        )


class LossScaleOptimizer(OptimizerWrapper):
    """An optimizer that scales the loss, and skips each step whose gradients are not finite."""

    @op_count_of_1_15
    def __init__(self, opt: Optimizer, loss_scale_manager: LossScaleManager) -> None:
        super().__init__(opt, "LossScale")
        self._manager = loss_scale_manager

    def compute_gradients(self, loss: Union[Tensor, Function], *args: Any, **kwargs: Any) -> GradientPairs:
        scale = self._manager.get_loss_scale()

        def times(value: Tensor, factor: TensorLike) -> Tensor:
            return tf1.convert_to_tensor(value) * tf1.cast(factor, value.dtype.base_dtype)

        scaled = (lambda: times(loss(), scale)) if callable(loss) else times(loss, scale)
        pairs = self._opt.compute_gradients(scaled, *args, **kwargs)
        inverse = tf1.reciprocal(scale)
        return [(None if grad is None else times(grad, inverse), var) for grad, var in pairs]

    def apply_gradients(
        self, grads_and_vars: GradientPairs, global_step: Optional[Variable] = None, name: Optional[str] = None
    ) -> Operation:
        pairs = list(grads_and_vars)
        finite = tf1.reduce_all([tf1.reduce_all(tf1.is_finite(grad)) for grad, _ in pairs if grad is not None])
        step = tf1.cond(finite, lambda: self._opt.apply_gradients(pairs, global_step, name), tf1.no_op)
        return tf1.group(step, self._manager.update_loss_scale(finite))
