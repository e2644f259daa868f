"""The decoders of `tf.contrib.seq2seq`: a loop in which a helper or a beam search chooses each next input."""

import collections

import tensorflow as tf

from tf1compat.port.support.ops import where
from tf1compat.port.support.rnn import _by_time, _shaped_like, _swap_batch_and_time
from tf1compat.port.support.scopes import layer_scope

BasicDecoderOutput = collections.namedtuple("BasicDecoderOutput", "rnn_output sample_id")
BeamSearchOutput = collections.namedtuple("BeamSearchOutput", "scores predicted_ids parent_ids")
BeamSearchState = collections.namedtuple("BeamSearchState", "cell_state log_probs finished lengths")
FinalBeamSearchOutput = collections.namedtuple("FinalBeamSearchOutput", "predicted_ids beam_search_decoder_output")


def _embed(embedding, ids):
    return embedding(ids) if callable(embedding) else tf.gather(embedding, ids)


def _for_each_row(function, *structures):
    """Apply `function` to the parts of a state that have a batch axis, and leave the others as the first has them."""

    def apply(part, *others):
        return part if isinstance(part, tf.TensorArray) or part.shape.rank == 0 else function(part, *others)

    return tf.nest.map_structure(apply, *structures)


class TrainingHelper:
    """Gives the decoder the true inputs."""

    def __init__(self, inputs, sequence_length, time_major=False, name=None):
        self.inputs = _by_time(inputs if time_major else _swap_batch_and_time(inputs))
        self.lengths = tf.cast(sequence_length, tf.int32)

    def start(self):
        return self.lengths <= 0, self.inputs.read(0)

    def sample(self, outputs):
        return tf.argmax(outputs, -1, tf.int32)

    def following(self, time, ids):
        return time + 1 >= self.lengths, self.inputs.read(tf.minimum(time + 1, self.inputs.size() - 1))


class GreedyEmbeddingHelper(TrainingHelper):
    """Gives the decoder the embedding of its own best token."""

    def __init__(self, embedding, start_tokens, end_token):
        self.embedding, self.start_tokens, self.end_token = embedding, tf.cast(start_tokens, tf.int32), end_token

    def start(self):
        return tf.zeros_like(self.start_tokens, tf.bool), _embed(self.embedding, self.start_tokens)

    def following(self, time, ids):
        return tf.equal(ids, self.end_token), _embed(self.embedding, ids)


class SampleEmbeddingHelper(GreedyEmbeddingHelper):
    def __init__(self, embedding, start_tokens, end_token, softmax_temperature=None, seed=None):
        super().__init__(embedding, start_tokens, end_token)
        self.temperature, self.seed = 1.0 if softmax_temperature is None else softmax_temperature, seed

    def sample(self, outputs):
        return tf.random.categorical(outputs / self.temperature, 1, tf.int32, self.seed)[:, 0]


class BasicDecoder:
    output_class, id_fields, tracks_own_finished = BasicDecoderOutput, 1, False

    def __init__(self, cell, helper, initial_state, output_layer=None):
        self.cell, self.helper, self.initial_state = cell, helper, initial_state
        self.output_layer = output_layer or tf.identity

    def start(self):
        return (*self.helper.start(), self.initial_state)

    def step(self, time, inputs, state):
        outputs, state = self.cell(inputs, state)
        outputs = self.output_layer(outputs)
        ids = self.helper.sample(outputs)
        return (BasicDecoderOutput(outputs, ids), state, *self.helper.following(time, ids))

    def finish(self, outputs, state):
        return outputs


def tile_batch(t, multiplier, name=None):
    return tf.nest.map_structure(lambda part: tf.repeat(part, multiplier, 0), t)


