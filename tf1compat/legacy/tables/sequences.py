"""The `tf.contrib` blocks for sequences: rnn, cudnn_rnn, seq2seq, legacy_seq2seq and crf."""

from typing import List

from tf1compat import changes
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable


def _ours(package: str, modules: str) -> List[str]:
    return [f".api.contrib.{package}.{module}" for module in modules.split()]


_CORE_CELLS = "tf.python.ops.rnn_cell_impl"
_TRANSPOSE = "tensorflow.python.ops.rnn:_transpose_batch_time"
_CELLS = _ours("rnn", "grid ugrnn_sru_indy lstm_variants normalized wrappers linear")
_LIST_MODELS = _ours("legacy_seq2seq", "decoders models losses")
_ATTENTION = _ours("seq2seq", "attention attention_wrapper monotonic")
_STATIC_RNNS = ("static_rnn", "static_bidirectional_rnn", "static_state_saving_rnn")
_CRF_CELLS = ("CrfForwardRnnCell", "CrfDecodeForwardRnnCell", "CrfDecodeBackwardRnnCell")
_CRF_MODULES = ("contrib.crf", "contrib.crf.python.ops.crf")
_RNN, _SEQ2SEQ = "contrib.rnn.python.ops", "contrib.seq2seq.python.ops"
_MODULES_OF_0_12 = ("nn.seq2seq", "python.ops.seq2seq")
_MODULES_OF_1_0 = ("contrib.seq2seq", *(f"{_SEQ2SEQ}.{it}" for it in ("seq2seq", "decoder_fn", "attention_decoder_fn")))
_MODULES_OF_1_1 = ("contrib.seq2seq", f"{_SEQ2SEQ}.dynamic_attention_wrapper")

register(
    NameTable(
        modules={
            "contrib.rnn": ["tf.nn.rnn_cell", *_CELLS, *_ours("rnn", "block_cells fused stacks")],
            "contrib.rnn.rnn_cell": ["tf.nn.rnn_cell"],
            "contrib.rnn.core_rnn_cell": [f"tf.{_RNN}.core_rnn_cell"],
            f"{_RNN}.core_rnn_cell": [*_ours("rnn", "linear wrappers"), _CORE_CELLS],
            f"{_RNN}.core_rnn_cell_impl": [f"tf.{_RNN}.core_rnn_cell"],
            f"{_RNN}.core_rnn": ["tf.python.ops.rnn"],
            f"{_RNN}.rnn_cell": _CELLS,
            f"{_RNN}.rnn": _ours("rnn", "stacks"),
            f"{_RNN}.lstm_ops": _ours("rnn", "block_cells fused"),
            f"{_RNN}.gru_ops": _ours("rnn", "block_cells"),
            f"{_RNN}.fused_rnn_cell": _ours("rnn", "fused"),
            "contrib.cudnn_rnn": _ours("cudnn_rnn", "layers"),
            "contrib.cudnn_rnn.python.ops.cudnn_rnn_ops": _ours("cudnn_rnn", "layers"),
            "contrib.cudnn_rnn.python.layers.cudnn_rnn": _ours("cudnn_rnn", "layers"),
            "contrib.legacy_seq2seq": _LIST_MODELS,
            "contrib.legacy_seq2seq.python.ops.seq2seq": _LIST_MODELS,
            **{module: [".api.contrib.crf.functions"] for module in _CRF_MODULES},
            "contrib.seq2seq": [
                *_ATTENTION,
                *_ours("seq2seq", "decoding helpers training_helpers beams beam_search loss"),
            ],
            f"{_SEQ2SEQ}.attention_wrapper": _ATTENTION,
            f"{_SEQ2SEQ}.basic_decoder": _ours("seq2seq", "decoding"),
            f"{_SEQ2SEQ}.decoder": _ours("seq2seq", "decoding"),
            f"{_SEQ2SEQ}.helper": _ours("seq2seq", "helpers training_helpers"),
            f"{_SEQ2SEQ}.beam_search_decoder": _ours("seq2seq", "beams beam_search"),
            f"{_SEQ2SEQ}.beam_search_ops": _ours("seq2seq", "beams"),
            f"{_SEQ2SEQ}.loss": _ours("seq2seq", "loss"),
        },
        names={
            **{f"contrib.rnn.{name}": f"tf.nn.{name}" for name in _STATIC_RNNS},
            **{f"{module}.{name}": f".api.contrib.crf.cells:{name}" for module in _CRF_MODULES for name in _CRF_CELLS},
            "contrib.rnn.LayerRNNCell": f"{_CORE_CELLS}.LayerRNNCell",
            "contrib.rnn.transpose_batch_time": _TRANSPOSE,
            "contrib.rnn.best_effort_input_batch_size": "tensorflow.python.ops.rnn:_best_effort_input_batch_size",
            f"{_SEQ2SEQ}.decoder._transpose_batch_time": _TRANSPOSE,
            f"{_SEQ2SEQ}.helper._transpose_batch_time": _TRANSPOSE,
            f"{_SEQ2SEQ}.attention_wrapper._zero_state_tensors": f"{_CORE_CELLS}._zero_state_tensors",
            "contrib.legacy_seq2seq.python.ops.seq2seq.Linear": ".api.contrib.rnn.linear:_Linear",
            "contrib.legacy_seq2seq.python.ops.seq2seq.linear": ".api.contrib.rnn.linear:_linear",
        },
    ),
    # Gone before 1.15.
    NameTable(
        modules={
            **dict.fromkeys(_MODULES_OF_0_12, _LIST_MODELS),
            **dict.fromkeys(_MODULES_OF_1_0, _ours("seq2seq", "decoder_functions")),
        },
        names={f"{module}.linear": ".api.contrib.rnn.linear:_linear" for module in _MODULES_OF_0_12},
        on_tf1=True,
    ),
    NameTable(
        modules=dict.fromkeys(_MODULES_OF_1_1, _ours("seq2seq", "attention_1_1")), before=changes.ATTENTION_WRAPPER
    ),
)
