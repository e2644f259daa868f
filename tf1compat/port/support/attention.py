"""Attention over a memory, and the cell that uses it."""

import collections

import tensorflow as tf

from tf1compat.port.support.initializers import constant_initializer
from tf1compat.port.support.rnn import RNNCell
from tf1compat.port.support.scopes import get_variable, layer_scope, once, unique_name


class _Attention:
    """Turns a query into weights for the steps of a memory. Each trace makes it anew, but not its variables."""

    def __init__(self, num_units, memory, memory_sequence_length, probability_fn):
        self.units, self.probability_fn, self._weights = num_units, probability_fn or tf.nn.softmax, once(lambda: {})
        lengths = memory_sequence_length
        self.mask = None if lengths is None else tf.sequence_mask(lengths, tf.shape(memory)[1])
        self.values = memory if lengths is None else memory * tf.cast(self.mask, memory.dtype)[..., None]
        kernel = self.weight(f"{unique_name('memory_layer')}/kernel", [memory.shape[-1], num_units])
        self.keys = tf.tensordot(self.values, kernel, 1)

    def weight(self, name, shape, initializer=None):
        if name not in self._weights:
            self._weights[name] = get_variable(name, shape, self.values.dtype, initializer)
        return self._weights[name]

    def __call__(self, query):
        with layer_scope(None, self.default_name):
            score = self.score(query)
        return self.probability_fn(score if self.mask is None else tf.where(self.mask, score, -float("inf")))


class LuongAttention(_Attention):
    default_name = "luong_attention"

    def __init__(self, num_units, memory, memory_sequence_length=None, scale=False, probability_fn=None, name=None):
        super().__init__(num_units, memory, memory_sequence_length, probability_fn)
        self.scale = scale

    def score(self, query):
        score = tf.linalg.matvec(self.keys, query)
        return score * self.weight("attention_g", [], tf.ones) if self.scale else score


class BahdanauAttention(_Attention):
    default_name = "bahdanau_attention"

    def __init__(self, num_units, memory, memory_sequence_length=None, normalize=False, probability_fn=None, name=None):
        super().__init__(num_units, memory, memory_sequence_length, probability_fn)
        self.normalize = normalize

    def score(self, query):
        hidden = self.keys + tf.matmul(query, self.weight("query_layer/kernel", [query.shape[-1], self.units]))[:, None]
        direction = self.weight("attention_v", [self.units])
        if self.normalize:
            gain = self.weight("attention_g", [], constant_initializer(self.units**-0.5))
            direction = gain * direction / tf.norm(direction)
            hidden += self.weight("attention_b", [self.units], tf.zeros)
        return tf.reduce_sum(direction * tf.tanh(hidden), 2)


class AttentionWrapperState(collections.namedtuple("State", "cell_state attention time alignments alignment_history")):
    def clone(self, **changes):
        return self._replace(**changes)


class AttentionWrapper(RNNCell):
    """Gives a cell its last attention with each input, and attends with the cell's output."""

    default_name = "attention_wrapper"

    def __init__(
        self,
        cell,
        attention_mechanism,
        attention_layer_size=None,
        alignment_history=False,
        cell_input_fn=None,
        output_attention=True,
        initial_cell_state=None,
        name=None,
    ):
        super().__init__(name=name)
        self.cell, self.mechanism, self.layer_size = cell, attention_mechanism, attention_layer_size
        self.keeps_history, self.output_attention = alignment_history, output_attention
        self.join = cell_input_fn or (lambda inputs, attention: tf.concat([inputs, attention], -1))
        self.initial_cell_state, self._weights = initial_cell_state, once(lambda: {})
        self.attention_size = attention_layer_size or attention_mechanism.values.shape[-1]
        self.output_size = self.attention_size if output_attention else cell.output_size

    def zero_state(self, batch_size, dtype):
        given, steps = self.initial_cell_state, tf.shape(self.mechanism.values)[1]
        return AttentionWrapperState(
            cell_state=self.cell.zero_state(batch_size, dtype) if given is None else given,
            attention=tf.zeros([batch_size, self.attention_size], dtype),
            time=tf.constant(0),
            alignments=tf.zeros([batch_size, steps], dtype),
            alignment_history=tf.TensorArray(dtype, 0, dynamic_size=True) if self.keeps_history else (),
        )

    def call(self, inputs, state):
        output, cell_state = self.cell(self.join(inputs, state.attention), state.cell_state)
        alignments = self.mechanism(output)
        attention = tf.linalg.matvec(self.mechanism.values, alignments, transpose_a=True)
        if self.layer_size:
            joined = tf.concat([output, attention], 1)
            kernel = self.weight("attention_layer/kernel", [joined.shape[1], self.layer_size], joined.dtype)
            attention = tf.matmul(joined, kernel)
        history = state.alignment_history.write(state.time, alignments) if self.keeps_history else ()
        state = AttentionWrapperState(cell_state, attention, state.time + 1, alignments, history)
        return attention if self.output_attention else output, state
