"""One module per part of the old API. They hold strings, and import nothing heavy."""

from tf1compat.legacy.registry import import_all

import_all(__name__)
