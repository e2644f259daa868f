"""Optimizers that do something to the variables after each step of another optimizer."""

from typing import Any, Dict, Mapping, Optional, Sequence

from tf1compat._tf.contrib import variables_by_name
from tf1compat.aliases import Grad, Nested, Operation, Optimizer, Tensor, TensorLike, Variable
from tf1compat.legacy.api.contrib.opt.base import GradientPairs, OptimizerWrapper
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15


class MovingAverageOptimizer(OptimizerWrapper):
    @op_count_of_1_15
    def __init__(
        self,
        opt: Optimizer,
        average_decay: TensorLike = 0.9999,
        num_updates: Optional[TensorLike] = None,
        sequential_update: bool = True,
    ) -> None:
        super().__init__(opt, "MovingAverage")
        self._ema = tf1.train.ExponentialMovingAverage(average_decay, num_updates)
        self._sequential = sequential_update
        self._partners: Dict[str, str] = {}

    def apply_gradients(
        self, grads_and_vars: GradientPairs, global_step: Optional[Variable] = None, name: Optional[str] = None
    ) -> Operation:
        pairs = list(grads_and_vars)
        trained = [var for grad, var in pairs if grad is not None]
        step = self._opt.apply_gradients(pairs, global_step=global_step, name=name)
        with tf1.control_dependencies([step] if self._sequential else []):
            averaging = self._ema.apply(trained)
        averages = {var.op.name: self._ema.average(var).op.name for var in trained}
        self._partners = {**averages, **{average: var for var, average in averages.items()}}
        return tf1.group(step, averaging, name="train_with_avg")

    def swapping_saver(self, var_list: Nested = None, name: str = "swapping_saver", **kwargs: Any) -> "tf1.train.Saver":
        """Return a saver that stores each average under its variable's name, and the reverse."""
        if not self._partners:
            raise RuntimeError("call minimize() or apply_gradients() before swapping_saver()")
        variables = tf1.global_variables() if var_list is None else var_list
        entries = variables if isinstance(variables, dict) else variables_by_name(variables)
        # A partitioned variable is one entry, whose parts swap one by one.
        parts = {part.op.name: part for entry in entries.values() if isinstance(entry, list) for part in entry}
        known = {**entries, **parts}

        def partner(key: str) -> Variable:
            other = self._partners.get(key, key)
            if other not in known:
                raise ValueError(f"var_list has {key}, so it must also have {other}")
            return known[other]

        swapped = {
            key: [partner(part.op.name) for part in entry] if isinstance(entry, list) else partner(key)
            for key, entry in entries.items()
        }
        return tf1.train.Saver(swapped, name=name, **kwargs)


class VariableClippingOptimizer(OptimizerWrapper):
    @op_count_of_1_15
    def __init__(
        self,
        opt: Optimizer,
        vars_to_clip_dims: Mapping[Variable, Sequence[int]],
        max_norm: float,
        use_locking: bool = False,
        colocate_clip_ops_with_vars: bool = False,
        name: str = "VariableClipping",
    ) -> None:
        super().__init__(opt, name, use_locking)
        self._axes, self._max_norm = dict(vars_to_clip_dims), max_norm

    def apply_gradients(
        self, grads_and_vars: GradientPairs, global_step: Optional[Variable] = None, name: Optional[str] = None
    ) -> Operation:
        pairs = list(grads_and_vars)
        with tf1.name_scope(name, self.get_name()) as scope:
            step = self._opt.apply_gradients(pairs, global_step=global_step)
            with tf1.control_dependencies([step]):
                clips = [self._clip(grad, var) for grad, var in pairs if grad is not None and var in self._axes]
            return tf1.group(step, *clips, name=scope)

    def _clip(self, grad: Grad, var: Variable) -> Tensor:
        def excess(value: Tensor) -> Tensor:
            return value - tf1.clip_by_norm(value, self._max_norm, self._axes[var])

        if isinstance(grad, tf1.IndexedSlices) and 0 not in self._axes[var]:
            return tf1.scatter_sub(var, grad.indices, excess(tf1.gather(var, grad.indices)))
        return var.assign_sub(excess(var.read_value()))
