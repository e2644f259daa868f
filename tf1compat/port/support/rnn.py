"""TensorFlow 1's RNN cells, whose weights are laid out differently from Keras's, and the loops over them."""

import collections
import contextlib

import tensorflow as tf

from tf1compat.port.support.ops import where
from tf1compat.port.support.scopes import Block, get_variable, layer_scope

LSTMStateTuple = collections.namedtuple("LSTMStateTuple", "c h")


class RNNCell(Block):
    """Called with an input and a state, a cell returns an output and the next state."""

    default_name = None

    def __new__(cls, *args, **kwargs):
        cell = super().__new__(cls)
        RNNCell.__init__(cell)  # An old subclass need not call it.
        return cell

    def __init__(self, reuse=None, name=None, _reuse=None, **_):
        if "scope_name" not in vars(self):
            super().__init__()
        self._reuse, self._given_name, self._weights = reuse or _reuse, name, {}

    def __call__(self, inputs, state, scope=None):
        name = scope or self._given_name or self.default_name
        with layer_scope(name, reuse=self._reuse) if name else contextlib.nullcontext():
            return self.call(inputs, state)

    def zero_state(self, batch_size, dtype):
        return tf.nest.map_structure(lambda size: tf.zeros([batch_size, *tf.TensorShape(size)], dtype), self.state_size)

    def weight(self, name, shape, dtype, initializer=None):
        if name not in self._weights:
            self._weights[name] = get_variable(name, shape, dtype, initializer)
        return self._weights[name]

    def linear(self, prefix, inputs, size, initializer=None, bias_initializer=None):
        joined = tf.concat(inputs, 1)
        kernel = self.weight(f"{prefix}kernel", [joined.shape[1], size], joined.dtype, initializer)
        return tf.matmul(joined, kernel) + self.weight(
            f"{prefix}bias", [size], joined.dtype, bias_initializer or tf.zeros
        )


class BasicRNNCell(RNNCell):
    default_name = "basic_rnn_cell"

    def __init__(self, num_units, activation=None, **kwargs):
        super().__init__(**kwargs)
        self.state_size = self.output_size = num_units
        self.activation = activation or tf.tanh

    def call(self, inputs, state):
        output = self.activation(self.linear("", [inputs, state], self.state_size))
        return output, output


class GRUCell(RNNCell):
    """The reset gate acts before the candidate's kernel, unlike in Keras's default GRU."""

    default_name = "gru_cell"

    def __init__(
        self, num_units, activation=None, reuse=None, kernel_initializer=None, bias_initializer=None, **kwargs
    ):
        super().__init__(reuse, **kwargs)
        self.state_size = self.output_size = num_units
        self.activation, self.initializers = activation or tf.tanh, (kernel_initializer, bias_initializer)

    def call(self, inputs, state):
        kernel, bias = self.initializers
        gates = tf.sigmoid(self.linear("gates/", [inputs, state], 2 * self.state_size, kernel, bias or tf.ones))
        reset, keep = tf.split(gates, 2, axis=1)
        candidate = self.activation(self.linear("candidate/", [inputs, reset * state], self.state_size, kernel, bias))
        output = keep * state + (1 - keep) * candidate
        return output, output


