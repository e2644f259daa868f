"""`tf.contrib.feature_column`: the columns for sequences, which moved to `tf.feature_column`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_NAMES = """sequence_categorical_column_with_hash_bucket sequence_categorical_column_with_identity
    sequence_categorical_column_with_vocabulary_file sequence_categorical_column_with_vocabulary_list
    sequence_numeric_column"""
register(NameTable(names=moved("contrib.feature_column", "tf.feature_column", _NAMES)))
