"""Helpers, which tell a `BasicDecoder` what it sampled at a step, what to read next and when to stop.

Old subclasses use the underscore attributes of these classes, so those keep their names.
"""

import abc
from operator import attrgetter
from typing import Callable, Optional, Tuple, Union

from tf1compat._tf.contrib import transpose_batch_time
from tf1compat.aliases import DType, Function, Name, Nested, Shape, State, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, op_count_of_1_15, other_op_count
from tf1compat.legacy.shapes import of_rank

#: A table of vectors, or a function from ids to vectors.
Embedding = Union[Tensor, Callable[[Tensor], Tensor]]
#: Which rows have finished, and the first inputs.
Start = Tuple[Tensor, Nested]
#: Which rows have finished, the next inputs and the next state.
Next = Tuple[Tensor, Nested, State]


def _embedding_function(embedding: Embedding) -> Callable[[Tensor], Tensor]:
    return embedding if callable(embedding) else lambda ids: tf1.nn.embedding_lookup(embedding, ids)


def _sample_token_ids(logits: Tensor, seed: Optional[int]) -> Tensor:
    """Sample one id for each row. TF1 went through a sampler for any shape, whose reshaping is only counted here."""
    count_unbuilt(24)
    samples = tf1.multinomial(logits, 1, seed=seed, output_dtype=tf1.int64 if logits.dtype.size > 4 else tf1.int32)
    count_unbuilt(9)
    return tf1.to_int32(samples[:, 0])


class Helper(abc.ABC):
    _batch_size: Optional[Tensor]
    # Helpers written before 1.4 don't describe their samples, which were always one int32 per row.
    _sample_shape, _sample_dtype = tf1.TensorShape([]), tf1.int32

    batch_size = property(attrgetter("_batch_size"))
    sample_ids_shape = property(attrgetter("_sample_shape"))
    sample_ids_dtype = property(attrgetter("_sample_dtype"))

    @abc.abstractmethod
    def initialize(self, name: Name = None) -> Start: ...

    @abc.abstractmethod
    def sample(self, time: Tensor, outputs: Nested, state: State, name: Name = None) -> Tensor: ...

    @abc.abstractmethod
    def next_inputs(
        self, time: Tensor, outputs: Nested, state: State, sample_ids: Tensor, name: Name = None
    ) -> Next: ...


class CustomHelper(Helper):
    def __init__(
        self,
        initialize_fn: Function,
        sample_fn: Function,
        next_inputs_fn: Function,
        sample_ids_shape: Optional[Shape] = None,
        sample_ids_dtype: Optional[DType] = None,
    ) -> None:
        self._sample_shape, self._sample_dtype = tf1.TensorShape(sample_ids_shape or []), sample_ids_dtype or tf1.int32
        self._batch_size = None
        self._initialize_fn, self._sample_fn, self._next_inputs_fn = initialize_fn, sample_fn, next_inputs_fn

    def initialize(self, name: Name = None) -> Start:
        finished, inputs = self._initialize_fn()
        if self._batch_size is None:
            self._batch_size = tf1.size(finished)
        return finished, inputs

    def sample(self, time: Tensor, outputs: Nested, state: State, name: Name = None) -> Tensor:
        return self._sample_fn(time=time, outputs=outputs, state=state)

    def next_inputs(self, time: Tensor, outputs: Nested, state: State, sample_ids: Tensor, name: Name = None) -> Next:
        return self._next_inputs_fn(time=time, outputs=outputs, state=state, sample_ids=sample_ids)


class InferenceHelper(Helper):
    def __init__(
        self,
        sample_fn: Function,
        sample_shape: Shape,
        sample_dtype: DType,
        start_inputs: TensorLike,
        end_fn: Function,
        next_inputs_fn: Optional[Function] = None,
    ) -> None:
        self._sample_shape, self._sample_dtype = tf1.TensorShape(sample_shape), sample_dtype
        self._sample_fn, self._end_fn, self._next_inputs_fn = sample_fn, end_fn, next_inputs_fn
        self._start_inputs = tf1.convert_to_tensor(start_inputs, name="start_inputs")
        self._batch_size = tf1.shape(start_inputs)[0]

    def initialize(self, name: Name = None) -> Start:
        return tf1.tile([False], [self._batch_size]), self._start_inputs

    def sample(self, time: Tensor, outputs: Nested, state: State, name: Name = None) -> Tensor:
        return self._sample_fn(outputs)

    def next_inputs(self, time: Tensor, outputs: Nested, state: State, sample_ids: Tensor, name: Name = None) -> Next:
        inputs = sample_ids if self._next_inputs_fn is None else self._next_inputs_fn(sample_ids)
        return self._end_fn(sample_ids), inputs, state


class GreedyEmbeddingHelper(Helper):
    @op_count_of_1_15
    def __init__(self, embedding: Embedding, start_tokens: TensorLike, end_token: TensorLike) -> None:
        self._embedding_fn = _embedding_function(embedding)
        self._start_tokens = of_rank(start_tokens, "start_tokens", 1, dtype=tf1.int32)
        self._end_token = of_rank(end_token, "end_token", 0, dtype=tf1.int32)
        self._batch_size = tf1.size(start_tokens)
        self._start_inputs = self._embedding_fn(self._start_tokens)

    def initialize(self, name: Name = None) -> Start:
        return tf1.tile([False], [self._batch_size]), self._start_inputs

    def sample(self, time: Tensor, outputs: Nested, state: State, name: Name = None) -> Tensor:
        return tf1.argmax(outputs, -1, output_type=tf1.int32)

    def next_inputs(self, time: Tensor, outputs: Nested, state: State, sample_ids: Tensor, name: Name = None) -> Next:
        finished = tf1.equal(sample_ids, self._end_token)
        inputs = tf1.cond(tf1.reduce_all(finished), lambda: self._start_inputs, lambda: self._embedding_fn(sample_ids))
        return finished, inputs, state


class SampleEmbeddingHelper(GreedyEmbeddingHelper):
    def __init__(
        self,
        embedding: Embedding,
        start_tokens: TensorLike,
        end_token: TensorLike,
        softmax_temperature: Optional[TensorLike] = None,
        seed: Optional[int] = None,
    ) -> None:
        super().__init__(embedding, start_tokens, end_token)
        self._softmax_temperature, self._seed = softmax_temperature, seed

    def sample(self, time: Tensor, outputs: Nested, state: State, name: Name = None) -> Tensor:
        temperature = self._softmax_temperature
        return _sample_token_ids(outputs if temperature is None else outputs / temperature, self._seed)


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
        self._embedding_fn = _embedding_function(embedding)
        self._seed, self._scheduling_seed = seed, scheduling_seed

    def sample(self, time: Tensor, outputs: Nested, state: State = None, name: Name = None) -> Tensor:
        chosen = self._choose_rows(self._scheduling_seed)
        return tf1.where(chosen, _sample_token_ids(outputs, self._seed), tf1.fill([self.batch_size], -1))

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


@other_op_count
def bernoulli_sample(
    probs: Optional[TensorLike] = None,
    logits: Optional[TensorLike] = None,
    dtype: DType = tf1.int32,
    sample_shape: Shape = (),
    seed: Optional[int] = None,
) -> Tensor:
    return tf1.distributions.Bernoulli(logits, probs, dtype).sample(sample_shape, seed)


@other_op_count
def categorical_sample(
    logits: TensorLike, dtype: DType = tf1.int32, sample_shape: Shape = (), seed: Optional[int] = None
) -> Tensor:
    return tf1.distributions.Categorical(logits, dtype=dtype).sample(sample_shape, seed)
