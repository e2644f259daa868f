"""The legacy namespace: `import tf1compat.v1 as tf`.

Like `tensorflow.compat.v1` it switches no process-wide mode, so it can be used inside a TF2 program.
"""

import sys
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from typing import TYPE_CHECKING, Any, Optional

from tf1compat.legacy import namespace

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...


class _Submodules(Loader):
    """Serves `from tf1compat.v1.train import Saver` and the like."""

    PREFIX = f"{__name__}."

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        return ModuleSpec(name, self) if name.startswith(self.PREFIX) else None

    def exec_module(self, module: Any) -> None:
        sys.modules[module.__name__] = namespace.import_path(module.__name__[len(self.PREFIX) :])


sys.meta_path.insert(0, _Submodules())
namespace.tf1.__spec__ = __spec__
sys.modules[__name__] = namespace.tf1
