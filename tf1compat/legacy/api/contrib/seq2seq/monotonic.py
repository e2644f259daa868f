"""Attention that only moves forward through the memory (Raffel and others, 2017)."""

from functools import partial
from typing import Any, Optional

import numpy as np

from tf1compat.aliases import DType, Tensor, TensorLike
from tf1compat.legacy.api.contrib.seq2seq.attention import _luong_signature, _ScoredAttention
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, op_count_of_1_15
from tf1compat.legacy.shapes import size
from tf1compat.signatures import wrapped


def safe_cumprod(x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    """Return a cumulative product of probabilities, through logarithms so that its gradient is finite at zero."""
    x = tf1.convert_to_tensor(x)
    logarithms = tf1.log(tf1.clip_by_value(x, np.finfo(x.dtype.as_numpy_dtype).tiny, 1))
    return tf1.exp(tf1.cumsum(logarithms, *args, **kwargs))


@op_count_of_1_15
def monotonic_attention(p_choose_i: TensorLike, previous_attention: TensorLike, mode: str) -> Tensor:
    """Return the chance of stopping at each step: that of reaching it from the last stop, times that of choosing it."""
    choose, previous = tf1.convert_to_tensor(p_choose_i), tf1.convert_to_tensor(previous_attention)
    if mode == "parallel":
        passed = safe_cumprod(1 - choose, axis=1, exclusive=True)
        return choose * passed * tf1.cumsum(previous / tf1.clip_by_value(passed, 1e-10, 1.0), axis=1)
    if mode == "hard":
        ahead = choose * tf1.cumsum(previous, axis=1)
        return ahead * tf1.cumprod(1 - ahead, axis=1, exclusive=True)
    if mode == "recursive":
        rows = size(choose, 0)
        moved_on = tf1.concat([tf1.ones([rows, 1], choose.dtype), 1 - choose[:, :-1]], axis=1)
        reached = tf1.scan(
            lambda before, step: tf1.reshape(step[0] * before + step[1], [rows]),
            (tf1.transpose(moved_on), tf1.transpose(previous)),
            tf1.zeros([rows], choose.dtype),
        )
        return choose * tf1.transpose(reached)
    raise ValueError(f"mode must be 'recursive', 'parallel' or 'hard', not {mode!r}")


def _monotonic_probability_fn(
    score: Tensor, previous_alignments: Tensor, sigmoid_noise: float, mode: str, seed: Optional[int] = None
) -> Tensor:
    if sigmoid_noise > 0:
        score += sigmoid_noise * tf1.random_normal(tf1.shape(score), dtype=score.dtype, seed=seed)
    choose = tf1.cast(score > 0, score.dtype) if mode == "hard" else tf1.sigmoid(score)
    return monotonic_attention(choose, previous_alignments, mode)


class _BaseMonotonicAttentionMechanism(_ScoredAttention):
    _score_bias_init: float

    def initial_alignments(self, batch_size: TensorLike, dtype: DType) -> Tensor:
        return tf1.one_hot(tf1.zeros([batch_size], tf1.int32), self._alignments_size, dtype=dtype)

    def _score(self, query: Tensor) -> Tensor:
        score, start = super()._score(query), tf1.constant_initializer(self._score_bias_init)
        count_unbuilt(1)  # TF1 made a constant of the bias to learn its type.
        return score + tf1.get_variable("attention_score_bias", [], score.dtype, start)


class BahdanauMonotonicAttention(_BaseMonotonicAttentionMechanism):
    SCOPE, ADDITIVE = "bahdanau_monotonic_attention", True

    def __init__(
        self,
        num_units: int,
        memory: Tensor,
        memory_sequence_length: Optional[TensorLike] = None,
        normalize: bool = False,
        score_mask_value: Optional[TensorLike] = None,
        sigmoid_noise: float = 0.0,
        sigmoid_noise_seed: Optional[int] = None,
        score_bias_init: float = 0.0,
        mode: str = "parallel",
        dtype: Optional[DType] = None,
        name: str = "BahdanauMonotonicAttention",
    ) -> None:
        queries, keys = self._make_layers(num_units, normalize, dtype)
        weights = partial(_monotonic_probability_fn, sigmoid_noise=sigmoid_noise, mode=mode, seed=sigmoid_noise_seed)
        options = (memory_sequence_length, keys, True, score_mask_value, None, name)
        _ScoredAttention.__init__(self, queries, memory, weights, *options)  # Not super(): Luong's class runs this too.
        self._score_bias_init = score_bias_init


class LuongMonotonicAttention(_BaseMonotonicAttentionMechanism):
    SCOPE, ADDITIVE = "luong_monotonic_attention", False
    __init__ = wrapped(BahdanauMonotonicAttention.__init__, _luong_signature("LuongMonotonicAttention"))
