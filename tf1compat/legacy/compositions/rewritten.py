"""The parts of `tf.contrib` that tf1compat writes anew. They give the old values, from another number of ops."""

import functools
import inspect
from pathlib import Path
from types import ModuleType

import wrapt

from tf1compat import legacy
from tf1compat._tf.v2.rerouting import precedes
from tf1compat.legacy.compositions.seeds import lose_count

_CONTRIB = Path(legacy.__file__).parent / "contrib"
# These build no ops of their own, or only lead to TensorFlow's.
_FAITHFUL = {"graph_editor", "moved", "training"}


def _watch(module: ModuleType) -> None:
    for name, member in list(vars(module).items()):
        if not name.startswith("_") and getattr(member, "__module__", None) == module.__name__:
            entry = vars(member).get("__init__") if inspect.isclass(member) else member
            if inspect.isfunction(entry):
                precedes(entry, functools.partial(lose_count, f"tf.contrib's {name}"))


for _file in _CONTRIB.rglob("[!_]*.py"):
    _parts = _file.relative_to(_CONTRIB).with_suffix("").parts
    if _parts[0] not in _FAITHFUL:
        wrapt.register_post_import_hook(_watch, ".".join((legacy.__name__, "contrib", *_parts)))