class LSTMCell(RNNCell):
    """The kernel's gates are in another order than Keras's: input, candidate, forget, output."""

    default_name = "lstm_cell"

    def __init__(
        self,
        num_units,
        use_peepholes=False,
        cell_clip=None,
        initializer=None,
        num_proj=None,
        proj_clip=None,
        forget_bias=1.0,
        state_is_tuple=True,
        activation=None,
        **kwargs,
    ):
        super().__init__(**kwargs)
        self.units, self.output_size, self.state_is_tuple = num_units, num_proj or num_units, state_is_tuple
        self.state_size = (
            LSTMStateTuple(num_units, self.output_size) if state_is_tuple else num_units + self.output_size
        )
        self.use_peepholes, self.cell_clip, self.num_proj, self.proj_clip = (
            use_peepholes,
            cell_clip,
            num_proj,
            proj_clip,
        )
        self.initializer, self.forget_bias, self.activation = initializer, forget_bias, activation or tf.tanh

    def call(self, inputs, state):
        c, h = state if self.state_is_tuple else tf.split(state, [self.units, self.output_size], axis=1)
        write, candidate, keep, read = tf.split(
            self.linear("", [inputs, h], 4 * self.units, self.initializer), 4, axis=1
        )

        def opened(gate, name, cell):
            if self.use_peepholes:
                gate += self.weight(f"w_{name}_diag", [self.units], cell.dtype, self.initializer) * cell
            return tf.sigmoid(gate)

        c = c * opened(keep + self.forget_bias, "f", c) + opened(write, "i", c) * self.activation(candidate)
        c = tf.clip_by_value(c, -self.cell_clip, self.cell_clip) if self.cell_clip else c
        h = self.activation(c) * opened(read, "o", c)
        if self.num_proj:
            h = tf.matmul(h, self.weight("projection/kernel", [self.units, self.num_proj], h.dtype, self.initializer))
            h = tf.clip_by_value(h, -self.proj_clip, self.proj_clip) if self.proj_clip else h
        return h, LSTMStateTuple(c, h) if self.state_is_tuple else tf.concat([c, h], 1)


class BasicLSTMCell(LSTMCell):
    default_name = "basic_lstm_cell"

    def __init__(self, num_units, forget_bias=1.0, state_is_tuple=True, activation=None, reuse=None, name=None):
        super().__init__(
            num_units,
            forget_bias=forget_bias,
            state_is_tuple=state_is_tuple,
            activation=activation,
            reuse=reuse,
            name=name,
        )


class LSTMBlockCell(LSTMCell):
    def __init__(self, num_units, forget_bias=1.0, cell_clip=None, use_peephole=False, **kwargs):
        cell_clip = cell_clip if cell_clip and cell_clip > 0 else None
        super().__init__(num_units, use_peephole, cell_clip, forget_bias=forget_bias, **kwargs)


class LayerNormBasicLSTMCell(RNNCell):
    default_name = "layer_norm_basic_lstm_cell"

    def __init__(self, num_units, forget_bias=1.0, activation=tf.tanh, dropout_keep_prob=1.0, reuse=None):
        super().__init__(reuse)
        self.output_size, self.state_size = num_units, LSTMStateTuple(num_units, num_units)
        self.forget_bias, self.activation, self.keep_prob = forget_bias, activation, dropout_keep_prob

    def _normalized(self, name, values):
        gamma = self.weight(f"{name}/gamma", [self.output_size], values.dtype, tf.ones)
        beta = self.weight(f"{name}/beta", [self.output_size], values.dtype, tf.zeros)
        return tf.nn.batch_normalization(values, *tf.nn.moments(values, [1], keepdims=True), beta, gamma, 1e-12)

    def call(self, inputs, state):
        joined = tf.concat([inputs, state[1]], 1)
        gates = tf.matmul(joined, self.weight("kernel", [joined.shape[1], 4 * self.output_size], joined.dtype))
        names = "input", "transform", "forget", "output"
        write, candidate, keep, read = map(self._normalized, names, tf.split(gates, 4, axis=1))
        candidate = _dropped(self.activation(candidate), self.keep_prob)
        c = self._normalized("state", state[0] * tf.sigmoid(keep + self.forget_bias) + tf.sigmoid(write) * candidate)
        h = self.activation(c) * tf.sigmoid(read)
        return h, LSTMStateTuple(c, h)


class NASCell(RNNCell):
    """The cell that Zoph and Le (2016) found by architecture search."""

    default_name = "nas_cell"

    def __init__(self, num_units, **kwargs):
        super().__init__(**kwargs)
        self.output_size, self.state_size = num_units, LSTMStateTuple(num_units, num_units)

    def call(self, inputs, state):
        c, h = state
        width = 8 * self.output_size
        old = tf.split(tf.matmul(h, self.weight("recurrent_kernel", [self.output_size, width], h.dtype)), 8, axis=1)
        new = tf.split(tf.matmul(inputs, self.weight("kernel", [inputs.shape[1], width], h.dtype)), 8, axis=1)
        activations = tf.sigmoid, tf.nn.relu, tf.sigmoid, tf.nn.relu, tf.tanh, tf.sigmoid, tf.tanh, tf.sigmoid
        gates = [activations[i](new[i] * old[i] if i == 3 else new[i] + old[i]) for i in range(8)]
        c = tf.tanh(tf.tanh(gates[0] * gates[1]) + c) * tf.tanh(gates[2] + gates[3])
        h = tf.tanh(c * tf.tanh(tf.tanh(gates[4] * gates[5]) + tf.sigmoid(gates[6] + gates[7])))
        return h, LSTMStateTuple(c, h)


