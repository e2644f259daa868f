"""Whole encoder-decoder models."""

import copy
import weakref
from typing import Any, Callable, Dict, List, Optional, Tuple

from tf1compat import changes
from tf1compat.legacy.api.contrib.legacy_seq2seq import decoders
from tf1compat.legacy.api.contrib.legacy_seq2seq.decoders import Decoded, LoopFunction
from tf1compat.legacy.api.contrib.shapes import size
from tf1compat.legacy.namespace import tf1

__all__ = [
    "basic_rnn_seq2seq",
    "embedding_attention_seq2seq",
    "embedding_rnn_seq2seq",
    "embedding_tied_rnn_seq2seq",
    "one2many_rnn_seq2seq",
    "tied_rnn_seq2seq",
]

_unused_copies: "weakref.WeakKeyDictionary[Any, Any]" = weakref.WeakKeyDictionary()


def _encoder_like(cell: Any) -> Any:
    """A copy of `cell` as it was before the decoder used it, so that the encoder has its own weights in each bucket."""
    if cell not in _unused_copies:
        _unused_copies[cell] = copy.deepcopy(cell)
    return copy.deepcopy(_unused_copies[cell])


def _encode(cell: Any, inputs: List[Any], dtype: Any) -> Decoded:
    return tf1.nn.static_rnn(
        cell, inputs, dtype=dtype, scope="rnn" if changes.CELL_NAMES_LOWER_CASE.happened else "RNN"
    )


def _encode_symbols(cell: Any, inputs: List[Any], symbols: int, embedding_size: int) -> Decoded:
    embedded = tf1.nn.rnn_cell.EmbeddingWrapper(cell, symbols, embedding_size)
    return _encode(embedded, inputs, tf1.get_variable_scope().dtype)


def _to_symbols(cell: Any, symbols: int, output_projection: Any) -> Any:
    return tf1.nn.rnn_cell.OutputProjectionWrapper(cell, symbols) if output_projection is None else cell


def _decode(decoder: Callable[..., Decoded], feed_previous: Any, trains_in_cond: bool = False) -> Decoded:
    """Call `decoder(feed_previous, update_embedding)`. If the choice is a tensor, build it both ways."""
    if isinstance(feed_previous, bool):
        return decoder(feed_previous, True)

    def branch(feed: bool) -> Decoded:
        with tf1.variable_scope(tf1.get_variable_scope(), reuse=not feed):
            return decoder(feed, trains_in_cond)

    return tf1.cond(feed_previous, lambda: branch(True), lambda: branch(False), strict=True)


def basic_rnn_seq2seq(
    encoder_inputs: List[Any], decoder_inputs: List[Any], cell: Any, dtype: Any = tf1.float32, scope: Any = None
) -> Decoded:
    with tf1.variable_scope(scope or "basic_rnn_seq2seq"):
        _, state = _encode(_encoder_like(cell), encoder_inputs, dtype)
        return decoders.rnn_decoder(decoder_inputs, state, cell)


def tied_rnn_seq2seq(
    encoder_inputs: List[Any],
    decoder_inputs: List[Any],
    cell: Any,
    loop_function: LoopFunction = None,
    dtype: Any = tf1.float32,
    scope: Any = None,
) -> Decoded:
    shared = scope or "tied_rnn_seq2seq"
    with tf1.variable_scope("combined_tied_rnn_seq2seq") as outer:
        _, state = tf1.nn.static_rnn(cell, encoder_inputs, dtype=dtype, scope=shared)
        outer.reuse_variables()
        return decoders.rnn_decoder(decoder_inputs, state, cell, loop_function, shared)


def embedding_rnn_seq2seq(
    encoder_inputs: List[Any],
    decoder_inputs: List[Any],
    cell: Any,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> Decoded:
    with tf1.variable_scope(scope or "embedding_rnn_seq2seq", dtype=dtype):
        _, state = _encode_symbols(_encoder_like(cell), encoder_inputs, num_encoder_symbols, embedding_size)
        cell = _to_symbols(cell, num_decoder_symbols, output_projection)
        fixed = (decoder_inputs, state, cell, num_decoder_symbols, embedding_size, output_projection)
        return _decode(lambda feed, update: decoders.embedding_rnn_decoder(*fixed, feed, update), feed_previous)


def embedding_tied_rnn_seq2seq(
    encoder_inputs: List[Any],
    decoder_inputs: List[Any],
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    num_decoder_symbols: Optional[int] = None,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> Decoded:
    with tf1.variable_scope(scope or "embedding_tied_rnn_seq2seq", dtype=dtype) as scope:
        table = decoders.embedding_table(num_symbols, embedding_size, output_projection)
        source, target = list(decoders.embed(table, encoder_inputs)), list(decoders.embed(table, decoder_inputs))
        cell = _to_symbols(cell, num_decoder_symbols or num_symbols, output_projection)

        def decoder(feed: bool, update: bool) -> Decoded:
            loop_function = decoders._extract_argmax_and_embed(table, output_projection, update) if feed else None
            return tied_rnn_seq2seq(source, target, cell, loop_function, scope.dtype)

        decoded = _decode(decoder, feed_previous)
        if not isinstance(feed_previous, bool):
            cell.zero_state(size(encoder_inputs[0], 0), scope.dtype)  # Unused, but its ops count towards later seeds.
        return decoded


def embedding_attention_seq2seq(
    encoder_inputs: List[Any],
    decoder_inputs: List[Any],
    cell: Any,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    num_heads: int = 1,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Decoded:
    with tf1.variable_scope(scope or "embedding_attention_seq2seq", dtype=dtype):
        encoded, state = _encode_symbols(_encoder_like(cell), encoder_inputs, num_encoder_symbols, embedding_size)
        memory = tf1.concat([tf1.reshape(step, [-1, 1, cell.output_size]) for step in encoded], axis=1)
        cell = _to_symbols(cell, num_decoder_symbols, output_projection)

        def decoder(feed: bool, update: bool) -> Decoded:
            return decoders.embedding_attention_decoder(
                decoder_inputs,
                state,
                memory,
                cell,
                num_decoder_symbols,
                embedding_size,
                num_heads,
                None,
                output_projection,
                feed,
                update,
                initial_state_attention=initial_state_attention,
            )

        return _decode(decoder, feed_previous)


def one2many_rnn_seq2seq(
    encoder_inputs: List[Any],
    decoder_inputs_dict: Dict[Any, List[Any]],
    enc_cell: Any,
    dec_cells_dict: Dict[Any, Any],
    num_encoder_symbols: int,
    num_decoder_symbols_dict: Dict[Any, int],
    embedding_size: int,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> Tuple[Dict[Any, Any], Dict[Any, Any]]:
    if dec_cells_dict.keys() != decoder_inputs_dict.keys():
        raise ValueError("dec_cells_dict and decoder_inputs_dict must have the same keys")

    def decode(task: Any) -> Decoded:
        symbols = num_decoder_symbols_dict[task]
        cell = _to_symbols(dec_cells_dict[task], symbols, None)
        fixed = (decoder_inputs_dict[task], state, cell, symbols, embedding_size, None)
        with tf1.variable_scope(f"one2many_decoder_{task}"):
            return _decode(lambda *how: decoders.embedding_rnn_decoder(*fixed, *how), feed_previous, True)

    with tf1.variable_scope(scope or "one2many_rnn_seq2seq", dtype=dtype):
        _, state = _encode_symbols(enc_cell, encoder_inputs, num_encoder_symbols, embedding_size)
        results = {task: decode(task) for task in decoder_inputs_dict}
    return {task: it[0] for task, it in results.items()}, {task: it[1] for task, it in results.items()}
