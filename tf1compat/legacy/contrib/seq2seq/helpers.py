"""Helpers tell a `BasicDecoder` what it sampled at a step, what to read next and when to stop.

Subclasses in the wild use the underscore attributes of these classes, so those keep their old names.
"""

import abc
from typing import Any, Callable, Optional, Tuple

from tf1compat.legacy.contrib.shapes import of_rank, transpose_batch_time
from tf1compat.legacy.namespace import tf1

__all__ = [
    "CustomHelper",
    "GreedyEmbeddingHelper",
    "Helper",
    "InferenceHelper",
    "SampleEmbeddingHelper",
    "ScheduledEmbeddingTrainingHelper",
    "ScheduledOutputTrainingHelper",
    "TrainingHelper",
    "_unstack_ta",
]

Name = Optional[str]
#: (finished, first inputs)
Start = Tuple[Any, Any]
#: (finished, next inputs, next state)
Next = Tuple[Any, Any, Any]


def _unstack_ta(inp: Any) -> Any:
    return tf1.TensorArray(inp.dtype, size=tf1.shape(inp)[0], element_shape=inp.shape[1:]).unstack(inp)


def embedding_function(embedding: Any) -> Callable[[Any], Any]:
    return embedding if callable(embedding) else lambda ids: tf1.nn.embedding_lookup(embedding, ids)


def _draw_ids(logits: Any, seed: Optional[int]) -> Any:
    return tf1.multinomial(logits, 1, seed=seed, output_dtype=tf1.int32)[:, 0]


class Helper(abc.ABC):
    _batch_size: Any

    @property
    def batch_size(self) -> Any:
        return self._batch_size

    # Helpers written before 1.4 don't describe their samples, which were always one int32 per row.
    @property
    def sample_ids_shape(self) -> Any:
        return tf1.TensorShape([])

    @property
    def sample_ids_dtype(self) -> Any:
        return tf1.int32

    @abc.abstractmethod
    def initialize(self, name: Name = None) -> Start: ...

    @abc.abstractmethod
    def sample(self, time: Any, outputs: Any, state: Any, name: Name = None) -> Any: ...

    @abc.abstractmethod
    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: Name = None) -> Next: ...


class _DescribedHelper(Helper):
    """A helper whose caller says what a sample looks like."""

    def __init__(self, sample_shape: Any, sample_dtype: Any) -> None:
        self._sample_shape, self._sample_dtype = tf1.TensorShape(sample_shape), sample_dtype

    @property
    def sample_ids_shape(self) -> Any:
        return self._sample_shape

    @property
    def sample_ids_dtype(self) -> Any:
        return self._sample_dtype


class CustomHelper(_DescribedHelper):
    def __init__(
        self,
        initialize_fn: Any,
        sample_fn: Any,
        next_inputs_fn: Any,
        sample_ids_shape: Any = None,
        sample_ids_dtype: Any = None,
    ) -> None:
        super().__init__(sample_ids_shape or [], sample_ids_dtype or tf1.int32)
        self._initialize_fn, self._sample_fn, self._next_inputs_fn = initialize_fn, sample_fn, next_inputs_fn

    def initialize(self, name: Name = None) -> Start:
        finished, inputs = self._initialize_fn()
        self._batch_size = tf1.size(finished)
        return finished, inputs

    def sample(self, time: Any, outputs: Any, state: Any, name: Name = None) -> Any:
        return self._sample_fn(time=time, outputs=outputs, state=state)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: Name = None) -> Next:
        return self._next_inputs_fn(time=time, outputs=outputs, state=state, sample_ids=sample_ids)


