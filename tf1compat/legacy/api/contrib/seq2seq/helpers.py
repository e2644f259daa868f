"""Helpers tell a `BasicDecoder` what it sampled at a step, what to read next and when to stop.

Old subclasses use the underscore attributes of these classes, so those keep their old names.
"""

import abc
from operator import attrgetter
from typing import Callable, Optional, Tuple, Union

from tf1compat.aliases import DType, Function, Nested, Shape, State, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, op_count_of_1_15
from tf1compat.legacy.shapes import of_rank

__all__ = ["CustomHelper", "GreedyEmbeddingHelper", "Helper", "InferenceHelper", "SampleEmbeddingHelper"]

Name = Optional[str]
#: A table of vectors, or a function from ids to vectors.
Embedding = Union[Tensor, Callable[[Tensor], Tensor]]
#: Which rows have finished, and the first inputs.
Start = Tuple[Tensor, Nested]
#: Which rows have finished, the next inputs and the next state.
Next = Tuple[Tensor, Nested, State]


def embedding_function(embedding: Embedding) -> Callable[[Tensor], Tensor]:
    return embedding if callable(embedding) else lambda ids: tf1.nn.embedding_lookup(embedding, ids)


def sample_token_ids(logits: Tensor, seed: Optional[int]) -> Tensor:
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
        self._embedding_fn = embedding_function(embedding)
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
        return sample_token_ids(outputs if temperature is None else outputs / temperature, self._seed)
