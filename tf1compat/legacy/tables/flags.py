"""`tf.flags` and `tf.app.run`."""

from tf1compat.legacy.blocks import Block

BLOCKS = [
    Block(
        modules={"flags": [".flags.lenient"]},
        names=dict.fromkeys(("app.flags", "python.platform.flags", "python.platform.app.flags"), "tf.flags"),
        on_tf1=True,
    ),
    Block(before="1.5", names={"flags": ".flags.before_absl", "app.run": ".flags.before_absl:run"}, on_tf1=True),
]
