"""What stock TensorFlow 2 and Keras 3 offer, asked of the installed ones."""

import functools
import importlib
import inspect
import os
import re
from types import ModuleType
from typing import Any, Collection, Optional

#: What belongs to TensorFlow 1 or to Keras 2, though an installation may have it.
_OLD = re.compile(
    r"tensorflow\.(compat\.v1|compat\.v2\.compat|contrib|estimator|python)\b|keras\.(src|legacy\b(?!\.saving))"
    r"|(tensorflow_estimator|tf1compat|tf_keras|tf_slim)\b"
)
_PACKAGES = ("tensorflow", "keras")


def objection_to(name: str, keywords: Collection[str] = ()) -> Optional[str]:
    """Return why a port cannot use a dotted name, or call it with these keywords. Other libraries' names pass."""
    if _OLD.match(name):
        return f"{_short(name)} is not part of TensorFlow 2 and Keras 3"
    package, *members = name.split(".")
    if package not in _PACKAGES or not members:
        return None
    value = load(package)
    for count, member in enumerate(members, 1):
        if not isinstance(value, (ModuleType, type)):
            return None
        if not hasattr(value, member):
            return f"{_short('.'.join([package, *members[:count]]))} does not exist in TensorFlow 2 and Keras 3"
        value = getattr(value, member)
    unknown = [keyword for keyword in keywords if not _accepts(value, keyword)]
    return f"{_short(name)} no longer has the argument {unknown[0]}" if unknown else None


def is_op_type(name: str) -> bool:
    return hasattr(load("tensorflow").raw_ops, name)


def _short(name: str) -> str:
    return re.sub(r"^tensorflow\.", "tf.", name)


@functools.lru_cache(maxsize=None)
def load(package: str) -> ModuleType:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # Or it is announced, whatever the level.
    return importlib.import_module(package)


def _accepts(function: Any, keyword: str) -> bool:
    try:
        parameters = inspect.signature(function).parameters
    except (TypeError, ValueError):
        return True
    return keyword in parameters or any(given.kind is given.VAR_KEYWORD for given in parameters.values())
