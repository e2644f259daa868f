"""`tf.contrib.data`, most of which became `tf.data` and `tf.data.experimental`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules

_FILES = """batching counter dataset_ops enumerate_ops error_ops get_single_element grouping interleave_ops iterator_ops
    parsing_ops prefetching_ops random_ops readers resampling scan_ops shuffle_ops sliding unique writers"""
_MODULES = {"": [".transformations", "tf.data.experimental"], **submodules("python.ops", _FILES, "tf.contrib.data")}
_CLASSES = moved("", "tf.data", "Dataset FixedLengthRecordDataset Iterator TextLineDataset TFRecordDataset")
register(
    NameTable("contrib.data", modules=_MODULES),
    NameTable("contrib.data", _CLASSES, on_first_use=".transformations:_accept_old_map_keywords", on_tf1=True),
)
