"""The names of gast 0.2, which TensorFlow 1.15 installed and TensorFlow Probability reads as it loads."""

from tf1compat.old_libs.tables import LibraryTable

_LITERALS = ("Bytes", "Ellipsis", "NameConstant", "Num", "Str")

TABLES = [LibraryTable(only_if_missing=True, names={f"gast.{name}": "gast:Constant" for name in _LITERALS})]
