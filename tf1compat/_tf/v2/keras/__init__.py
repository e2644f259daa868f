"""Undoing what changed in Keras between 1.15 and tf-keras, while TF1 behaviour is on.

The modules here build the ops that 1.15 built, since the seeds of random ops depend on how many there are.
"""

import importlib
import pkgutil


def repair() -> None:
    """Put the old behaviour in place. Each module registers its replacements as it is imported."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
