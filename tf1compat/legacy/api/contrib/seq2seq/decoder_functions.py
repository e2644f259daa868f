"""The `tf.contrib.seq2seq` of 1.0, in which a function steers `dynamic_rnn_decoder`.

A decoder function takes (time, state, input, output, context), where state and output are None at first, and
returns (done, state, input, output, context). If done is None, `sequence_length` decides.
"""

from typing import Any, Callable, Optional, Tuple

from tf1compat._tf.contrib import transpose_batch_time
from tf1compat.aliases import Cell, DType, Function, Initializer, Nested, Scope, State, Tensor, TensorLike, Variable
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count
from tf1compat.legacy.shapes import depth, size

DecoderFunction = Callable[..., tuple]


@other_op_count
def dynamic_rnn_decoder(
    cell: Cell,
    decoder_fn: DecoderFunction,
    inputs: Optional[Tensor] = None,
    sequence_length: Optional[TensorLike] = None,
    parallel_iterations: Optional[int] = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Scope = None,
    name: Optional[str] = None,
) -> Tuple[Tensor, State, Nested]:
    """Run `cell` as `decoder_fn` directs, and return the outputs, the final state and the final context."""
    in_time_order = (lambda values: values) if time_major else transpose_batch_time
    with tf1.name_scope(name, "dynamic_rnn_decoder"):
        steps = None
        if inputs is not None:
            # The loop asks for one more input than it uses.
            padded = tf1.pad(in_time_order(tf1.convert_to_tensor(inputs)), [[0, 1], [0, 0], [0, 0]])
            steps = tf1.TensorArray(padded.dtype, size(padded, 0), element_shape=padded.shape[1:]).unstack(padded)

        def loop(time: Tensor, output: Nested, state: State, carried: Nested) -> tuple:
            step_input = None if steps is None else steps.read(time)
            done, state, step_input, output, context = decoder_fn(time, state, step_input, output, _context(carried))
            done = time >= sequence_length if done is None else done
            return done, step_input, state, output, [time] if context is None else [time, context]

        outputs, state, carried = tf1.nn.raw_rnn(cell, loop, parallel_iterations, swap_memory, scope)
        return in_time_order(outputs.stack()), state, _context(carried)


def _context(carried: Nested) -> Nested:
    """Return the context from what the loop carries: the time, and then the context unless it is None."""
    return carried[1] if carried is not None and len(carried) > 1 else None


def simple_decoder_fn_train(encoder_state: State, name: Optional[str] = None) -> DecoderFunction:
    def decide(time: Tensor, state: State, step_input: Nested, output: Nested, context: Nested) -> tuple:
        return None, encoder_state if state is None else state, step_input, output, context

    return decide


@other_op_count
def simple_decoder_fn_inference(
    output_fn: Optional[Function],
    encoder_state: State,
    embeddings: Tensor,
    start_of_sequence_id: TensorLike,
    end_of_sequence_id: TensorLike,
    maximum_length: TensorLike,
    num_decoder_symbols: TensorLike,
    dtype: DType = tf1.int32,
    name: Optional[str] = None,
) -> DecoderFunction:
    """Return a function that decodes greedily. As in TensorFlow, it takes up to `maximum_length + 1` steps."""
    rows = size(tf1.nest.flatten(encoder_state)[0], 0)

    def decide(time: Tensor, state: State, step_input: Nested, output: Nested, context: Nested) -> tuple:
        if step_input is not None:
            raise ValueError("a decoder for inference makes its own inputs; give dynamic_rnn_decoder none")
        if output is None:
            ids, done = tf1.fill([rows], tf1.cast(start_of_sequence_id, dtype)), tf1.zeros([rows], tf1.bool)
            state, output = encoder_state, tf1.zeros([num_decoder_symbols])
        else:
            output = output if output_fn is None else output_fn(output)
            ids = tf1.cast(tf1.argmax(output, 1), dtype)
            done = tf1.equal(ids, tf1.cast(end_of_sequence_id, dtype))
        return done | (time > tf1.to_int32(maximum_length)), state, tf1.gather(embeddings, ids), output, context

    return decide


def _attending(plain: DecoderFunction, encoder_state: State, attend: Function, *memory: Tensor) -> DecoderFunction:
    """Replace the cell's output by its attention, and append that to the next input."""

    def decide(time: Tensor, state: State, step_input: Nested, output: Nested, context: Nested) -> tuple:
        if output is None:
            attention = tf1.zeros_like(tf1.nest.flatten(encoder_state)[-1])
        else:
            attention = output = attend(output, *memory)
        done, state, step_input, output, context = plain(time, state, step_input, output, context)
        return done, state, tf1.concat([step_input, attention], axis=1), output, context

    return decide


def attention_decoder_fn_train(
    encoder_state: State,
    attention_keys: Tensor,
    attention_values: Tensor,
    attention_score_fn: Function,
    attention_construct_fn: Function,
    name: Optional[str] = None,
) -> DecoderFunction:
    plain = simple_decoder_fn_train(encoder_state)
    return _attending(plain, encoder_state, attention_construct_fn, attention_keys, attention_values)


def attention_decoder_fn_inference(
    output_fn: Optional[Function],
    encoder_state: State,
    attention_keys: Tensor,
    attention_values: Tensor,
    attention_score_fn: Function,
    attention_construct_fn: Function,
    *args: Any,
    **kwargs: Any,
) -> DecoderFunction:
    """Return a function that decodes greedily. The other arguments are those of `simple_decoder_fn_inference`."""
    plain = simple_decoder_fn_inference(output_fn, encoder_state, *args, **kwargs)
    return _attending(plain, encoder_state, attention_construct_fn, attention_keys, attention_values)


@other_op_count
def prepare_attention(
    attention_states: Tensor, attention_option: str, num_units: int, reuse: bool = False
) -> Tuple[Tensor, Tensor, Function, Function]:
    """Return the keys, the values, the function that reads them for a query, and one that also mixes the query in."""
    if attention_option not in ("bahdanau", "luong"):
        raise ValueError(f"attention_option must be 'bahdanau' or 'luong', not {attention_option!r}")

    def variable(name: str, *shape: int, initializer: Optional[Initializer] = None) -> Variable:
        with tf1.variable_scope(tf1.get_variable_scope(), reuse=reuse):
            return tf1.get_variable(name, shape, initializer=initializer)

    width, glorot = depth(attention_states), tf1.glorot_uniform_initializer()
    keys = tf1.tensordot(attention_states, variable("attention_keys/weights", width, num_units, initializer=glorot), 1)
    if attention_option == "bahdanau":
        query_kernel = variable("attention_score/attnW", num_units, num_units)
        direction = variable("attention_score/attnV", num_units)
    mixer = variable("attention_construct/weights", 2 * num_units, num_units, initializer=glorot)

    def read(query: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        if attention_option == "bahdanau":
            terms = direction * tf1.tanh(keys + tf1.matmul(query, query_kernel)[:, None])
        else:
            terms = keys * query[:, None]
        return tf1.reduce_sum(tf1.nn.softmax(tf1.reduce_sum(terms, 2))[..., None] * values, 1)

    def construct(query: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        return tf1.matmul(tf1.concat([query, read(query, keys, values)], axis=1), mixer)

    return keys, attention_states, read, construct