class MultiRNNCell(RNNCell):
    default_name = "multi_rnn_cell"

    def __init__(self, cells, state_is_tuple=True):
        super().__init__()
        self.cells, self.state_is_tuple, self.output_size = cells, state_is_tuple, cells[-1].output_size
        self.state_size = (tuple if state_is_tuple else sum)(cell.state_size for cell in cells)

    def call(self, inputs, state):
        states = list(
            state if self.state_is_tuple else tf.split(state, [cell.state_size for cell in self.cells], axis=1)
        )
        for index, cell in enumerate(self.cells):
            with layer_scope(f"cell_{index}"):
                inputs, states[index] = cell(inputs, states[index])
        return inputs, tuple(states) if self.state_is_tuple else tf.concat(states, 1)


class ResidualWrapper(RNNCell):
    def __init__(self, cell):
        super().__init__()
        self.cell, self.output_size = cell, cell.output_size

    @property
    def state_size(self):
        return self.cell.state_size

    def zero_state(self, batch_size, dtype):
        return self.cell.zero_state(batch_size, dtype)

    def call(self, inputs, state):
        output, state = self.cell(inputs, state)
        return inputs + output, state


class OutputProjectionWrapper(ResidualWrapper):
    default_name = "output_projection_wrapper"

    def __init__(self, cell, output_size, activation=None):
        super().__init__(cell)
        self.output_size, self.activation = output_size, activation or tf.identity

    def call(self, inputs, state):
        output, state = self.cell(inputs, state)
        return self.activation(self.linear("", [output], self.output_size)), state


class DropoutWrapper(ResidualWrapper):
    def __init__(self, cell, input_keep_prob=1.0, output_keep_prob=1.0, dtype=None, seed=None):
        super().__init__(cell)
        self.input_keep_prob, self.output_keep_prob, self.seed = input_keep_prob, output_keep_prob, seed

    def call(self, inputs, state):
        output, state = self.cell(_dropped(inputs, self.input_keep_prob, self.seed), state)
        return _dropped(output, self.output_keep_prob, self.seed), state


def _dropped(values, keep, seed=None):
    return tf.nn.dropout(values, 1 - keep, seed=seed) if tf.is_tensor(keep) or keep < 1 else values


def _swap_batch_and_time(tensor):
    return tf.transpose(tensor, [1, 0, *range(2, len(tensor.shape))])


def _by_time(inputs):
    """Return an array of the steps. The gradient of `inputs[time]` would be as large as all inputs, at each step."""
    array = tf.TensorArray(inputs.dtype, tf.shape(inputs)[0], clear_after_read=False, element_shape=inputs.shape[1:])
    return array.unstack(inputs)


def _shaped_like(new, old):
    """Return a loop's next values with the static shapes that it began with."""

    def shaped(value, first):
        return value if isinstance(value, tf.TensorArray) else tf.ensure_shape(value, first.shape)

    return tf.nest.map_structure(shaped, new, old)


def _advance(cell, inputs, state, time, lengths):
    """Run one step. A sequence that has ended gives zeros and keeps its state."""
    output, following = cell(inputs, state)
    if lengths is None:
        return output, following
    running = time < tf.cast(lengths, tf.int32)
    following = tf.nest.map_structure(lambda new, old: where(running, new, old), following, state)
    return where(running, output, tf.zeros_like(output)), following


def _first_state(cell, inputs, initial_state, dtype):
    return cell.zero_state(inputs.shape[0] or tf.shape(inputs)[0], dtype) if initial_state is None else initial_state