class InferenceHelper(_DescribedHelper):
    def __init__(
        self,
        sample_fn: Any,
        sample_shape: Any,
        sample_dtype: Any,
        start_inputs: Any,
        end_fn: Any,
        next_inputs_fn: Any = None,
    ) -> None:
        super().__init__(sample_shape, sample_dtype)
        self._sample_fn, self._end_fn, self._next_inputs_fn = sample_fn, end_fn, next_inputs_fn
        self._start_inputs = tf1.convert_to_tensor(start_inputs, name="start_inputs")
        self._batch_size = tf1.shape(self._start_inputs)[0]

    def initialize(self, name: Name = None) -> Start:
        return tf1.tile([False], [self._batch_size]), self._start_inputs

    def sample(self, time: Any, outputs: Any, state: Any, name: Name = None) -> Any:
        return self._sample_fn(outputs)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: Name = None) -> Next:
        inputs = sample_ids if self._next_inputs_fn is None else self._next_inputs_fn(sample_ids)
        return self._end_fn(sample_ids), inputs, state


class GreedyEmbeddingHelper(Helper):
    def __init__(self, embedding: Any, start_tokens: Any, end_token: Any) -> None:
        self._embedding_fn = embedding_function(embedding)
        self._start_tokens = of_rank(start_tokens, "start_tokens", 1, dtype=tf1.int32)
        self._end_token = of_rank(end_token, "end_token", 0, dtype=tf1.int32)
        self._batch_size = tf1.size(self._start_tokens)
        self._start_inputs = self._embedding_fn(self._start_tokens)

    def initialize(self, name: Name = None) -> Start:
        return tf1.tile([False], [self._batch_size]), self._start_inputs

    def sample(self, time: Any, outputs: Any, state: Any, name: Name = None) -> Any:
        return tf1.argmax(outputs, -1, output_type=tf1.int32)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: Name = None) -> Next:
        finished = tf1.equal(sample_ids, self._end_token)
        inputs = tf1.cond(tf1.reduce_all(finished), lambda: self._start_inputs, lambda: self._embedding_fn(sample_ids))
        return finished, inputs, state


class SampleEmbeddingHelper(GreedyEmbeddingHelper):
    def __init__(
        self,
        embedding: Any,
        start_tokens: Any,
        end_token: Any,
        softmax_temperature: Any = None,
        seed: Optional[int] = None,
    ) -> None:
        super().__init__(embedding, start_tokens, end_token)
        self._softmax_temperature, self._seed = softmax_temperature, seed

    def sample(self, time: Any, outputs: Any, state: Any, name: Name = None) -> Any:
        temperature = self._softmax_temperature
        return _draw_ids(outputs if temperature is None else outputs / temperature, self._seed)


class TrainingHelper(Helper):
    """Feeds the true inputs, whatever the decoder gives."""

    def __init__(self, inputs: Any, sequence_length: Any, time_major: bool = False, name: Name = None) -> None:
        with tf1.name_scope(name, "TrainingHelper"):
            self._inputs = tf1.convert_to_tensor(inputs, name="inputs")
            self._sequence_length = of_rank(sequence_length, "sequence_length", 1)
            steps = self._inputs if time_major else transpose_batch_time(self._inputs)
            self._input_tas, self._zero_inputs = _unstack_ta(steps), tf1.zeros_like(steps[0])
            self._batch_size = tf1.size(self._sequence_length)

    @property
    def inputs(self) -> Any:
        return self._inputs

    @property
    def sequence_length(self) -> Any:
        return self._sequence_length

    def _read(self, time: Any) -> Start:
        finished = tf1.cast(self._sequence_length, tf1.int32) <= time
        return finished, tf1.cond(
            tf1.reduce_all(finished), lambda: self._zero_inputs, lambda: self._input_tas.read(time)
        )

    def initialize(self, name: Name = None) -> Start:
        return self._read(0)

    def sample(self, time: Any, outputs: Any, state: Any = None, name: Name = None) -> Any:
        return tf1.argmax(outputs, -1, output_type=tf1.int32)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: Name = None) -> Next:
        return (*self._read(time + 1), state)


