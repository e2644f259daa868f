"""Attention mechanisms: each turns a query into weights over the steps of a memory.

Research code subclasses these and imports their underscore helpers, so those keep their old names.
"""

import math
from typing import Any, Optional

from tf1compat import changes
from tf1compat._tf import contrib as private
from tf1compat.legacy.api.contrib.shapes import depth, size
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15

__all__ = [
    "AttentionMechanism",
    "BahdanauAttention",
    "LuongAttention",
    "_BaseAttentionMechanism",
    "_bahdanau_score",
    "_luong_score",
    "_maybe_mask_score",
    "_prepare_memory",
    "hardmax",
]


def hardmax(logits: Any, name: Optional[str] = None) -> Any:
    with tf1.name_scope(name, "Hardmax"):
        logits = tf1.convert_to_tensor(logits)
        return tf1.one_hot(tf1.argmax(logits, -1), size(logits, -1), dtype=logits.dtype)


def _prepare_memory(
    memory: Any, memory_sequence_length: Any = None, memory_mask: Any = None, check_inner_dims_defined: bool = True
) -> Any:
    """`memory` with zeros past the end of each sequence."""
    if isinstance(memory_mask, bool):  # The third argument before there were masks.
        memory_mask, check_inner_dims_defined = None, memory_mask

    memory = tf1.nest.map_structure(tf1.convert_to_tensor, memory)
    parts = tf1.nest.flatten(memory)
    for part in parts:
        if check_inner_dims_defined and not part.shape[2:].is_fully_defined():
            raise ValueError(f"the memory's shape must be known after its batch and time axes, but is {part.shape}")
    mask = _mask(memory_sequence_length, memory_mask, parts[0], parts[0].dtype)
    if mask is None:
        return memory

    def masked(values: Any) -> Any:
        inner_axes = tf1.ones(values.shape.ndims - 2, tf1.int32)
        return values * tf1.reshape(mask, tf1.concat([tf1.shape(mask), inner_axes], axis=0))

    return tf1.nest.map_structure(masked, memory)


def _maybe_mask_score(
    score: Any, memory_sequence_length: Any = None, memory_mask: Any = None, score_mask_value: Any = None
) -> Any:
    if score_mask_value is None:  # It was the third argument before there were masks.
        memory_mask, score_mask_value = None, memory_mask
    mask = _mask(memory_sequence_length, memory_mask, score, tf1.bool)
    if mask is None:
        return score
    checks = []
    if memory_sequence_length is not None:
        checks.append(tf1.assert_positive(memory_sequence_length, message="An empty memory cannot be attended to."))
    with tf1.control_dependencies(checks):
        return tf1.where(mask, score, score_mask_value * tf1.ones_like(score))


def _mask(lengths: Any, mask: Any, sequences: Any, dtype: Any) -> Any:
    if lengths is None:
        return None if mask is None else tf1.cast(mask, dtype)
    if mask is not None:
        raise ValueError("give memory_sequence_length or memory_mask, not both")
    return tf1.sequence_mask(lengths, tf1.shape(sequences)[1], dtype)


def _luong_score(query: Any, keys: Any, scale: Any) -> Any:
    """`scale` is a factor or None; in older releases it said whether to make a variable for one."""
    if depth(query) != depth(keys):
        raise ValueError(f"Luong attention needs num_units to be the query's size, {depth(query)}, not {depth(keys)}")
    if isinstance(scale, bool):
        scale = tf1.get_variable("attention_g", [], query.dtype, tf1.ones_initializer()) if scale else None
    score = tf1.squeeze(tf1.matmul(tf1.expand_dims(query, 1), keys, transpose_b=True), [1])
    return score if scale is None else scale * score


def _bahdanau_score(
    processed_query: Any,
    keys: Any,
    attention_v: Any = None,
    attention_g: Any = None,
    attention_b: Any = None,
    normalize: bool = False,
) -> Any:
    """Takes the variables or, as in older releases, `normalize` in their place, and then makes them."""
    if isinstance(attention_v, bool):
        attention_v, normalize = None, attention_v
    if attention_v is None:
        units, dtype = depth(keys), processed_query.dtype
        attention_v = tf1.get_variable("attention_v", [units], dtype)
        if normalize:
            attention_g = tf1.get_variable("attention_g", [], dtype, tf1.constant_initializer(math.sqrt(1 / units)))
            attention_b = tf1.get_variable("attention_b", [units], dtype, tf1.zeros_initializer())
    hidden = keys + tf1.expand_dims(processed_query, 1)
    if attention_g is not None and attention_b is not None:
        hidden += attention_b
        attention_v = attention_g * attention_v * tf1.rsqrt(tf1.reduce_sum(tf1.square(attention_v)))
    return tf1.reduce_sum(attention_v * tf1.tanh(hidden), 2)


