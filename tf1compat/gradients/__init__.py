"""Custom gradients that mean the same in a session, under a tape, and around or inside `tf.function`."""

import tf1compat._tf.autograph  # noqa: F401
