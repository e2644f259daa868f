"""Optimizers that take the steps of `tf.train`'s, and its schedules."""

import math

import keras
import tensorflow as tf

from tf1compat.port.support.layers import update_moving_averages
from tf1compat.port.support.ops import gradients
from tf1compat.port.support.scopes import get_global_step, once
from tf1compat.port.support.variables import tf_variable, trainable_variables_of


def gradients_and_variables(loss, variables=None, tape=None):
    """Return pairs of a gradient and its variable. By default, all trainable variables that the step has read."""
    if variables is None:
        variables = tape.watched_variables() if tape else trainable_variables_of(list(loss.graph._watched_variables))
    variables = tf.nest.flatten(variables)
    return list(zip(tape.gradient(loss, variables) if tape else gradients(loss, variables), variables))


def apply_gradients(optimizer, pairs, step=None):
    optimizer.apply_gradients(pairs)
    if step is not None:
        step.assign_add(1)


def with_learning_rate(optimizer, learning_rate):
    optimizer.learning_rate = learning_rate
    return optimizer


def create_train_op(total_loss, optimizer, global_step, variables_to_train=None, clip_gradient_norm=0):
    """Update the moving averages, take a step, and return the loss before it."""
    pairs = [pair for pair in gradients_and_variables(total_loss, variables_to_train) if pair[0] is not None]
    if clip_gradient_norm:
        pairs = [(tf.clip_by_norm(gradient, clip_gradient_norm), variable) for gradient, variable in pairs]
    update_moving_averages()
    apply_gradients(optimizer, pairs, global_step)
    return total_loss


class CustomOptimizer:
    """The base of an optimizer that has an `apply_gradients` of its own."""

    def __init__(self, use_locking=False, name=None):
        self._name = name

    def compute_gradients(self, loss, var_list=None):
        return gradients_and_variables(loss, var_list)

    def minimize(self, loss, global_step=None, var_list=None):
        return self.apply_gradients(self.compute_gradients(loss, var_list), global_step=global_step)


class Optimizer(keras.optimizers.Optimizer):
    """A subclass gives its slots' starting values, and says how a variable and its slots change.

    Unlike a stock optimizer, it may be given other variables in each call.
    """

    # Whether a sparse gradient, such as an embedding's, leaves the other rows and their slots alone.
    lazy = True
    starts = ()

    def __init__(self, learning_rate=0.001, use_locking=False, name=None):
        super().__init__(learning_rate=float(learning_rate))
        vars(self)["slots"] = {}

    def slots_of(self, variable):
        variable = tf_variable(variable)
        if variable.ref() not in self.slots:
            with tf.init_scope():
                self.slots[variable.ref()] = [
                    tf.Variable(tf.zeros(variable.shape, variable.dtype) + start, False) for start in self.starts
                ]
        return self.slots[variable.ref()]

    def apply_gradients(self, grads_and_vars):
        for gradient, variable in grads_and_vars:
            if gradient is None:
                continue
            state = [tf_variable(variable), *self.slots_of(variable)]
            rate = tf.cast(self.learning_rate, state[0].dtype)
            if isinstance(gradient, tf.IndexedSlices) and self.lazy:
                rows, positions = tf.unique(gradient.indices)
                summed = tf.math.unsorted_segment_sum(gradient.values, positions, tf.size(rows))
                for target, value in zip(state, self.changed(summed, rate, *(tf.gather(part, rows) for part in state))):
                    target.scatter_update(tf.IndexedSlices(value, rows))
            else:
                for target, value in zip(state, self.changed(tf.convert_to_tensor(gradient), rate, *state)):
                    target.assign(value)
            if getattr(variable, "constraint", None):
                variable.assign(variable.constraint(state[0]))
        self.iterations.assign_add(1)


class GradientDescent(Optimizer):
    def changed(self, gradient, rate, value):
        return [value - rate * gradient]


