"""Opening the checkpoints and graphs that old releases wrote."""

from tf1compat.legacy.registry import import_all

import_all(__name__)
