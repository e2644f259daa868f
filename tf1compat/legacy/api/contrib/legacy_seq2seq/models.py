"""Whole encoder-decoder models."""

import copy
import functools
import weakref
from typing import Callable, Dict, List, Optional, Tuple, Union

from tf1compat import changes
from tf1compat.aliases import Cell, DType, Scope, State, Tensor
from tf1compat.legacy.api.contrib.legacy_seq2seq import decoders
from tf1compat.legacy.api.contrib.legacy_seq2seq.decoders import Decoded, LoopFunction, Projection
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.shapes import size

_unused_copies: "weakref.WeakKeyDictionary[Cell, Cell]" = weakref.WeakKeyDictionary()


def _encoder_like(cell: Cell) -> Cell:
    """Copy `cell` as it was before the decoder used it, so that the encoder has its own weights in each bucket."""
    if cell not in _unused_copies:
        _unused_copies[cell] = copy.deepcopy(cell)
    return copy.deepcopy(_unused_copies[cell])


def _encode(cell: Cell, inputs: List[Tensor], dtype: DType) -> Decoded:
    return tf1.nn.static_rnn(
        cell, inputs, dtype=dtype, scope="rnn" if changes.CELL_NAMES_LOWER_CASE.happened else "RNN"
    )


def _encode_symbols(cell: Cell, inputs: List[Tensor], symbols: int, embedding_size: int) -> Decoded:
    embedded = tf1.nn.rnn_cell.EmbeddingWrapper(cell, symbols, embedding_size)
    return _encode(embedded, inputs, tf1.get_variable_scope().dtype)


def _to_symbols(cell: Cell, symbols: int, output_projection: Projection) -> Cell:
    return tf1.nn.rnn_cell.OutputProjectionWrapper(cell, symbols) if output_projection is None else cell


def _decode(
    decoder: Callable[..., Decoded], feed_previous: Union[bool, Tensor], trains_in_cond: bool = False
) -> Decoded:
    """Call `decoder(feed_previous, update_embedding)`. If the choice is a tensor, build it both ways."""
    if isinstance(feed_previous, bool):
        return decoder(feed_previous, True)

    def branch(feed: bool) -> Decoded:
        with tf1.variable_scope(tf1.get_variable_scope(), reuse=not feed):
            return decoder(feed, trains_in_cond)

    return tf1.cond(feed_previous, lambda: branch(True), lambda: branch(False), strict=True)


def basic_rnn_seq2seq(
    encoder_inputs: List[Tensor],
    decoder_inputs: List[Tensor],
    cell: Cell,
    dtype: DType = tf1.float32,
    scope: Scope = None,
) -> Decoded:
    with tf1.variable_scope(scope or "basic_rnn_seq2seq"):
        _, state = _encode(_encoder_like(cell), encoder_inputs, dtype)
        return decoders.rnn_decoder(decoder_inputs, state, cell)


def tied_rnn_seq2seq(
    encoder_inputs: List[Tensor],
    decoder_inputs: List[Tensor],
    cell: Cell,
    loop_function: LoopFunction = None,
    dtype: DType = tf1.float32,
    scope: Scope = None,
) -> Decoded:
    shared = scope or "tied_rnn_seq2seq"
    with tf1.variable_scope("combined_tied_rnn_seq2seq") as outer:
        _, state = tf1.nn.static_rnn(cell, encoder_inputs, dtype=dtype, scope=shared)
        outer.reuse_variables()
        return decoders.rnn_decoder(decoder_inputs, state, cell, loop_function, shared)


def embedding_rnn_seq2seq(
    encoder_inputs: List[Tensor],
    decoder_inputs: List[Tensor],
    cell: Cell,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    output_projection: Projection = None,
    feed_previous: Union[bool, Tensor] = False,
    dtype: Optional[DType] = None,
    scope: Scope = None,
) -> Decoded:
    with tf1.variable_scope(scope or "embedding_rnn_seq2seq", dtype=dtype):
        _, state = _encode_symbols(_encoder_like(cell), encoder_inputs, num_encoder_symbols, embedding_size)
        cell = _to_symbols(cell, num_decoder_symbols, output_projection)
        fixed = (decoder_inputs, state, cell, num_decoder_symbols, embedding_size, output_projection)
        return _decode(functools.partial(decoders.embedding_rnn_decoder, *fixed), feed_previous)


