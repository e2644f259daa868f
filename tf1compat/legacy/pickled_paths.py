"""Lets pickles find the classes that have moved within this package.

A pickle names the module of each class in it. Programs pickle `HParams`, vocabularies and the named tuples that
decoders return, so a path that a release has written into users' files has to stay importable.
"""

import importlib
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Optional

_PACKAGE = f"{__package__}."

#: For each module or package that a pickle may name, its path today. Both are below `tf1compat.legacy`.
#: The contents of a module that was split up are found in the legacy namespace, at a path that starts with "tf.".
_PATHS = {
    "contrib": "api.contrib",
    "contrib.crf_cells": "api.contrib.crf",
    "contrib.distributions.bijectors": "tf.contrib.distributions.bijectors",
    "contrib.distributions.compound": "tf.contrib.distributions",
    "contrib.distributions.early_names": "api.contrib.distributions.names_1_0",
    "contrib.distributions.statistics": "api.contrib.distributions.scalars",
    "contrib.gan_metrics": "api.contrib.gan",
    "contrib.image.projective": "api.contrib.image",
    "contrib.image.warping": "api.contrib.image",
    "contrib.moved": "tf.contrib",
    "contrib.moved.devices": "api.contrib.distribute",
    "contrib.moved.profiling": "api.contrib.tfprof",
    "contrib.opt.loss_scaling": "api.contrib.mixed_precision",
    "contrib.rnn.cudnn": "api.contrib.cudnn_rnn",
    "contrib.rnn.light_cells": "api.contrib.rnn.ugrnn_sru_indy",
    "contrib.seq2seq.first_attention": "api.contrib.seq2seq.attention_1_1",
    "contrib.seq2seq.training_helpers": "api.contrib.seq2seq.helpers",
    "flags": "api.flags",
    "layers": "api.contrib.layers",
    "layers.early_cells": "api.nn.rnn_cell.scoped_cells",
    "layers.keras_extras": "api.keras.regularizers",
    "learn": "api.contrib.learn",
    "learn.downloads": "api.contrib.learn.datasets",
}


def _path_today(name: str) -> Optional[str]:
    """Return the new name of the module `name`, or None if it has not moved. The longest row that fits decides."""
    rows = [path for path in _PATHS if f"{name}.".startswith(f"{_PACKAGE}{path}.")]
    if not rows:
        return None
    path = max(rows, key=len)
    return name.replace(_PACKAGE + path, _PACKAGE + _PATHS[path], 1).replace(f"{_PACKAGE}tf.", "tf1compat.v1.")


class PickledPathFinder(Loader):
    """Serves each old path as an empty package that looks its attributes up at the new path."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> Optional[ModuleSpec]:
        return ModuleSpec(name, self, is_package=True) if _path_today(name) else None

    def exec_module(self, module: ModuleType) -> None:
        def look_up(attribute: str) -> object:
            if attribute.startswith("__"):
                raise AttributeError(attribute)
            return getattr(importlib.import_module(str(_path_today(module.__name__))), attribute)

        vars(module)["__getattr__"] = look_up
