"""Finding out whether a use works under `tf1compat run`, by asking the very modules that `run` would hand out."""

import ast
import functools
import importlib.util
import inspect
import sys
import warnings
from types import ModuleType
from typing import AbstractSet, Any, Optional, Tuple

from tf1compat.errors import Tf1compatError
from tf1compat.old_libs import modules
from tf1compat.old_libs.python2.imports import new_name
from tf1compat.signatures import refusals_of
from tf1compat.source.findings import Finding
from tf1compat.source.libraries import too_new_or_missing
from tf1compat.source.nodes import constant, is_literal
from tf1compat.source.python2.names import RENAMED_MODULES
from tf1compat.source.uses import Use

_UNKNOWN = object()
_LOADS_LIBRARY = frozenset(
    f"tensorflow.{name}"
    for name in ("load_op_library", "load_library", "python.framework.load_library.load_op_library")
)


class Availability:
    def __init__(self, local_modules: AbstractSet[str], python2: bool) -> None:
        self._local = local_modules - {"tensorflow"}
        self._python2 = python2
        self._views = modules.PYTHON2 if python2 else modules.PYTHON3
        self._look_up = functools.lru_cache(maxsize=None)(self._look_up_now)

    def problem(self, use: Use) -> Optional[Finding]:
        package = use.path.partition(".")[0]
        if not package or package in self._local:
            return None
        complaint = too_new_or_missing(package) if use.is_import else None
        if complaint:
            return Finding(use.place, "missing-package", package, complaint)
        if use.call and use.path in _LOADS_LIBRARY:
            message = f"{use.path} loads compiled ops, which must be rebuilt for the installed TensorFlow"
            return Finding(use.place, "compiled-op", use.path, message)
        value, reason = self._look_up(use.path)
        if reason is None:
            return _refused_keyword(value, use, use.call) if use.call and package == "tensorflow" else None
        if package != "tensorflow" and self._look_up(package)[1]:
            return Finding(use.place, "missing-package", package, reason) if use.is_import else None
        return Finding(use.place, "missing-name", use.path, reason)

    def _look_up_now(self, path: str) -> Tuple[object, Optional[str]]:
        """Return the object at a path, as far as modules and classes lead, and the reason if there is none."""
        owner, _, name = path.rpartition(".")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                if not owner:
                    return self._package(name), None
                value, reason = self._look_up(owner)
                if reason or not isinstance(value, (ModuleType, type)):
                    return _UNKNOWN, reason
                return self._member(value, path), None
            except (AttributeError, ImportError, Tf1compatError) as error:
                return _UNKNOWN, str(error).partition("\n")[0]

    def _package(self, name: str) -> object:
        if name == "tensorflow":
            from tf1compat.legacy.namespace import tf1

            return tf1
        if self._python2 and name in RENAMED_MODULES:
            name = new_name(name)
        # Any other package is only looked for: importing it would run it.
        if name not in sys.modules and not importlib.util.find_spec(name) and not self._views.revives(name):
            raise ImportError(f"the package {name} is not installed")
        return self._views.module(name) if self._views.covers(name) else _UNKNOWN

    def _member(self, owner: object, path: str) -> object:
        try:
            return getattr(owner, path.rpartition(".")[2])
        except AttributeError as error:
            if path.startswith("tensorflow.") or isinstance(owner, type) or path.endswith(".__main__"):
                raise
            try:
                return self._views.module(path)
            except ImportError:
                raise error from None


def _refused_keyword(function: object, use: Use, call: ast.Call) -> Optional[Finding]:
    has_signature = inspect.isfunction(function) or inspect.isclass(function)
    accepted = _keywords_of(function) if has_signature else None
    for keyword in call.keywords:
        is_default = is_literal(keyword.value) and not constant(keyword.value)
        refusal = refusals_of(function).get(keyword.arg or "")
        if refusal and not is_default:
            return Finding(use.place, "refused-keyword", use.path, refusal)
        if keyword.arg and accepted is not None and keyword.arg not in accepted:
            return Finding(use.place, "refused-keyword", use.path, f"{use.path} takes no argument {keyword.arg!r}")
    return None


@functools.lru_cache(maxsize=None)
def _keywords_of(function: Any) -> Optional[AbstractSet[str]]:
    """Return the keywords that a function or class takes, or None if it may take any."""
    # Our wrappers take older keywords than those of the signature that they copy.
    if inspect.isfunction(function) and function.__globals__["__name__"].startswith("tf1compat."):
        if function.__code__.co_flags & inspect.CO_VARKEYWORDS:
            return None
    try:
        parameters = inspect.signature(function, follow_wrapped=False).parameters
    except (TypeError, ValueError):
        return None
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    return None if takes_any else parameters.keys()