class BeamSearchDecoder:
    """The cell works on batch_size * beam_width rows, among which the beams of one example are neighbours."""

    output_class, id_fields, tracks_own_finished = BeamSearchOutput, 2, True

    def __init__(
        self,
        cell,
        embedding,
        start_tokens,
        end_token,
        initial_state,
        beam_width,
        output_layer=None,
        length_penalty_weight=0.0,
    ):
        self.cell, self.embedding, self.initial_state, self.width = cell, embedding, initial_state, beam_width
        self.start_tokens, self.end_token = tf.cast(start_tokens, tf.int32), end_token
        self.output_layer, self.length_penalty_weight = output_layer or tf.identity, length_penalty_weight

    def start(self):
        # All beams start alike, so all but the first are ruled out.
        lengths = tf.zeros([tf.size(self.start_tokens), self.width], tf.int32)
        finished = lengths + tf.range(self.width) > 0
        state = BeamSearchState(self.initial_state, tf.where(finished, -float("inf"), 0.0), finished, lengths)
        return finished, _embed(self.embedding, tile_batch(self.start_tokens, self.width)), state

    def step(self, time, inputs, state):
        outputs, cell_state = self.cell(inputs, state.cell_state)
        gains = tf.nn.log_softmax(self.output_layer(outputs))
        words, running = gains.shape[-1], tf.cast(~state.finished, tf.int32)
        # A finished beam can only repeat the end token, which costs nothing and adds nothing to a length.
        after_end = tf.one_hot(self.end_token, words, 0.0, gains.dtype.min)
        gains = tf.where(state.finished[..., None], after_end, tf.reshape(gains, [-1, self.width, words]))
        log_probs = state.log_probs[..., None] + gains
        lengths = state.lengths[..., None] + running[..., None] * tf.one_hot(self.end_token, words, 0, 1)
        scores = log_probs / ((5 + tf.cast(lengths, gains.dtype)) / 6) ** self.length_penalty_weight

        scores, best = tf.nn.top_k(tf.reshape(scores, [-1, self.width * words]), self.width)
        parents, ids = best // words, best % words
        rows = tf.reshape(parents + self.width * tf.range(tf.shape(best)[0])[:, None], [-1])
        state = BeamSearchState(
            _for_each_row(lambda part: tf.gather(part, rows), cell_state),
            tf.gather(tf.reshape(log_probs, [-1, self.width * words]), best, batch_dims=1),
            tf.gather(state.finished, parents, batch_dims=1) | tf.equal(ids, self.end_token),
            tf.gather(state.lengths + running, parents, batch_dims=1),
        )
        return (
            BeamSearchOutput(scores, ids, parents),
            state,
            state.finished,
            _embed(self.embedding, tf.reshape(ids, [-1])),
        )

    def finish(self, outputs, state):
        """Follow each final beam back to its start, and fill it with the end token from its first one on."""
        longest = tf.reduce_max(state.lengths, 1, keepdims=True)

        def step_back(later, item):
            (_, beams), (time, ids, parents) = later, item
            own, earlier = (tf.gather(part, beams, batch_dims=1) for part in (ids, parents))
            return tf.where(time < longest, own, self.end_token), tf.where(time < longest, earlier, beams)

        last = tf.zeros_like(outputs.parent_ids[0]) + tf.range(self.width)
        steps = tf.range(tf.shape(outputs.parent_ids)[0]), outputs.predicted_ids, outputs.parent_ids
        ids, _ = tf.scan(step_back, steps, (last, last), reverse=True)
        has_ended = tf.cumsum(tf.cast(tf.equal(ids, self.end_token), tf.int32)) > 0
        return FinalBeamSearchOutput(tf.where(has_ended, self.end_token, ids), outputs)


def dynamic_decode(
    decoder,
    output_time_major=False,
    impute_finished=False,
    maximum_iterations=None,
    parallel_iterations=32,
    swap_memory=False,
    scope=None,
):
    """Step `decoder` until every row has finished. Return its outputs, its last state and the rows' lengths."""
    shapes = []

    def step(time, written, state, inputs, finished, lengths):
        outputs, following, ended, next_inputs = decoder.step(time, inputs, state)
        if impute_finished:
            outputs = _for_each_row(lambda part: where(finished, tf.zeros_like(part), part), outputs)
            following = _for_each_row(lambda new, old: where(finished, old, new), following, state)
        shapes[:] = [part.shape for part in outputs]
        written = [array.write(time, part) for array, part in zip(written, outputs)]
        ended = ended if decoder.tracks_own_finished else ended | finished
        carried = following, next_inputs, ended, tf.where(finished, lengths, time + 1)
        return (time + 1, written, *_shaped_like(carried, (state, inputs, finished, lengths)))

    with layer_scope(scope, "decoder"):
        finished, inputs, state = decoder.start()
        arrays = [
            tf.TensorArray(dtype, 0, dynamic_size=True) for dtype in [inputs.dtype] + [tf.int32] * decoder.id_fields
        ]
        start = 0, arrays, state, inputs, finished, tf.zeros_like(finished, tf.int32)
        _, arrays, state, _, _, lengths = tf.while_loop(
            lambda *loop: ~tf.reduce_all(loop[4]), step, start, maximum_iterations=maximum_iterations
        )
    stacked = (tf.ensure_shape(array.stack(), [None, *shape]) for array, shape in zip(arrays, shapes))
    outputs = decoder.finish(decoder.output_class(*stacked), state)
    if not output_time_major:
        outputs = tf.nest.map_structure(_swap_batch_and_time, outputs)
    return outputs, state, lengths
