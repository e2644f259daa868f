"""Putting the old compositions in place."""

import importlib
import pkgutil

import wrapt

from tf1compat.legacy import compositions

#: Modules whose names begin so wait until tf-keras is loaded.
_NEEDS_KERAS = f"{compositions.__name__}.keras_"


def start() -> None:
    """Each module of this package registers its replacements as it is imported."""
    for found in pkgutil.walk_packages(compositions.__path__, f"{compositions.__name__}."):
        if found.name.startswith(_NEEDS_KERAS):
            _import_after_keras(found.name)
        else:
            importlib.import_module(found.name)


def _import_after_keras(name: str) -> None:
    wrapt.register_post_import_hook(lambda _: importlib.import_module(name), "tf_keras")
