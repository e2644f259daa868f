"""Decoders that unroll a cell over a list of inputs."""

from typing import Any, Callable, Dict, Iterable, Iterator, List, Optional, Sequence, Tuple

from tf1compat.aliases import Cell, DType, Function, Scope, State, Step, Tensor, Variable
from tf1compat.legacy.api.contrib.rnn.base import AdditiveMemory
from tf1compat.legacy.api.contrib.rnn.linear import _linear
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15
from tf1compat.legacy.shapes import depth

__all__ = [
    "_extract_argmax_and_embed",
    "attention_decoder",
    "embedding_attention_decoder",
    "embedding_rnn_decoder",
    "rnn_decoder",
]

#: The output of each step, and the last state.
Decoded = Tuple[List[Tensor], State]
#: Makes the input of step i from the output before it.
LoopFunction = Optional[Callable[[Tensor, int], Tensor]]
#: The weights and the biases that turn an output into logits.
Projection = Optional[Tuple[Tensor, Tensor]]


def _extract_argmax_and_embed(
    embedding: Tensor, output_projection: Projection = None, update_embedding: bool = True
) -> Function:
    def embed_best(output: Tensor, _: int) -> Tensor:
        logits = output if output_projection is None else tf1.nn.xw_plus_b(output, *output_projection)
        vectors = tf1.nn.embedding_lookup(embedding, tf1.argmax(logits, 1))
        return vectors if update_embedding else tf1.stop_gradient(vectors)

    return embed_best


def _unroll(step: Function, inputs: Iterable[Tensor], state: State, loop_function: LoopFunction) -> Decoded:
    outputs: List[Tensor] = []
    for time, step_input in enumerate(inputs):
        if outputs:
            tf1.get_variable_scope().reuse_variables()
            if loop_function is not None:
                with tf1.variable_scope("loop_function"):
                    step_input = loop_function(outputs[-1], time)
        output, state = step(step_input, state)
        outputs.append(output)
    return outputs, state


def rnn_decoder(
    decoder_inputs: Iterable[Tensor],
    initial_state: State,
    cell: Cell,
    loop_function: LoopFunction = None,
    scope: Scope = None,
) -> Decoded:
    with tf1.variable_scope(scope or "rnn_decoder"):
        return _unroll(cell, decoder_inputs, initial_state, loop_function)


@op_count_of_1_15
def attention_decoder(
    decoder_inputs: List[Tensor],
    initial_state: State,
    attention_states: Tensor,
    cell: Cell,
    output_size: Optional[int] = None,
    num_heads: int = 1,
    loop_function: LoopFunction = None,
    dtype: Optional[DType] = None,
    scope: Scope = None,
    initial_state_attention: bool = False,
) -> Decoded:
    if not decoder_inputs or num_heads < 1:
        raise ValueError("attention_decoder needs at least one input and at least one head")
    width = depth(attention_states)
    with tf1.variable_scope(scope or "attention_decoder", dtype=dtype):
        dtype = tf1.get_variable_scope().dtype
        rows, memory = tf1.shape(decoder_inputs[0])[0], AdditiveMemory(attention_states)
        heads = []
        for head in range(num_heads):
            keys = memory.keys(tf1.get_variable(f"AttnW_{head}", [1, 1, width, width]))
            heads.append((keys, tf1.get_variable(f"AttnV_{head}", [width])))

        def read(state: State, reuse: bool = False) -> List[Tensor]:
            query = tf1.concat(tf1.nest.flatten(state), axis=1) if tf1.nest.is_nested(state) else state
            readings = []
            for head, (keys, direction) in enumerate(heads):
                with tf1.variable_scope(f"Attention_{head}", reuse=reuse):
                    readings.append(memory.read(query, keys, direction))
            return readings

        def step(step_input: Tensor, carried: State) -> Step:
            state, readings = carried
            output, state = cell(_linear([tf1.cast(step_input, dtype), *readings], depth(step_input), True), state)
            readings = read(state, reuse=initial_state_attention)
            with tf1.variable_scope("AttnOutputProjection"):
                return _linear([output, *readings], output_size or cell.output_size, True), (state, readings)

        reading_shape = tf1.stack([rows, width])
        first_readings = [tf1.zeros(reading_shape, dtype) for _ in heads]
        if initial_state_attention:
            first_readings = read(initial_state)
        outputs, (state, _) = _unroll(step, decoder_inputs, (initial_state, first_readings), loop_function)
        return outputs, state


def embedding_table(num_symbols: int, embedding_size: int, per_symbol: Optional[Sequence[Tensor]]) -> Variable:
    """Make the embedding variable, after checking that each tensor in `per_symbol` has a last axis of `num_symbols`."""
    for tensor in per_symbol or ():
        tf1.convert_to_tensor(tensor).shape[-1:].assert_is_compatible_with([num_symbols])
    return tf1.get_variable("embedding", [num_symbols, embedding_size])


def embed(table: Tensor, steps: Iterable[Tensor]) -> Iterator[Tensor]:
    """Look up each step only when it is needed, so that its ops follow those of the step before."""
    return (tf1.nn.embedding_lookup(table, symbols) for symbols in steps)


@op_count_of_1_15
def embedding_rnn_decoder(
    decoder_inputs: List[Tensor],
    initial_state: State,
    cell: Cell,
    num_symbols: int,
    embedding_size: int,
    output_projection: Projection = None,
    feed_previous: bool = False,
    update_embedding_for_previous: bool = True,
    scope: Scope = None,
) -> Decoded:
    with tf1.variable_scope(scope or "embedding_rnn_decoder"):
        table = embedding_table(num_symbols, embedding_size, output_projection)
        feed = _extract_argmax_and_embed(table, output_projection, update_embedding_for_previous)
        return rnn_decoder(embed(table, decoder_inputs), initial_state, cell, feed if feed_previous else None)


def embedding_attention_decoder(
    decoder_inputs: List[Tensor],
    initial_state: State,
    attention_states: Tensor,
    cell: Cell,
    num_symbols: int,
    embedding_size: int,
    num_heads: int = 1,
    output_size: Optional[int] = None,
    output_projection: Projection = None,
    feed_previous: bool = False,
    update_embedding_for_previous: bool = True,
    dtype: Optional[DType] = None,
    scope: Scope = None,
    initial_state_attention: bool = False,
) -> Decoded:
    with tf1.variable_scope(scope or "embedding_attention_decoder", dtype=dtype):
        table = embedding_table(num_symbols, embedding_size, output_projection and output_projection[1:])
        feed = _extract_argmax_and_embed(table, output_projection, update_embedding_for_previous)
        inputs, loop_function = list(embed(table, decoder_inputs)), feed if feed_previous else None
        options: Dict[str, Any] = {"loop_function": loop_function, "initial_state_attention": initial_state_attention}
        return attention_decoder(inputs, initial_state, attention_states, cell, output_size, num_heads, **options)
