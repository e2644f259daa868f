"""Helpers that feed a decoder the true sequence, wholly or in part. Their underscore attributes keep the old names."""

from operator import attrgetter
from typing import Callable, Optional

from tf1compat._tf.contrib import transpose_batch_time
from tf1compat.aliases import Function, Nested, State, Tensor, TensorLike
from tf1compat.legacy.api.contrib.seq2seq import helpers
from tf1compat.legacy.api.contrib.seq2seq.helpers import Embedding, Helper, Name, Next, Start
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, op_count_of_1_15
from tf1compat.legacy.shapes import of_rank

__all__ = ["ScheduledEmbeddingTrainingHelper", "ScheduledOutputTrainingHelper", "TrainingHelper", "_unstack_ta"]


def _unstack_ta(inp: Tensor) -> "tf1.TensorArray":
    return tf1.TensorArray(inp.dtype, size=tf1.shape(inp)[0], element_shape=inp.shape[1:]).unstack(inp)


class TrainingHelper(Helper):
    """A helper that feeds the true inputs, whatever the decoder gives."""

    @op_count_of_1_15
    def __init__(
        self, inputs: Tensor, sequence_length: TensorLike, time_major: bool = False, name: Name = None
    ) -> None:
        with tf1.name_scope(name, "TrainingHelper"):
            self._inputs = tf1.convert_to_tensor(inputs, name="inputs")
            self._sequence_length = of_rank(sequence_length, "sequence_length", 1)
            steps = self._inputs if time_major else transpose_batch_time(self._inputs)
            self._input_tas, self._zero_inputs = _unstack_ta(steps), tf1.zeros_like(steps[0, :])
            self._batch_size = tf1.size(sequence_length)

    inputs = property(attrgetter("_inputs"))
    sequence_length = property(attrgetter("_sequence_length"))

    def _read(self, time: TensorLike) -> Start:
        finished = tf1.cast(self._sequence_length, tf1.int32) <= time
        inputs = tf1.cond(tf1.reduce_all(finished), lambda: self._zero_inputs, lambda: self._input_tas.read(time))
        return finished, inputs

    def initialize(self, name: Name = None) -> Start:
        return self._read(0)

    def sample(self, time: Tensor, outputs: Nested, state: State = None, name: Name = None) -> Tensor:
        return tf1.to_int32(tf1.argmax(outputs, -1))

    def next_inputs(
        self, time: Tensor, outputs: Nested, state: State, sample_ids: Nested = None, name: Name = None
    ) -> Next:
        return (*self._read(time + 1), state)


class _ScheduledHelper(TrainingHelper):
    """A helper that feeds some rows, chosen at random, with what the decoder gave."""

    def __init__(
        self, inputs: Tensor, sequence_length: TensorLike, probability: TensorLike, time_major: bool, name: Name
    ) -> None:
        super().__init__(inputs, sequence_length, time_major, name)
        self._sampling_probability = of_rank(probability, "sampling_probability", 0, 1)

    def _choose_rows(self, seed: Optional[int]) -> Tensor:
        """Choose rows at random. TF1 went through a sampler for any shape, whose reshaping is only counted here."""
        probability = self._sampling_probability
        count_unbuilt(16)
        noise = tf1.random_uniform([self.batch_size], dtype=probability.dtype, seed=seed)
        count_unbuilt(8)
        return noise < probability


def _replace_rows(inputs: Tensor, chosen: Tensor, others: Tensor, inputs_for: Callable[[Tensor], Tensor]) -> Tensor:
    """Keep `inputs` in the rows where `others` holds, and put `inputs_for(indices)` in those where `chosen` does."""
    replaced, kept = tf1.to_int32(tf1.where(chosen)), tf1.to_int32(tf1.where(others))
    shape, old = tf1.shape(inputs), tf1.gather_nd(inputs, kept)
    return tf1.scatter_nd(replaced, inputs_for(replaced), shape) + tf1.scatter_nd(kept, old, shape)


