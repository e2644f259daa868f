"""`tf.keras.models`: training, saving and cloning."""

from tf1compat.legacy.registry import import_all

import_all(__name__)
