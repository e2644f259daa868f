"""Loading an object that a table names as text, so that its module is imported only when it is needed."""

import functools
import importlib
import importlib.util
from typing import Any, Optional


def load(target: str, package: Optional[str] = None) -> Any:
    """Return the object at "module" or "module:attribute.attribute". A leading dot is relative to `package`."""
    module, _, attributes = target.partition(":")
    return attribute_at(importlib.import_module(module, package), attributes)


def absolute(target: str, package: str) -> str:
    """Return `target` with the full name of its module."""
    module, colon, attributes = target.partition(":")
    return importlib.util.resolve_name(module, package) + colon + attributes


def attribute_at(owner: object, path: str) -> Any:
    """Follow a dotted path of attributes from `owner`. The empty path leads to `owner` itself."""
    return functools.reduce(getattr, filter(None, path.split(".")), owner)