def embedding_tied_rnn_seq2seq(
    encoder_inputs: List[Tensor],
    decoder_inputs: List[Tensor],
    cell: Cell,
    num_symbols: int,
    embedding_size: int,
    num_decoder_symbols: Optional[int] = None,
    output_projection: Projection = None,
    feed_previous: Union[bool, Tensor] = False,
    dtype: Optional[DType] = None,
    scope: Scope = None,
) -> Decoded:
    with tf1.variable_scope(scope or "embedding_tied_rnn_seq2seq", dtype=dtype):
        dtype = tf1.get_variable_scope().dtype
        table = decoders.embedding_table(num_symbols, embedding_size, output_projection)
        source, target = list(decoders.embed(table, encoder_inputs)), list(decoders.embed(table, decoder_inputs))
        cell = _to_symbols(cell, num_decoder_symbols or num_symbols, output_projection)

        def decoder(feed: bool, update: bool) -> Decoded:
            loop_function = decoders._extract_argmax_and_embed(table, output_projection, update) if feed else None
            return tied_rnn_seq2seq(source, target, cell, loop_function, dtype)

        decoded = _decode(decoder, feed_previous)
        if not isinstance(feed_previous, bool):
            cell.zero_state(size(encoder_inputs[0], 0), dtype)  # Unused, but its ops count towards later seeds.
        return decoded


def embedding_attention_seq2seq(
    encoder_inputs: List[Tensor],
    decoder_inputs: List[Tensor],
    cell: Cell,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    num_heads: int = 1,
    output_projection: Projection = None,
    feed_previous: Union[bool, Tensor] = False,
    dtype: Optional[DType] = None,
    scope: Scope = None,
    initial_state_attention: bool = False,
) -> Decoded:
    with tf1.variable_scope(scope or "embedding_attention_seq2seq", dtype=dtype):
        encoded, state = _encode_symbols(_encoder_like(cell), encoder_inputs, num_encoder_symbols, embedding_size)
        memory = tf1.concat([tf1.reshape(step, [-1, 1, cell.output_size]) for step in encoded], axis=1)
        cell = _to_symbols(cell, num_decoder_symbols, output_projection)
        fixed = (decoder_inputs, state, memory, cell, num_decoder_symbols, embedding_size, num_heads, None)
        decoder = functools.partial(decoders.embedding_attention_decoder, *fixed, output_projection)
        return _decode(functools.partial(decoder, initial_state_attention=initial_state_attention), feed_previous)


def one2many_rnn_seq2seq(
    encoder_inputs: List[Tensor],
    decoder_inputs_dict: Dict[str, List[Tensor]],
    enc_cell: Cell,
    dec_cells_dict: Dict[str, Cell],
    num_encoder_symbols: int,
    num_decoder_symbols_dict: Dict[str, int],
    embedding_size: int,
    feed_previous: Union[bool, Tensor] = False,
    dtype: Optional[DType] = None,
    scope: Scope = None,
) -> Tuple[Dict[str, List[Tensor]], Dict[str, State]]:
    if dec_cells_dict.keys() != decoder_inputs_dict.keys():
        raise ValueError("dec_cells_dict and decoder_inputs_dict must have the same keys")

    def decode(task: str) -> Decoded:
        symbols = num_decoder_symbols_dict[task]
        cell = _to_symbols(dec_cells_dict[task], symbols, None)
        fixed = (decoder_inputs_dict[task], state, cell, symbols, embedding_size, None)
        with tf1.variable_scope(f"one2many_decoder_{task}"):
            return _decode(functools.partial(decoders.embedding_rnn_decoder, *fixed), feed_previous, True)

    with tf1.variable_scope(scope or "one2many_rnn_seq2seq", dtype=dtype):
        _, state = _encode_symbols(enc_cell, encoder_inputs, num_encoder_symbols, embedding_size)
        outputs, states = {}, {}
        for task in decoder_inputs_dict:
            outputs[task], states[task] = decode(task)
    return outputs, states
