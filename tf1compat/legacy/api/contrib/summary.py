"""`tf.contrib.summary`, which lives on in TensorFlow's `summary_ops_v2`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_NAMES = """SummaryWriter all_summary_ops=all_v2_summary_ops always_record_summaries audio create_file_writer
    create_summary_file_writer eval_dir flush=legacy_raw_flush generic graph=graph_v1 histogram image import_event
    initialize never_record_summaries record_summaries_every_n_global_steps scalar
    should_record_summaries=_legacy_contrib_should_record_summaries summary_writer_initializer_op"""
_MODULES = {"summary": ["tf.contrib.summary"]}
register(NameTable("contrib.summary", moved("", "tensorflow.python.ops.summary_ops_v2", _NAMES), _MODULES))
