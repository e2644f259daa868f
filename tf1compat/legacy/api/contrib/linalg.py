"""`tf.contrib.linalg`, which had moved to `tf.linalg` before 1.15."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_NAMES = {"LinearOperatorTriL": "tf.linalg.LinearOperatorLowerTriangular"}
register(NameTable("contrib.linalg", _NAMES, modules={"": ["tf.linalg"]}, on_tf1=True))