class ScheduledEmbeddingTrainingHelper(_ScheduledHelper):
    """Scheduled sampling of tokens. Its sample is a token in the chosen rows, and -1 in the others."""

    def __init__(
        self,
        inputs: Tensor,
        sequence_length: TensorLike,
        embedding: Embedding,
        sampling_probability: TensorLike,
        time_major: bool = False,
        seed: Optional[int] = None,
        scheduling_seed: Optional[int] = None,
        name: Name = None,
    ) -> None:
        super().__init__(inputs, sequence_length, sampling_probability, time_major, name)
        self._embedding_fn = helpers.embedding_function(embedding)
        self._seed, self._scheduling_seed = seed, scheduling_seed

    def sample(self, time: Tensor, outputs: Nested, state: State = None, name: Name = None) -> Tensor:
        chosen = self._choose_rows(self._scheduling_seed)
        return tf1.where(chosen, helpers.sample_token_ids(outputs, self._seed), tf1.fill([self.batch_size], -1))

    def next_inputs(
        self, time: Tensor, outputs: Nested, state: State, sample_ids: Nested = None, name: Name = None
    ) -> Next:
        finished, true_inputs = self._read(time + 1)

        def embedded(rows: Tensor) -> Tensor:
            return self._embedding_fn(tf1.gather_nd(sample_ids, rows))

        def mixed() -> Tensor:
            return _replace_rows(true_inputs, sample_ids >= 0, sample_ids < 0, embedded)

        return finished, tf1.cond(tf1.reduce_all(finished), lambda: true_inputs, mixed), state


class ScheduledOutputTrainingHelper(_ScheduledHelper):
    """Scheduled sampling of outputs. Its sample is 1 in the chosen rows, and 0 in the others."""

    def __init__(
        self,
        inputs: Tensor,
        sequence_length: TensorLike,
        sampling_probability: TensorLike,
        time_major: bool = False,
        seed: Optional[int] = None,
        next_inputs_fn: Optional[Function] = None,
        auxiliary_inputs: Optional[TensorLike] = None,
        name: Name = None,
    ) -> None:
        self._seed, self._next_inputs_fn, self._auxiliary_input_tas = seed, next_inputs_fn, None
        if auxiliary_inputs is not None:
            extra = tf1.convert_to_tensor(auxiliary_inputs, name="auxiliary_inputs")
            inputs = tf1.concat([inputs, extra], axis=-1)
            self._auxiliary_input_tas = _unstack_ta(extra if time_major else transpose_batch_time(extra))
        super().__init__(inputs, sequence_length, sampling_probability, time_major, name)

    def sample(self, time: Tensor, outputs: Nested, state: State = None, name: Name = None) -> Tensor:
        return tf1.cast(self._choose_rows(self._seed), tf1.int32)

    def next_inputs(
        self, time: Tensor, outputs: Nested, state: State, sample_ids: Nested = None, name: Name = None
    ) -> Next:
        (finished, true_inputs), chosen = self._read(time + 1), tf1.cast(sample_ids, tf1.bool)

        def with_auxiliary(values: Tensor, rows: Optional[Tensor] = None) -> Tensor:
            if self._auxiliary_input_tas is None:
                return values
            extra = self._auxiliary_input_tas.read(time + 1)
            return tf1.concat([values, extra if rows is None else tf1.gather_nd(extra, rows)], axis=-1)

        def mixed() -> Tensor:
            feed = self._next_inputs_fn
            if feed is None:
                return tf1.where(chosen, with_auxiliary(outputs), true_inputs)
            return _replace_rows(
                true_inputs, chosen, ~chosen, lambda rows: with_auxiliary(feed(tf1.gather_nd(outputs, rows)), rows)
            )

        unchanged = tf1.reduce_all(finished) | ~tf1.reduce_any(chosen)
        return finished, tf1.cond(unchanged, lambda: true_inputs, mixed), state
