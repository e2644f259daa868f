"""The classes of 1.14 for Keras. A sampler is a helper that gets its tensors only when the decoder starts."""

import functools
from operator import attrgetter
from typing import Any, Optional

from tf1compat.aliases import Cell, DType, Function, Layer, Nested, Shape, State, Tensor, TensorLike
from tf1compat.legacy.api.contrib.seq2seq import helpers
from tf1compat.legacy.api.contrib.seq2seq.decoding import BasicDecoder, DecoderStart, dynamic_decode
from tf1compat.legacy.api.contrib.seq2seq.loss import sequence_loss
from tf1compat.legacy.namespace import tf1

_KerasLayer: Any = tf1.keras.layers.Layer
_KerasLoss: Any = tf1.keras.losses.Loss


class Sampler:
    """A subclass sets `_helper` in `initialize`, or defines all these members itself."""

    _helper: helpers.Helper

    batch_size = property(attrgetter("_helper.batch_size"))
    sample_ids_shape = property(attrgetter("_helper.sample_ids_shape"))
    sample_ids_dtype = property(attrgetter("_helper.sample_ids_dtype"))

    def _start(self, helper: helpers.Helper) -> helpers.Start:
        self._helper = helper
        return helper.initialize()

    def sample(self, time: Tensor, outputs: Nested, state: State) -> Tensor:
        return self._helper.sample(time, outputs, state)

    def next_inputs(self, time: Tensor, outputs: Nested, state: State, sample_ids: Tensor) -> helpers.Next:
        return self._helper.next_inputs(time, outputs, state, sample_ids)


class CustomSampler(Sampler):
    def __init__(self, initialize_fn: Function, *args: Any, **kwargs: Any) -> None:
        self._initialize_fn, self._args, self._kwargs = initialize_fn, args, kwargs

    def initialize(self, inputs: Nested, **kwargs: Any) -> helpers.Start:
        start = functools.partial(self._initialize_fn, inputs, **kwargs)
        return self._start(helpers.CustomHelper(start, *self._args, **self._kwargs))


class TrainingSampler(Sampler):
    def __init__(self, time_major: bool = False) -> None:
        self.time_major = time_major

    def initialize(self, inputs: Tensor, sequence_length: TensorLike) -> helpers.Start:
        return self._start(helpers.TrainingHelper(inputs, sequence_length, self.time_major))


class ScheduledEmbeddingTrainingSampler(Sampler):
    def __init__(
        self, sampling_probability: TensorLike, embedding_fn: Optional[Function] = None, *args: Any, **kwargs: Any
    ) -> None:
        self.embedding_fn, self._args, self._kwargs = embedding_fn, (sampling_probability, *args), kwargs

    def initialize(
        self, inputs: Tensor, sequence_length: TensorLike, embedding: Optional[Tensor] = None
    ) -> helpers.Start:
        given = inputs, sequence_length, self.embedding_fn or embedding
        return self._start(helpers.ScheduledEmbeddingTrainingHelper(*given, *self._args, **self._kwargs))


class ScheduledOutputTrainingSampler(Sampler):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._args, self._kwargs = args, kwargs

    def initialize(
        self, inputs: Tensor, sequence_length: TensorLike, auxiliary_inputs: Optional[Tensor] = None
    ) -> helpers.Start:
        options = {**self._kwargs, "auxiliary_inputs": auxiliary_inputs}
        return self._start(helpers.ScheduledOutputTrainingHelper(inputs, sequence_length, *self._args, **options))


class GreedyEmbeddingSampler(Sampler):
    _HELPER: Function = helpers.GreedyEmbeddingHelper

    def __init__(self, embedding_fn: Optional[Function] = None, *args: Any, **kwargs: Any) -> None:
        self.embedding_fn, self._args, self._kwargs = embedding_fn, args, kwargs

    def initialize(self, embedding: Tensor, start_tokens: TensorLike, end_token: TensorLike) -> helpers.Start:
        return self._start(
            self._HELPER(self.embedding_fn or embedding, start_tokens, end_token, *self._args, **self._kwargs)
        )


class SampleEmbeddingSampler(GreedyEmbeddingSampler):
    _HELPER = helpers.SampleEmbeddingHelper


class InferenceSampler(Sampler):
    def __init__(
        self,
        sample_fn: Function,
        sample_shape: Shape,
        sample_dtype: DType,
        end_fn: Function,
        next_inputs_fn: Optional[Function] = None,
    ) -> None:
        self._samples, self._functions = (sample_fn, sample_shape, sample_dtype), (end_fn, next_inputs_fn)

    def initialize(self, start_inputs: TensorLike) -> helpers.Start:
        return self._start(helpers.InferenceHelper(*self._samples, start_inputs, *self._functions))


class _StartedDecoder(BasicDecoder):
    def __init__(self, cell: Cell, sampler: Any, state: State, layer: Optional[Layer], start: helpers.Start) -> None:
        super().__init__(cell, sampler, state, layer)
        self._first = (*start, state)

    def initialize(self, name: Optional[str] = None) -> DecoderStart:
        return self._first


class BasicDecoderV2(_KerasLayer):
    def __init__(
        self,
        cell: Cell,
        sampler: Any,
        output_layer: Optional[Layer] = None,
        output_time_major: bool = False,
        impute_finished: bool = False,
        maximum_iterations: Optional[TensorLike] = None,
        parallel_iterations: int = 32,
        swap_memory: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.cell, self.sampler, self.output_layer = cell, sampler, output_layer
        self._loop = output_time_major, impute_finished, maximum_iterations, parallel_iterations, swap_memory

    batch_size = property(attrgetter("_decoder.batch_size"))
    output_size = property(attrgetter("_decoder.output_size"))
    output_dtype = property(attrgetter("_decoder.output_dtype"))
    step = property(attrgetter("_decoder.step"))

    def initialize(self, inputs: Nested, initial_state: State = None, **kwargs: Any) -> DecoderStart:
        start = self.sampler.initialize(inputs, **kwargs)
        self._decoder = _StartedDecoder(self.cell, self.sampler, initial_state, self.output_layer, start)
        return self._decoder.initialize()

    def call(self, inputs: Nested, initial_state: State = None, **kwargs: Any) -> Nested:
        kwargs.pop("training", None)
        self.initialize(inputs, initial_state, **kwargs)
        return dynamic_decode(self._decoder, *self._loop)


class SequenceLoss(_KerasLoss):
    def __init__(
        self,
        average_across_timesteps: bool = False,
        average_across_batch: bool = False,
        sum_over_timesteps: bool = True,
        sum_over_batch: bool = True,
        softmax_loss_function: Optional[Function] = None,
        name: Optional[str] = None,
    ) -> None:
        super().__init__(name=name)
        self._reductions = average_across_timesteps, average_across_batch, sum_over_timesteps, sum_over_batch
        self.softmax_loss_function = softmax_loss_function

    def __call__(self, y_true: Tensor, y_pred: Tensor, sample_weight: Optional[Tensor] = None) -> Tensor:
        return sequence_loss(y_pred, y_true, sample_weight, *self._reductions, self.softmax_loss_function, self.name)
