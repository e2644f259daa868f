"""Attention mechanisms: each turns a query into weights over the steps of a memory.

Research code subclasses these and imports the underscore helpers that `__init__.py` lists, so those keep their names.
"""

import math
from operator import attrgetter
from typing import Optional, Tuple, Union

from tf1compat import changes
from tf1compat._tf import contrib as private
from tf1compat.aliases import DType, Function, Layer, Nested, State, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15
from tf1compat.legacy.shapes import depth, size
from tf1compat.signatures import OldSignature, wrapped


def hardmax(logits: Tensor, name: Optional[str] = None) -> Tensor:
    with tf1.name_scope(name, "Hardmax"):
        logits = tf1.convert_to_tensor(logits)
        return tf1.one_hot(tf1.argmax(logits, -1), size(logits, -1), dtype=logits.dtype)


def _prepare_memory(
    memory: Nested,
    memory_sequence_length: Optional[TensorLike] = None,
    memory_mask: Union[Tensor, bool, None] = None,
    check_inner_dims_defined: bool = True,
) -> Nested:
    """Return `memory` with zeros past the end of each sequence."""
    if isinstance(memory_mask, bool):  # The third argument before there were masks.
        check_inner_dims_defined, memory_mask = memory_mask, None

    memory = tf1.nest.map_structure(tf1.convert_to_tensor, memory)
    parts = tf1.nest.flatten(memory)
    for part in parts:
        if check_inner_dims_defined and not part.shape[2:].is_fully_defined():
            raise ValueError(f"the memory's shape must be known after its batch and time axes, but is {part.shape}")
    mask = _mask(memory_sequence_length, memory_mask, parts[0], parts[0].dtype)
    if mask is None:
        return memory

    def masked(values: Tensor) -> Tensor:
        inner_axes = tf1.ones(values.shape.ndims - 2, tf1.int32)
        return values * tf1.reshape(mask, tf1.concat([tf1.shape(mask), inner_axes], axis=0))

    return tf1.nest.map_structure(masked, memory)


def _maybe_mask_score(
    score: Tensor,
    memory_sequence_length: Optional[TensorLike] = None,
    memory_mask: Optional[Tensor] = None,
    score_mask_value: Optional[TensorLike] = None,
) -> Tensor:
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


def _mask(lengths: Optional[Tensor], mask: Optional[Tensor], sequences: Tensor, dtype: DType) -> Optional[Tensor]:
    if lengths is None:
        return None if mask is None else tf1.cast(mask, dtype)
    if mask is not None:
        raise ValueError("give memory_sequence_length or memory_mask, not both")
    return tf1.sequence_mask(lengths, tf1.shape(sequences)[1], dtype)


def _luong_score(query: Tensor, keys: Tensor, scale: Union[Tensor, bool, None]) -> Tensor:
    """Score by dot products. `scale` is a factor or None; in older releases it said whether to make one."""
    if depth(query) != depth(keys):
        raise ValueError(f"Luong attention needs num_units to be the query's size, {depth(query)}, not {depth(keys)}")
    if isinstance(scale, bool):
        scale = tf1.get_variable("attention_g", [], query.dtype, tf1.ones_initializer()) if scale else None
    score = tf1.squeeze(tf1.matmul(tf1.expand_dims(query, 1), keys, transpose_b=True), [1])
    return score if scale is None else scale * score


def _bahdanau_score(
    processed_query: Tensor,
    keys: Tensor,
    attention_v: Union[Tensor, bool, None] = None,
    attention_g: Optional[Tensor] = None,
    attention_b: Optional[Tensor] = None,
    normalize: bool = False,
) -> Tensor:
    """Score additively. Without the variables, or with `normalize` in their place as in older releases, make them."""
    if isinstance(attention_v, bool):
        normalize, attention_v = attention_v, None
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


def _projection(units: int, name: str, dtype: Optional[DType]) -> Layer:
    return tf1.layers.Dense(units, use_bias=False, name=name, dtype=dtype or tf1.float32)


