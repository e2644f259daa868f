"""Opening the files that old releases wrote."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(
    NameTable(on_import=".checkpoints:restore_renamed_variables", on_tf1=True),
    NameTable(
        subclasses={f"gfile.{name}": ".early.gfile:reading_bytes" for name in ("FastGFile", "GFile", "Open")},
        on_tf1=True,
    ),
    NameTable(on_import=".lost_ops:replace_on_import"),
)
