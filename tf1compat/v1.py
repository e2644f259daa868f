"""The legacy namespace: `import tf1compat.v1 as tf`.

It leaves the process in eager mode, so it can be used inside a TF2 program. Importing it does patch the real
TensorFlow, in ways that TF2 code does not notice: `patching.applied` lists the patches.
"""

import sys
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, Any, Optional

from tf1compat import patching
from tf1compat.legacy import namespace

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...


class _Submodules(Loader):
    """Serves `from tf1compat.v1.train import Saver` and the like."""

    PREFIX = f"{__name__}."

    def find_spec(self, name: str, path: object = None, target: object = None) -> Optional[ModuleSpec]:
        return ModuleSpec(name, self) if name.startswith(self.PREFIX) else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = namespace.import_path(module.__name__[len(self.PREFIX) :])


patching.add_finder(_Submodules(), when="a module below tf1compat.v1 is imported", why="These modules have no files.")
namespace.tf1.__spec__ = __spec__
sys.modules[__name__] = namespace.tf1
