"""`tf.keras.layers`. The classes of `tf.layers` derive from these, so the repairs apply to them too."""

from tf1compat.legacy.registry import import_all

import_all(__name__)
