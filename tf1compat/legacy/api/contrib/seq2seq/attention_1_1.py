"""Attention as 1.1 alone had it: a mechanism returns scores, its layers have biases, and padding gets no -inf."""

import math
from typing import Any, NamedTuple, Optional

from tf1compat.aliases import Cell, DType, Function, Layer, Nested, Scope, State, Step, Tensor, TensorLike
from tf1compat.legacy.api.contrib.rnn.base import Wrapper
from tf1compat.legacy.api.contrib.seq2seq.attention import _bahdanau_score, _BaseAttentionMechanism, _luong_score
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count


def _dense(units: int, name: str, **options: Any) -> Layer:
    """Make a dense layer that takes its scope now, as layers did in 1.1, not when it is first called."""
    with tf1.variable_scope(None, name) as scope:
        return tf1.layers.Dense(units, _scope=scope, **options)


class LuongAttention(_BaseAttentionMechanism):
    @other_op_count
    def __init__(
        self,
        num_units: int,
        memory: Tensor,
        memory_sequence_length: Optional[TensorLike] = None,
        normalize: bool = False,
        attention_r_initializer: Optional[float] = None,
        name: Optional[str] = None,
    ) -> None:
        keys = _dense(num_units, "memory_layer")
        super().__init__(None, memory, tf1.nn.softmax, memory_sequence_length, keys, name=name)
        self._num_units, self._normalize, self._offset = num_units, normalize, float(attention_r_initializer or 0)

    def _score(self, query: Tensor) -> Tensor:
        gain = tf1.get_variable("attention_g", initializer=1 / math.sqrt(self._num_units)) if self._normalize else None
        return _luong_score(query, self.keys, gain)

    def __call__(self, query: Tensor) -> Tensor:
        score = self._score(query)
        return score + tf1.get_variable("attention_r", initializer=self._offset) if self._normalize else score


class BahdanauAttention(LuongAttention):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._query_layer = _dense(self._num_units, "query_layer")

    def _score(self, query: Tensor) -> Tensor:
        return _bahdanau_score(self.query_layer(query), self.keys, normalize=self._normalize)


class DynamicAttentionWrapperState(NamedTuple):
    cell_state: State
    attention: Tensor


class DynamicAttentionWrapper(Wrapper):
    @other_op_count
    def __init__(
        self,
        cell: Cell,
        attention_mechanism: LuongAttention,
        attention_size: int,
        cell_input_fn: Optional[Function] = None,
        probability_fn: Optional[Function] = None,
        output_attention: bool = True,
        name: Optional[str] = None,
    ) -> None:
        super().__init__(cell)
        self._mechanism, self._size, self._output_attention = attention_mechanism, attention_size, output_attention
        self._join = cell_input_fn or (lambda inputs, attention: tf1.concat([inputs, attention], axis=-1))
        self._normalized = probability_fn or tf1.nn.softmax
        self._mixer = _dense(attention_size, "dense", bias_initializer=None)

    @property
    def output_size(self) -> int:
        return self._size

    @property
    def state_size(self) -> Nested:
        return DynamicAttentionWrapperState(self._cell.state_size, self._size)

    def zero_state(self, batch_size: TensorLike, dtype: DType) -> State:
        cell_state = super().zero_state(batch_size, dtype)
        return DynamicAttentionWrapperState(cell_state, tf1.zeros([batch_size, self._size], dtype))

    def __call__(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        output, cell_state = self._cell(self._join(inputs, state.attention), state.cell_state)
        reading = tf1.reduce_sum(self._normalized(self._mechanism(output))[..., None] * self._mechanism.values, 1)
        attention = self._mixer(tf1.concat([output, reading], axis=1))
        return attention if self._output_attention else output, DynamicAttentionWrapperState(cell_state, attention)
