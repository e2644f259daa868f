"""Optimizers that take the steps of `tf.train`'s. Those of Keras differ, in epsilon and in the initial state."""

import tensorflow as tf


class Optimizer(tf.Module):
    """Trains `var_list`. A subclass says how one variable and its slots change."""

    #: Whether a sparse gradient, such as an embedding's, leaves the other rows and their slots alone.
    lazy = True

    def __init__(self, var_list, slots, settings, name):
        super().__init__(name=name)
        self.var_list = list(var_list)
        self.settings = settings
        self.slots = {
            v.name: [
                tf.Variable(tf.zeros_like(v) + start, trainable=False, name=f"{v.name[:-2]}/{name}/{slot}")
                for slot, start in slots.items()
            ]
            for v in self.var_list
        }

    def apply(self, gradients, variables=None, **settings):
        """Takes one step. `settings`, such as `learning_rate`, replace the constructor's for this step."""
        settings = {**self.settings, **settings}
        for gradient, variable in zip(gradients, variables or self.var_list):
            state = [variable, *self.slots[variable.name]]
            typed = {k: tf.cast(v, variable.dtype) if tf.is_tensor(v) else v for k, v in settings.items()}
            if isinstance(gradient, tf.IndexedSlices) and self.lazy:
                rows, positions = tf.unique(gradient.indices)
                summed = tf.math.unsorted_segment_sum(gradient.values, positions, tf.size(rows))
                values = self.step(summed, *[tf.gather(it, rows) for it in state], **typed)
                for target, value in zip(state, values):
                    target.scatter_update(tf.IndexedSlices(value, rows))
            else:
                for target, value in zip(state, self.step(tf.convert_to_tensor(gradient), *state, **typed)):
                    target.assign(value)


class SGD(Optimizer):
    def __init__(self, var_list, learning_rate=None, name="sgd"):
        super().__init__(var_list, {}, dict(learning_rate=learning_rate), name)

    def step(self, gradient, value, learning_rate):
        return [value - learning_rate * gradient]


class Momentum(Optimizer):
    def __init__(self, var_list, learning_rate=None, momentum=None, use_nesterov=False, name="momentum"):
        super().__init__(var_list, {"momentum": 0}, dict(learning_rate=learning_rate, momentum=momentum), name)
        self.use_nesterov = use_nesterov

    def step(self, gradient, value, velocity, learning_rate, momentum):
        velocity = momentum * velocity + gradient
        direction = gradient + momentum * velocity if self.use_nesterov else velocity
        return value - learning_rate * direction, velocity


class Adam(Optimizer):
    lazy = False

    def __init__(self, var_list, learning_rate=None, beta1=0.9, beta2=0.999, epsilon=1e-8, name="adam"):
        settings = dict(learning_rate=learning_rate, beta1=beta1, beta2=beta2, epsilon=epsilon)
        super().__init__(var_list, {"m": 0, "v": 0}, settings, name)
        self.beta1_power = tf.Variable(float(beta1), trainable=False, name=f"{name}/beta1_power")
        self.beta2_power = tf.Variable(float(beta2), trainable=False, name=f"{name}/beta2_power")

    def apply(self, gradients, variables=None, **settings):
        super().apply(gradients, variables, **settings)
        self.beta1_power.assign(self.beta1_power * settings.get("beta1", self.settings["beta1"]))
        self.beta2_power.assign(self.beta2_power * settings.get("beta2", self.settings["beta2"]))

    def step(self, gradient, value, m, v, learning_rate, beta1, beta2, epsilon):
        correction = tf.cast(tf.sqrt(1 - self.beta2_power) / (1 - self.beta1_power), gradient.dtype)
        m = m + (gradient - m) * (1 - tf.cast(beta1, m.dtype))
        v = v + (tf.square(gradient) - v) * (1 - tf.cast(beta2, v.dtype))
        return value - learning_rate * correction * m / (tf.sqrt(v) + epsilon), m, v


