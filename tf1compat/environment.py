"""The modules that pickles from tf1compat 0.1.0 name, such as a model that was saved with cloudpickle.

Only `pickle` imports this. Each name leads to what old code gets for it today.
"""

import sys
from types import ModuleType

from tf1compat.old_libs.modules import unpickle

#: For each module, the libraries whose functions it held.
_LIBRARIES = {
    "arrays": ["numpy"],
    "images": ["scipy.misc"],
    "imp_functions": ["imp"],
    "modules": [],
    "standard": ["random", "fractions", "inspect"],
}


class _PickledModule(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name == "_unpickle":
            return unpickle
        for library in _LIBRARIES[self.__name__.rpartition(".")[2]]:
            if not name.startswith("_") and hasattr(unpickle(library), name):
                return getattr(unpickle(library), name)
        raise AttributeError(name)


sys.modules.update({f"{__name__}.{name}": _PickledModule(f"{__name__}.{name}") for name in _LIBRARIES})