def projection(units: int, name: str, dtype: Any) -> Any:
    return tf1.layers.Dense(units, use_bias=False, name=name, dtype=dtype or tf1.float32)


class AttentionMechanism:
    """A subclass is called with (query, state), and has `alignments_size` and `state_size`."""


def _read_only(name: str) -> Any:
    return property(lambda self: getattr(self, name))


class _BaseAttentionMechanism(AttentionMechanism):
    @op_count_of_1_15
    def __init__(
        self,
        query_layer: Any,
        memory: Any,
        probability_fn: Any,
        memory_sequence_length: Any = None,
        memory_layer: Any = None,
        check_inner_dims_defined: bool = True,
        score_mask_value: Any = None,
        custom_key_value_fn: Any = None,
        name: Optional[str] = None,
    ) -> None:
        self._query_layer, self._memory_layer, self._name = query_layer, memory_layer, name
        fill = -math.inf if score_mask_value is None else score_mask_value
        self._probability_fn = lambda score, previous: probability_fn(
            _maybe_mask_score(score, memory_sequence_length, score_mask_value=fill), previous
        )
        with tf1.name_scope(name, "BaseAttentionMechanismInit"):
            values = _prepare_memory(memory, memory_sequence_length, None, check_inner_dims_defined)
            keys = values if memory_layer is None else memory_layer(values)
            self._keys, self._values = custom_key_value_fn(keys, values) if custom_key_value_fn else (keys, values)
            self._batch_size, self._alignments_size = size(self._keys, 0), size(self._keys, 1)
        self.dtype = keys.dtype.name

    query_layer = _read_only("_query_layer")
    memory_layer = _read_only("_memory_layer")
    keys = _read_only("_keys")
    values = _read_only("_values")
    batch_size = _read_only("_batch_size")
    alignments_size = _read_only("_alignments_size")
    state_size = _read_only("_alignments_size")

    def initial_alignments(self, batch_size: Any, dtype: Any) -> Any:
        return private.zero_state_tensors(self._alignments_size, batch_size, dtype)

    def initial_state(self, batch_size: Any, dtype: Any) -> Any:
        return self.initial_alignments(batch_size, dtype)


class ScoredAttention(_BaseAttentionMechanism):
    """A mechanism that scores each step in a variable scope of its own, and whose state is its alignments."""

    SCOPE: str

    def _score(self, query: Any) -> Any:
        raise NotImplementedError

    def __call__(self, query: Any, state: Any = None, previous_alignments: Any = None) -> Any:
        with tf1.variable_scope(None, self.SCOPE):
            score = self._score(query)
        alignments = self._probability_fn(score, previous_alignments if state is None else state)
        return (
            (alignments, alignments)
            if changes.ATTENTION_HAS_STATE.happened and previous_alignments is None
            else alignments
        )


class LuongAttention(ScoredAttention):
    SCOPE = "luong_attention"

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        scale: bool = False,
        probability_fn: Any = None,
        score_mask_value: Any = None,
        dtype: Any = None,
        custom_key_value_fn: Any = None,
        name: str = "LuongAttention",
    ) -> None:
        super().__init__(
            None,
            memory,
            lambda score, _: (probability_fn or tf1.nn.softmax)(score),
            memory_sequence_length,
            projection(num_units, "memory_layer", dtype),
            True,
            score_mask_value,
            custom_key_value_fn,
            name,
        )
        self._num_units, self._scale = num_units, scale

    def _score(self, query: Any) -> Any:
        return _luong_score(query, self._keys, bool(self._scale))


class BahdanauAttention(ScoredAttention):
    SCOPE = "bahdanau_attention"

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        normalize: bool = False,
        probability_fn: Any = None,
        score_mask_value: Any = None,
        dtype: Any = None,
        custom_key_value_fn: Any = None,
        name: str = "BahdanauAttention",
    ) -> None:
        super().__init__(
            projection(num_units, "query_layer", dtype),
            memory,
            lambda score, _: (probability_fn or tf1.nn.softmax)(score),
            memory_sequence_length,
            projection(num_units, "memory_layer", dtype),
            True,
            score_mask_value,
            custom_key_value_fn,
            name,
        )
        self._num_units, self._normalize = num_units, normalize

    def _score(self, query: Any) -> Any:
        return _bahdanau_score(self.query_layer(query), self._keys, normalize=self._normalize)