class RMSProp(Optimizer):
    def __init__(
        self, var_list, learning_rate=None, decay=0.9, momentum=0.0, epsilon=1e-10, centered=False, name="rmsprop"
    ):
        slots = {"rms": 1, "momentum": 0, **({"mg": 0} if centered else {})}
        settings = dict(learning_rate=learning_rate, decay=decay, momentum=momentum, epsilon=epsilon)
        super().__init__(var_list, slots, settings, name)

    def step(self, gradient, value, square, velocity, mean=None, *, learning_rate, decay, momentum, epsilon):
        variance = square = square + (tf.square(gradient) - square) * (1 - decay)
        if mean is not None:
            mean = mean + (gradient - mean) * (1 - decay)
            variance = square - tf.square(mean)
        velocity = momentum * velocity + learning_rate * gradient / tf.sqrt(variance + epsilon)
        return value - velocity, square, velocity, mean


class Adagrad(Optimizer):
    def __init__(self, var_list, learning_rate=None, initial_accumulator_value=0.1, name="adagrad"):
        super().__init__(var_list, {"accumulator": initial_accumulator_value}, dict(learning_rate=learning_rate), name)

    def step(self, gradient, value, total, learning_rate):
        total = total + tf.square(gradient)
        return value - learning_rate * gradient / tf.sqrt(total), total


class Adadelta(Optimizer):
    def __init__(self, var_list, learning_rate=None, rho=0.95, epsilon=1e-8, name="adadelta"):
        settings = dict(learning_rate=learning_rate, rho=rho, epsilon=epsilon)
        super().__init__(var_list, {"accum": 0, "accum_update": 0}, settings, name)

    def step(self, gradient, value, gradients, updates, learning_rate, rho, epsilon):
        gradients = rho * gradients + (1 - rho) * tf.square(gradient)
        update = gradient * tf.sqrt(updates + epsilon) / tf.sqrt(gradients + epsilon)
        return value - learning_rate * update, gradients, rho * updates + (1 - rho) * tf.square(update)


def _shrink(value, rate, l1, l2):
    return tf.sign(value) * tf.maximum(tf.abs(value) - rate * l1, 0) / (1 + rate * l2)


class ProximalSGD(Optimizer):
    def __init__(self, var_list, learning_rate=None, l1=0.0, l2=0.0, name="proximal_sgd"):
        super().__init__(var_list, {}, dict(learning_rate=learning_rate, l1=l1, l2=l2), name)

    def step(self, gradient, value, learning_rate, l1, l2):
        return [_shrink(value - learning_rate * gradient, learning_rate, l1, l2)]


class ProximalAdagrad(Optimizer):
    def __init__(self, var_list, learning_rate=None, initial_accumulator_value=0.1, l1=0.0, l2=0.0, name="proximal"):
        settings = dict(learning_rate=learning_rate, l1=l1, l2=l2)
        super().__init__(var_list, {"accumulator": initial_accumulator_value}, settings, name)

    def step(self, gradient, value, total, learning_rate, l1, l2):
        total = total + tf.square(gradient)
        rate = learning_rate / tf.sqrt(total)
        return _shrink(value - rate * gradient, rate, l1, l2), total


class Ftrl(Optimizer):
    def __init__(
        self,
        var_list,
        learning_rate=None,
        learning_rate_power=-0.5,
        initial_accumulator_value=0.1,
        l1=0.0,
        l2=0.0,
        l2_shrinkage=0.0,
        name="ftrl",
    ):
        settings = dict(learning_rate=learning_rate, power=-learning_rate_power, l1=l1, l2=l2, shrinkage=l2_shrinkage)
        super().__init__(var_list, {"accum": initial_accumulator_value, "linear": 0}, settings, name)

    def step(self, gradient, value, total, linear, learning_rate, power, l1, l2, shrinkage):
        before, total = tf.pow(total, power), total + tf.square(gradient)
        linear = linear + gradient + 2 * shrinkage * value - (total**power - before) / learning_rate * value
        return (tf.clip_by_value(linear, -l1, l1) - linear) / (total**power / learning_rate + 2 * l2), total, linear


def exponential_decay(learning_rate, step, decay_steps, decay_rate, staircase=False):
    periods = tf.cast(step, tf.float32) / tf.cast(decay_steps, tf.float32)
    return learning_rate * tf.pow(tf.cast(decay_rate, tf.float32), tf.floor(periods) if staircase else periods)


def piecewise_constant(step, boundaries, values):
    """`values[0]` up to and including `boundaries[0]`, and so on."""
    return tf.gather(values, tf.math.count_nonzero(step > tf.cast(boundaries, step.dtype)))
