"""`tf.contrib.deprecated`: the summary functions of 0.x."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_NAMES = "audio_summary histogram_summary image_summary merge_all_summaries merge_summary scalar_summary"
register(NameTable(names=moved("contrib.deprecated", "tensorflow.python.ops.logging_ops", _NAMES)))
