"""Helpers that feed a decoder the true sequence, wholly or in part. Their underscore attributes keep the old names."""

from typing import Any, Callable, Optional

from tf1compat.legacy.contrib.seq2seq.helpers import Helper, Name, Next, Start, draw_ids, embedding_function
from tf1compat.legacy.contrib.shapes import of_rank, transpose_batch_time
from tf1compat.legacy.namespace import tf1

__all__ = ["ScheduledEmbeddingTrainingHelper", "ScheduledOutputTrainingHelper", "TrainingHelper", "_unstack_ta"]


def _unstack_ta(inp: Any) -> Any:
    return tf1.TensorArray(inp.dtype, size=tf1.shape(inp)[0], element_shape=inp.shape[1:]).unstack(inp)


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
        return tf1.where(chosen, draw_ids(outputs, self._seed), tf1.fill([self.batch_size], -1))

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