class Momentum(Optimizer):
    """Keras's SGD folds the learning rate into its velocity, which differs once the rate changes."""

    starts = (0,)

    def __init__(self, learning_rate=0.001, momentum=0.0, use_locking=False, name=None, use_nesterov=False):
        super().__init__(learning_rate)
        self.momentum, self.use_nesterov = momentum, use_nesterov

    def changed(self, gradient, rate, value, velocity):
        velocity = self.momentum * velocity + gradient
        return value - rate * (gradient + self.momentum * velocity if self.use_nesterov else velocity), velocity


class Adam(Optimizer):
    lazy = False
    starts = (0, 0)

    def __init__(self, learning_rate=0.001, beta1=0.9, beta2=0.999, epsilon=1e-8, **_):
        super().__init__(learning_rate)
        self.beta_1, self.beta_2, self.epsilon = beta1, beta2, epsilon

    def changed(self, gradient, rate, value, mean, square):
        count = tf.cast(self.iterations + 1, gradient.dtype)
        # In float32, 1 - 0.999 is off by 1e-5 of itself. That cancels only if it is so throughout.
        beta_1, beta_2 = (tf.convert_to_tensor(beta, gradient.dtype) for beta in (self.beta_1, self.beta_2))
        rate *= tf.sqrt(1 - beta_2**count) / (1 - beta_1**count)
        mean = mean + (gradient - mean) * (1 - beta_1)
        square = square + (tf.square(gradient) - square) * (1 - beta_2)
        return value - rate * mean / (tf.sqrt(square) + self.epsilon), mean, square


class RMSProp(Optimizer):
    """Unlike Keras's, its mean square starts at one."""

    def __init__(self, learning_rate=0.001, decay=0.9, momentum=0.0, epsilon=1e-10, centered=False, **_):
        super().__init__(learning_rate)
        self.rho, self.momentum, self.epsilon, self.starts = decay, momentum, epsilon, (1, 0, 0) if centered else (1, 0)

    def changed(self, gradient, rate, value, square, *others):
        *means, velocity = others
        square = square + (tf.square(gradient) - square) * (1 - self.rho)
        means = [mean + (gradient - mean) * (1 - self.rho) for mean in means]
        variance = square - tf.square(means[0]) if means else square
        velocity = self.momentum * velocity + rate * gradient / tf.sqrt(variance + self.epsilon)
        return (value - velocity, square, *means, velocity)


class Adagrad(Optimizer):
    """Unlike Keras's, it adds up the sparse gradients of a repeated row before it squares them."""

    def __init__(self, learning_rate=0.001, initial_accumulator_value=0.1, **_):
        super().__init__(learning_rate)
        self.starts = (initial_accumulator_value,)

    def changed(self, gradient, rate, value, total):
        total = total + tf.square(gradient)
        return value - rate * gradient / tf.sqrt(total), total


class Adadelta(Optimizer):
    starts = (0, 0)

    def __init__(self, learning_rate=0.001, rho=0.95, epsilon=1e-8, **_):
        super().__init__(learning_rate)
        self.rho, self.epsilon = rho, epsilon

    def changed(self, gradient, rate, value, squares, updates):
        squares = self.rho * squares + (1 - self.rho) * tf.square(gradient)
        update = gradient * tf.sqrt(updates + self.epsilon) / tf.sqrt(squares + self.epsilon)
        return value - rate * update, squares, self.rho * updates + (1 - self.rho) * tf.square(update)


class Ftrl(Optimizer):
    def __init__(
        self,
        learning_rate=0.001,
        learning_rate_power=-0.5,
        initial_accumulator_value=0.1,
        l1_regularization_strength=0.0,
        l2_regularization_strength=0.0,
    ):
        super().__init__(learning_rate)
        self.power, self.starts = -learning_rate_power, (initial_accumulator_value, 0)
        self.l1, self.l2 = l1_regularization_strength, l2_regularization_strength

    def changed(self, gradient, rate, value, total, linear):
        following = total + tf.square(gradient)
        linear = linear + gradient - (following**self.power - total**self.power) / rate * value
        shrunk = tf.clip_by_value(linear, -self.l1, self.l1) - linear
        return shrunk / (following**self.power / rate + 2 * self.l2), following, linear


