"""One file or folder for each module of the old API, with its rows, old signatures and old ops."""

from tf1compat.legacy.registry import import_all

import_all(__name__)
