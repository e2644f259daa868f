"""`tf.flags` and `tf.app.run`."""

from tf1compat import changes
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(
    NameTable(
        modules={"flags": [".flags.lenient"]},
        names=dict.fromkeys(("app.flags", "python.platform.flags", "python.platform.app.flags"), "tf.flags"),
        on_tf1=True,
    ),
    NameTable(
        before=changes.FLAGS_FROM_ABSL,
        names={"flags": ".flags.before_absl", "app.run": ".flags.before_absl:run"},
        on_tf1=True,
    ),
)
