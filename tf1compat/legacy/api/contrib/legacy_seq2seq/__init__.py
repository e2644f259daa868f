"""`tf.contrib.legacy_seq2seq`, which was `tf.nn.seq2seq` in 0.12: models over lists of time steps."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_SOURCES = (".decoders", ".models", ".losses")
_LINEAR = moved("python.ops.seq2seq", "..rnn.linear", "Linear=_Linear linear=_linear")
_LINEAR_0X = dict.fromkeys(["nn.seq2seq.linear", "python.ops.seq2seq.linear"], "..rnn.linear:_linear")
register(
    NameTable("contrib.legacy_seq2seq", _LINEAR, dict.fromkeys(["", "python.ops.seq2seq"], _SOURCES)),
    NameTable(names=_LINEAR_0X, modules=dict.fromkeys(["nn.seq2seq", "python.ops.seq2seq"], _SOURCES), on_tf1=True),
)
