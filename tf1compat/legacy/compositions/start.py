"""Putting the old compositions in place."""

import importlib
import pkgutil

from tf1compat.legacy import compositions


def start() -> None:
    """Each module of this package registers its replacements as it is imported."""
    for found in pkgutil.walk_packages(compositions.__path__, f"{compositions.__name__}."):
        importlib.import_module(found.name)
