"""`tf.flags` and `tf.app.run`, which stood on argparse until 1.4 and have stood on absl since."""

from tf1compat import changes
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(
    NameTable(
        modules={"flags": [".lenient"]},
        names=dict.fromkeys(("app.flags", "python.platform.flags", "python.platform.app.flags"), "tf.flags"),
        on_tf1=True,
    ),
    NameTable(
        names={"flags": ".before_absl", "app.run": ".before_absl:run"}, before=changes.FLAGS_FROM_ABSL, on_tf1=True
    ),
)
