"""The modules that pickles from tf1compat 0.1.0 name, such as a model that was saved with cloudpickle.

Only `pickle` imports this. Each name leads to what old code gets for it today.
"""

import sys
from types import ModuleType
from typing import Sequence

from tf1compat import targets
from tf1compat.old_libs.modules import PYTHON2, PYTHON3, unpickle
from tf1compat.old_libs.python2.runtime import python2_builtins


class _PickledModule(ModuleType):
    """A module of 0.1.0, whose functions are now in `sources`: the views of libraries, or modules of ours."""

    def __init__(self, name: str, sources: Sequence[str] = (), **names: object) -> None:
        super().__init__(f"{__name__}.{name}")
        vars(self).update(names)
        self._sources = sources

    def __getattr__(self, name: str) -> object:
        views = PYTHON2 if "python2" in self.__name__ else PYTHON3
        for source in () if name.startswith("_") else self._sources:
            module = targets.load(source, __package__) if source.startswith(".") else views.module(source)
            if hasattr(module, name):
                return getattr(module, name)
        raise AttributeError(name)


for _module in (
    _PickledModule("arrays", ["numpy"]),
    _PickledModule("images", ["scipy.misc"]),
    _PickledModule("imp_functions", ["imp"]),
    _PickledModule("modules", _unpickle=unpickle),
    _PickledModule("standard", ["random", "fractions", "inspect"]),
    _PickledModule("python2"),
    _PickledModule("python2.division", [".old_libs.python2.division"]),
    _PickledModule("python2.files", [".old_libs.python2.files"]),
    _PickledModule("python2.library", ["pickle", "string", "StringIO"]),
    _PickledModule("python2.runtime", **{f"_{name}": value for name, value in python2_builtins().items()}),
):
    sys.modules[_module.__name__] = _module