class _ScheduledHelper(TrainingHelper):
    """Feeds some rows, chosen at random, with what the decoder gave."""

    def __init__(self, inputs: Any, sequence_length: Any, probability: Any, time_major: bool, name: Name) -> None:
        super().__init__(inputs, sequence_length, time_major, name)
        self._sampling_probability = of_rank(probability, "sampling_probability", 0, 1)

    def _choose_rows(self, outputs: Any, seed: Optional[int]) -> Any:
        probability = self._sampling_probability
        # Steps run in parallel where they can, and would take their draws in any order.
        with tf1.control_dependencies(tf1.nest.flatten(outputs)):
            return tf1.random_uniform([self.batch_size], dtype=probability.dtype, seed=seed) < probability

    def _read_mixed(self, time: Any, chosen: Any, inputs_for: Callable[[Any], Any]) -> Start:
        """The true inputs at `time`, but `inputs_for(row numbers)` in the chosen rows."""
        finished, true_inputs = self._read(time)

        def mixed() -> Any:
            rows = tf1.cast(tf1.where(chosen), tf1.int32)
            sampled = tf1.scatter_nd(rows, inputs_for(rows[:, 0]), tf1.shape(true_inputs))
            return tf1.where(chosen, sampled, true_inputs)

        inputs = tf1.cond(tf1.reduce_any(chosen) & ~tf1.reduce_all(finished), mixed, lambda: true_inputs)
        inputs.set_shape(true_inputs.shape)
        return finished, inputs


class ScheduledEmbeddingTrainingHelper(_ScheduledHelper):
    """Its sample is a token in the chosen rows, and -1 in the others."""

    def __init__(
        self,
        inputs: Any,
        sequence_length: Any,
        embedding: Any,
        sampling_probability: Any,
        time_major: bool = False,
        seed: Optional[int] = None,
        scheduling_seed: Optional[int] = None,
        name: Name = None,
    ) -> None:
        super().__init__(inputs, sequence_length, sampling_probability, time_major, name)
        self._embedding_fn, self._seed, self._scheduling_seed = embedding_function(embedding), seed, scheduling_seed

    def sample(self, time: Any, outputs: Any, state: Any = None, name: Name = None) -> Any:
        chosen = self._choose_rows(outputs, self._scheduling_seed)
        return tf1.where(chosen, _draw_ids(outputs, self._seed), tf1.fill([self.batch_size], -1))

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: Name = None) -> Next:
        def embedded(rows: Any) -> Any:
            return self._embedding_fn(tf1.gather(sample_ids, rows))

        return (*self._read_mixed(time + 1, sample_ids >= 0, embedded), state)


class ScheduledOutputTrainingHelper(_ScheduledHelper):
    """Its sample is 1 in the chosen rows, and 0 in the others."""

    def __init__(
        self,
        inputs: Any,
        sequence_length: Any,
        sampling_probability: Any,
        time_major: bool = False,
        seed: Optional[int] = None,
        next_inputs_fn: Any = None,
        auxiliary_inputs: Any = None,
        name: Name = None,
    ) -> None:
        self._seed, self._next_inputs_fn, self._auxiliary_input_tas = seed, next_inputs_fn, None
        if auxiliary_inputs is not None:
            extra = tf1.convert_to_tensor(auxiliary_inputs, name="auxiliary_inputs")
            inputs = tf1.concat([inputs, extra], axis=-1)
            self._auxiliary_input_tas = _unstack_ta(extra if time_major else transpose_batch_time(extra))
        super().__init__(inputs, sequence_length, sampling_probability, time_major, name)

    def sample(self, time: Any, outputs: Any, state: Any = None, name: Name = None) -> Any:
        return tf1.cast(self._choose_rows(outputs, self._seed), tf1.int32)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: Name = None) -> Next:
        def fed_back(rows: Any) -> Any:
            values = tf1.gather_nd(outputs, rows[:, None])
            if self._next_inputs_fn is not None:
                values = self._next_inputs_fn(values)
            if self._auxiliary_input_tas is None:
                return values
            return tf1.concat([values, tf1.gather_nd(self._auxiliary_input_tas.read(time + 1), rows[:, None])], axis=-1)

        return (*self._read_mixed(time + 1, tf1.cast(sample_ids, tf1.bool), fed_back), state)
