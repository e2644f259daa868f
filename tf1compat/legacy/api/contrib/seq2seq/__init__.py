"""`tf.contrib.seq2seq`: dynamic decoding, attention and beam search."""

from tf1compat import changes
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules

_ATTENTION_HELPERS = {
    **moved("", ".attention", "_BaseAttentionMechanism _bahdanau_score _luong_score _maybe_mask_score _prepare_memory"),
    **moved("", ".monotonic", "_BaseMonotonicAttentionMechanism _monotonic_probability_fn"),
    "_compute_attention": ".attention_wrapper:_compute_attention",
}
_NAMES = {
    **_ATTENTION_HELPERS,
    **{f"python.ops.attention_wrapper.{name}": target for name, target in _ATTENTION_HELPERS.items()},
    **dict.fromkeys(["_unstack_ta", "python.ops.helper._unstack_ta"], ".helpers:_unstack_ta"),
    "python.ops.attention_wrapper._zero_state_tensors": "tf.python.ops.rnn_cell_impl._zero_state_tensors",
    "python.ops.decoder._transpose_batch_time": "tensorflow.python.ops.rnn:_transpose_batch_time",
    "python.ops.basic_decoder.BasicDecoderV2": ".keras_api:BasicDecoderV2",
    "python.ops.loss.SequenceLoss": ".keras_api:SequenceLoss",
    "python.ops.helper._transpose_batch_time": "tensorflow.python.ops.rnn:_transpose_batch_time",
}
_ATTENTION = [".attention", ".attention_wrapper", ".monotonic"]
_MODULES = {
    "": [*_ATTENTION, ".decoding", ".helpers", ".beams", ".beam_search", ".loss"],
    "python.ops.attention_wrapper": _ATTENTION,
    "python.ops.beam_search_decoder": [".beams", ".beam_search"],
    "python.ops.beam_search_ops": [".beams"],
    **submodules("python.ops", "basic_decoder decoder", ".decoding"),
    "python.ops.helper": [".helpers"],
    "python.ops.loss": [".loss"],
    "python.ops.sampler": [".helpers", ".keras_api"],
}
_PATHS_1_0 = ["", "python.ops.seq2seq", "python.ops.decoder_fn", "python.ops.attention_decoder_fn"]
_MODULES_1_1 = dict.fromkeys(["", "python.ops.dynamic_attention_wrapper"], (".attention_1_1",))
register(
    NameTable("contrib.seq2seq", _NAMES, _MODULES),
    NameTable("contrib.seq2seq", modules=dict.fromkeys(_PATHS_1_0, (".decoder_functions",)), on_tf1=True),
    NameTable("contrib.seq2seq", modules=_MODULES_1_1, before=changes.ATTENTION_WRAPPER),
)
