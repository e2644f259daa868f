"""One file or folder for each `tf.contrib.X`.

A folder has its rows in `__init__.py`, which is loaded at the start. Its other files are loaded on first use.
"""

from tf1compat.legacy.registry import import_all

import_all(__name__)