def static_rnn(cell, inputs, initial_state=None, dtype=None, sequence_length=None, scope=None):
    state, outputs = _first_state(cell, inputs[0], initial_state, dtype), []
    with layer_scope(scope or "rnn"):
        for time, item in enumerate(inputs):
            output, state = _advance(cell, item, state, time, sequence_length)
            outputs.append(output)
    return outputs, state


def dynamic_rnn(
    cell,
    inputs,
    sequence_length=None,
    initial_state=None,
    dtype=None,
    parallel_iterations=None,
    swap_memory=False,
    time_major=False,
    scope=None,
):
    def swap(tensor):
        return tensor if time_major else _swap_batch_and_time(tensor)

    inputs = swap(tf.convert_to_tensor(inputs))
    steps, state = tf.shape(inputs)[0], _first_state(cell, inputs[0], initial_state, dtype)
    items = _by_time(inputs)

    def step(time, outputs, state):
        output, following = _advance(cell, items.read(time), state, time, sequence_length)
        return time + 1, outputs.write(time, output), _shaped_like(following, state)

    start = 0, tf.TensorArray(tf.nest.flatten(state)[0].dtype, inputs.shape[0] or steps), state
    with layer_scope(scope or "rnn"):
        _, outputs, state = tf.while_loop(lambda time, *_: time < steps, step, start)
    return swap(outputs.stack()), state


def _reversed(inputs, lengths, time_axis):
    return (
        tf.reverse(inputs, [time_axis])
        if lengths is None
        else tf.reverse_sequence(inputs, lengths, time_axis, 1 - time_axis)
    )


def bidirectional_dynamic_rnn(
    cell_fw,
    cell_bw,
    inputs,
    sequence_length=None,
    initial_state_fw=None,
    initial_state_bw=None,
    dtype=None,
    parallel_iterations=None,
    swap_memory=False,
    time_major=False,
    scope=None,
):
    axis = 0 if time_major else 1
    with layer_scope(scope or "bidirectional_rnn"):
        forward, first = dynamic_rnn(
            cell_fw, inputs, sequence_length, initial_state_fw, dtype, time_major=time_major, scope="fw"
        )
        backward, second = dynamic_rnn(
            cell_bw,
            _reversed(inputs, sequence_length, axis),
            sequence_length,
            initial_state_bw,
            dtype,
            time_major=time_major,
            scope="bw",
        )
    return (forward, _reversed(backward, sequence_length, axis)), (first, second)


def stack_bidirectional_dynamic_rnn(
    cells_fw,
    cells_bw,
    inputs,
    initial_states_fw=None,
    initial_states_bw=None,
    dtype=None,
    sequence_length=None,
    parallel_iterations=None,
    time_major=False,
    scope=None,
):
    states = []
    for index, cells in enumerate(zip(cells_fw, cells_bw)):
        first = [given and given[index] for given in (initial_states_fw, initial_states_bw)]
        with layer_scope(scope or "stack_bidirectional_rnn"), layer_scope(f"cell_{index}"):
            outputs, last = bidirectional_dynamic_rnn(
                *cells, inputs, sequence_length, *first, dtype, time_major=time_major
            )
        inputs = tf.concat(outputs, 2)
        states.append(last)
    return (inputs, *zip(*states))


def static_bidirectional_rnn(
    cell_fw, cell_bw, inputs, initial_state_fw=None, initial_state_bw=None, dtype=None, sequence_length=None, scope=None
):
    outputs, states = bidirectional_dynamic_rnn(
        cell_fw,
        cell_bw,
        tf.stack(inputs),
        sequence_length,
        initial_state_fw,
        initial_state_bw,
        dtype,
        time_major=True,
        scope=scope,
    )
    return (tf.unstack(tf.concat(outputs, 2), len(inputs)), *states)


def rnn_decoder(decoder_inputs, initial_state, cell, loop_function=None, scope=None):
    state, outputs = initial_state, []
    with layer_scope(scope or "rnn_decoder"):
        for time, item in enumerate(decoder_inputs):
            output, state = cell(loop_function(outputs[-1], time) if loop_function and outputs else item, state)
            outputs.append(output)
    return outputs, state
