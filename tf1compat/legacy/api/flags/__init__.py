"""`tf.flags` and `tf.app.run`, which stood on argparse until 1.4 and have stood on absl since."""

from tf1compat import changes
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_ALIASES = dict.fromkeys(("app.flags", "python.platform.flags", "python.platform.app.flags"), "tf.flags")
_BEFORE_ABSL = {"flags": ".before_absl", "app.run": ".before_absl:run"}
register(NameTable(names=_ALIASES, modules={"flags": [".lenient"]}, on_tf1=True))
register(NameTable(names=_BEFORE_ABSL, before=changes.FLAGS_FROM_ABSL, on_tf1=True))
