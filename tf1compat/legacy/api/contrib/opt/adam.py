"""Variants of Adam."""

from typing import Any, List, Tuple

from tf1compat._tf.contrib import AdamState, adam_state
from tf1compat.aliases import Operation, Optimizer, Tensor, Variable
from tf1compat.legacy.api.contrib.opt.base import DenseAndSparseUpdates, is_resource
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt
from tf1compat.signatures import OldSignature, wrapped

Adam: Any = tf1.train.AdamOptimizer


def _with_moments(optimizer: Optimizer, var: Variable) -> List[Variable]:
    return [var, optimizer.get_slot(var, "m"), optimizer.get_slot(var, "v")]


def _step_size(state: AdamState) -> Tensor:
    return state.lr * tf1.sqrt(1 - state.beta2_power) / (1 - state.beta1_power)


def _decay_rows(slot: Variable, indices: Tensor, decay: Tensor, rows: Tensor) -> Tensor:
    return decay * tf1.gather(slot, indices) + (1 - decay) * rows


def _write_rows(variables: List[Variable], indices: Tensor, step: Tensor, *moments: Tensor) -> Operation:
    var, *slots = variables
    updates = [tf1.scatter_update(slot, indices, rows) for slot, rows in zip(slots, moments)]
    return tf1.group(tf1.scatter_sub(var, indices, step), *updates)


class _AdamVariant(DenseAndSparseUpdates, Adam):
    _NESTEROV = False

    def _dense(self, grad: Tensor, var: Variable) -> Operation:
        state = adam_state(self, var.dtype)._asdict()
        return self._kernel("ApplyAdam", _with_moments(self, var), grad=grad, use_nesterov=self._NESTEROV, **state)


class LazyAdamOptimizer(_AdamVariant):
    """An Adam that leaves alone the rows that a sparse gradient doesn't touch, and their moments too."""

    def _sparse(self, rows: Tensor, var: Variable, indices: Tensor) -> Operation:
        state, variables = adam_state(self, var.dtype), _with_moments(self, var)
        mean = _decay_rows(variables[1], indices, state.beta1, rows)
        square = _decay_rows(variables[2], indices, state.beta2, tf1.square(rows))
        step = _step_size(state) * mean / (tf1.sqrt(square) + state.epsilon)
        # TF1 gathered the new moments back from reference variables, and did not read resource variables again.
        count_unbuilt(-3 if is_resource(var) else 4)
        return _write_rows(variables, indices, step, mean, square)


class NadamOptimizer(_AdamVariant):
    _NESTEROV = True

    def _sparse(self, rows: Tensor, var: Variable, indices: Tensor) -> Operation:
        """Decay all moments, but move only the rows that have a gradient."""
        state, (_, means, squares) = adam_state(self, var.dtype), _with_moments(self, var)

        def updated(slot: Variable, decay: Tensor, values: Tensor) -> Tensor:
            with tf1.control_dependencies([slot.assign(decay * slot, self._use_locking)]):
                return tf1.gather(tf1.convert_to_tensor(tf1.scatter_add(slot, indices, (1 - decay) * values)), indices)

        ahead = state.beta1 * updated(means, state.beta1, rows) + (1 - state.beta1) * rows
        scale = tf1.sqrt(updated(squares, state.beta2, tf1.square(rows))) + state.epsilon
        count_unbuilt(-4 if is_resource(var) else -2)  # TF1 shared a term, and read resource variables less often.
        return tf1.group(tf1.scatter_sub(var, indices, _step_size(state) * ahead / scale))


class AdaMaxOptimizer(DenseAndSparseUpdates, Adam):
    """An Adam that scales by a decaying maximum of the gradient, not by its root mean square."""

    __init__ = wrapped(Adam.__init__, OldSignature(defaults={"name": "AdaMax"}))

    def _create_slots(self, var_list: List[Variable]) -> None:
        first = min(var_list, key=lambda var: var.name)
        self._power = self._create_non_slot_variable(self._beta1, "beta1_power", colocate_with=first)
        for var in var_list:
            for slot in "mv":
                self._zeros_slot(var, slot, self.get_name())

    def _get_beta_accumulators(self) -> Variable:
        return self._power

    def _settings(self, var: Variable) -> Tuple[Tensor, ...]:
        values = self._power, self._lr_t, self._beta1_t, self._beta2_t, self._epsilon_t
        return tuple(tf1.cast(value, var.dtype.base_dtype) for value in values)

    def _dense(self, grad: Tensor, var: Variable) -> Operation:
        settings = dict(zip(("beta1_power", "lr", "beta1", "beta2", "epsilon"), self._settings(var)))
        return self._kernel("ApplyAdaMax", _with_moments(self, var), grad=grad, **settings)

    def _sparse(self, rows: Tensor, var: Variable, indices: Tensor) -> Operation:
        (power, rate, beta1, beta2, epsilon), variables = self._settings(var), _with_moments(self, var)
        mean = _decay_rows(variables[1], indices, beta1, rows)
        peak = tf1.maximum(beta2 * tf1.gather(variables[2], indices), tf1.abs(rows))
        count_unbuilt(1)  # TF1 negated the step and added it.
        return _write_rows(variables, indices, rate / (1 - power) * mean / (peak + epsilon), mean, peak)

    def _finish(self, update_ops: List[Operation], name_scope: str) -> Operation:
        with tf1.control_dependencies(update_ops):
            advanced = self._power.assign(self._power * self._beta1_t, self._use_locking)
        return tf1.group(*update_ops, advanced, name=name_scope)
