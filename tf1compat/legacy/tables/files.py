"""Opening the files that old releases wrote."""

from tf1compat.legacy.blocks import Block

BLOCKS = [
    Block(at_start=".checkpoints:restore_renamed_variables", on_tf1=True),
    Block(
        wrappers={f"gfile.{name}": ".early.gfile:reading_bytes" for name in ("FastGFile", "GFile", "Open")},
        on_tf1=True,
    ),
    Block(at_start=".lost_ops:replace_on_import"),
]