def _luong_signature(name: str) -> OldSignature:
    """Return how the signature of a Luong mechanism differs from that of its Bahdanau counterpart."""
    return OldSignature(renamed={"scale": "normalize"}, defaults={"name": name})


class AttentionMechanism:
    """The base of all mechanisms, which take (query, state) and have `alignments_size` and `state_size`."""


class _BaseAttentionMechanism(AttentionMechanism):
    @op_count_of_1_15
    def __init__(
        self,
        query_layer: Optional[Layer],
        memory: Tensor,
        probability_fn: Function,
        memory_sequence_length: Optional[TensorLike] = None,
        memory_layer: Optional[Layer] = None,
        check_inner_dims_defined: bool = True,
        score_mask_value: Optional[TensorLike] = None,
        custom_key_value_fn: Optional[Function] = None,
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

    query_layer = property(attrgetter("_query_layer"))
    memory_layer = property(attrgetter("_memory_layer"))
    keys = property(attrgetter("_keys"))
    values = property(attrgetter("_values"))
    batch_size = property(attrgetter("_batch_size"))
    alignments_size = state_size = property(attrgetter("_alignments_size"))

    def initial_alignments(self, batch_size: TensorLike, dtype: DType) -> Tensor:
        return private.zero_state_tensors(self._alignments_size, batch_size, dtype)

    def initial_state(self, batch_size: TensorLike, dtype: DType) -> Tensor:
        return self.initial_alignments(batch_size, dtype)


class _ScoredAttention(_BaseAttentionMechanism):
    """A mechanism that scores each step in a variable scope of its own, and whose state is its alignments."""

    SCOPE: str
    #: Whether it scores as Bahdanau does, and not by dot products as Luong does.
    ADDITIVE: bool

    def _make_layers(self, num_units: int, normalize: bool, dtype: Optional[DType]) -> Tuple[Optional[Layer], Layer]:
        """Return the layers for the query and for the memory. What Bahdanau calls `normalize`, Luong calls `scale`."""
        self._num_units, self._normalize, self._scale = num_units, normalize, normalize
        queries = _projection(num_units, "query_layer", dtype) if self.ADDITIVE else None
        return queries, _projection(num_units, "memory_layer", dtype)

    def _score(self, query: Tensor) -> Tensor:
        if self.ADDITIVE:
            return _bahdanau_score(self.query_layer(query), self._keys, normalize=self._normalize)
        return _luong_score(query, self._keys, bool(self._scale))

    def __call__(self, query: Tensor, state: State = None, previous_alignments: Optional[Tensor] = None) -> Nested:
        with tf1.variable_scope(None, self.SCOPE):
            score = self._score(query)
        alignments = self._probability_fn(score, previous_alignments if state is None else state)
        returns_state = changes.ATTENTION_HAS_STATE.happened and previous_alignments is None
        return (alignments, alignments) if returns_state else alignments


class BahdanauAttention(_ScoredAttention):
    SCOPE, ADDITIVE = "bahdanau_attention", True

    def __init__(
        self,
        num_units: int,
        memory: Tensor,
        memory_sequence_length: Optional[TensorLike] = None,
        normalize: bool = False,
        probability_fn: Optional[Function] = None,
        score_mask_value: Optional[TensorLike] = None,
        dtype: Optional[DType] = None,
        custom_key_value_fn: Optional[Function] = None,
        name: str = "BahdanauAttention",
    ) -> None:
        def weights(score: Tensor, previous: Tensor) -> Tensor:
            return (probability_fn or tf1.nn.softmax)(score)

        queries, keys = self._make_layers(num_units, normalize, dtype)
        options = (memory_sequence_length, keys, True, score_mask_value, custom_key_value_fn, name)
        _ScoredAttention.__init__(self, queries, memory, weights, *options)  # Not super(): Luong's class runs this too.


class LuongAttention(_ScoredAttention):
    SCOPE, ADDITIVE = "luong_attention", False
    __init__ = wrapped(BahdanauAttention.__init__, _luong_signature("LuongAttention"))
