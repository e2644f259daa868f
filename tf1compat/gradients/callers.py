"""Telling whether a call of TensorFlow comes from TF2 code, which must get TensorFlow's own behaviour."""

import sys
from types import FrameType, FunctionType, ModuleType
from typing import Any, Optional

from tf1compat import locations
from tf1compat._tf import behaviour, tf, v1
from tf1compat.proxies import ModuleProxy


def called_by_tf2_code() -> bool:
    """Return whether the calling function was reached from a module that imports the real TensorFlow and not us.

    A module that imports neither may be a helper of old code, so it does not count. Nor does any under TF1 behaviour.
    """
    if behaviour.is_tf1():
        return False
    frame: Optional[FrameType] = sys._getframe(2)
    while frame is not None and _only_passes_calls_on(frame):
        frame = frame.f_back
    imported = [*frame.f_globals.values(), *frame.f_locals.values()] if frame else []
    return any(value is tf or value is v1 for value in imported) and not any(map(_is_ours, imported))


def _only_passes_calls_on(frame: FrameType) -> bool:
    module = frame.f_globals.get("__name__", "")
    return module.partition(".")[0] in locations.MACHINERY or module.startswith("tf1compat._tf.")


def _is_ours(value: Any) -> bool:
    # Not isinstance, which would wake a lazy object by asking for its `__class__`.
    if type(value) is ModuleType:
        return value.__name__.startswith("tf1compat")
    if issubclass(type(value), (FunctionType, type)):
        return str(value.__module__).startswith("tf1compat")
    return type(value) is ModuleProxy