class ProximalAdagrad(Adagrad):
    def __init__(
        self,
        learning_rate=0.001,
        initial_accumulator_value=0.1,
        l1_regularization_strength=0.0,
        l2_regularization_strength=0.0,
    ):
        super().__init__(learning_rate, initial_accumulator_value)
        self.l1, self.l2 = l1_regularization_strength, l2_regularization_strength

    def changed(self, gradient, rate, value, total):
        value, total = super().changed(gradient, rate, value, total)
        rate = rate / tf.sqrt(total)
        return tf.sign(value) * tf.nn.relu(tf.abs(value) - rate * self.l1) / (1 + rate * self.l2), total


class LazyAdam(Adam):
    lazy = True


def optimizer_from(optimizer, learning_rate):
    """Return the optimizer for a name such as "Adam", or for a class. One that is already made is returned as it is."""
    if isinstance(optimizer, str):
        classes = {"SGD": GradientDescent, "Adagrad": Adagrad, "Adam": Adam, "Ftrl": Ftrl, "RMSProp": RMSProp}
        return Momentum(learning_rate, 0.9) if optimizer == "Momentum" else classes[optimizer](learning_rate)
    return optimizer(learning_rate) if callable(optimizer) else optimizer


def optimize_loss(
    loss,
    global_step,
    learning_rate,
    optimizer,
    clip_gradients=None,
    learning_rate_decay_fn=None,
    variables=None,
    summaries=None,
    name=None,
):
    """Update the moving averages, take a step, and return the loss before it."""
    global_step = get_global_step() if global_step is None else global_step
    optimizer = once(lambda: optimizer_from(optimizer, 0.0))
    if learning_rate is not None:
        decay = learning_rate_decay_fn or (lambda rate, step: rate)
        optimizer.learning_rate = decay(learning_rate, global_step)
    found, variables = zip(*(pair for pair in gradients_and_variables(loss, variables) if pair[0] is not None))
    found = tf.clip_by_global_norm(found, clip_gradients)[0] if clip_gradients else found
    update_moving_averages()
    apply_gradients(optimizer, zip(found, variables), global_step)
    return loss


def _periods(global_step, decay_steps, staircase=False):
    periods = tf.cast(global_step, tf.float32) / tf.cast(decay_steps, tf.float32)
    return tf.floor(periods) if staircase else periods


def exponential_decay(learning_rate, global_step, decay_steps, decay_rate, staircase=False, name=None):
    return learning_rate * tf.pow(tf.cast(decay_rate, tf.float32), _periods(global_step, decay_steps, staircase))


def natural_exp_decay(learning_rate, global_step, decay_steps, decay_rate, staircase=False, name=None):
    return learning_rate * tf.exp(-decay_rate * _periods(global_step, decay_steps, staircase))


def inverse_time_decay(learning_rate, global_step, decay_steps, decay_rate, staircase=False, name=None):
    return learning_rate / (1 + decay_rate * _periods(global_step, decay_steps, staircase))


def polynomial_decay(
    learning_rate, global_step, decay_steps, end_learning_rate=0.0001, power=1.0, cycle=False, name=None
):
    done = _periods(global_step, decay_steps)
    done = done / tf.maximum(tf.math.ceil(done), 1) if cycle else tf.minimum(done, 1)
    return (learning_rate - end_learning_rate) * (1 - done) ** power + end_learning_rate


def cosine_decay(learning_rate, global_step, decay_steps, alpha=0.0, name=None):
    remaining = (1 + tf.cos(math.pi * tf.minimum(_periods(global_step, decay_steps), 1))) / 2
    return learning_rate * ((1 - alpha) * remaining + alpha)


def cosine_decay_restarts(learning_rate, global_step, first_decay_steps, t_mul=2.0, m_mul=1.0, alpha=0.0, name=None):
    return keras.optimizers.schedules.CosineDecayRestarts(learning_rate, first_decay_steps, t_mul, m_mul, alpha)(
        global_step
    )


def piecewise_constant(x, boundaries, values, name=None):
    """Return `values[0]` up to and including `boundaries[0]`, and so on."""
    x = tf.convert_to_tensor(x)
    return tf.gather(values, tf.math.count_nonzero(x > tf.cast(boundaries, x.dtype)))
