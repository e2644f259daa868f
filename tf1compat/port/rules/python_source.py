"""Copying the Python functions behind `py_func`s into model.py, with all that they refer to."""

import ast
import dis
import functools
import inspect
import sys
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, Callable, Dict, Iterator, Optional, Tuple

import numpy as np

from tf1compat import locations
from tf1compat.port.ir import Value
from tf1compat.port.literals import LONGEST_LITERAL, literal
from tf1compat.port.rules.registry import Unportable
from tf1compat.source import reading

# Names that NumPy has dropped since, and their meaning.
_NUMPY_ALIASES = ("bool", "complex", "float", "int", "object", "str")
_WAY_OUT = "Pass it as an input of the py_func, or write the function with plain functions, modules and arrays."


def users_function(function: Any) -> Any:
    """`function` without the wrappers of TensorFlow and tf1compat."""
    return inspect.unwrap(function, stop=_is_users)


def name_of(function: Any, default: str) -> str:
    """The name of a function; for a lambda, the global that holds it."""
    name = getattr(function, "__name__", "")
    holders = (key for key, it in getattr(function, "__globals__", {}).items() if it is function)
    return name if name.isidentifier() else next(holders, default)


def _is_users(function: Any) -> bool:
    """Whether it is the user's own code, which is copied. Installed code is imported."""
    file = getattr(getattr(function, "__code__", None), "co_filename", "") or getattr(function, "__file__", "")
    return bool(file) and locations.is_project_file(file)


class PythonSource:
    def __init__(self, constant: Callable[[np.ndarray, str], Value]) -> None:
        self._constant = constant
        # By id, with the object itself, which keeps that id its own.
        self._known: Dict[Any, Tuple[Any, Value]] = {}

    def source_of(self, thing: Any, name: str) -> str:
        """An expression for `thing`, which the user's code knows as `name`."""
        return literal(thing, lambda it: self._object(it, name)) if _is_plain(thing) else self._object(thing, name)

    def named(self, thing: Any, name: str) -> str:
        """`source_of`, but a number keeps its name."""
        if _is_plain(thing):
            return self._define((name, repr(thing)), thing, name, lambda it: f"{it} = {self.source_of(thing, name)}")
        return self.source_of(thing, name)

    def _object(self, thing: Any, name: str) -> str:
        thing = users_function(thing) if callable(thing) else thing
        if isinstance(thing, np.generic):
            return f"np.{thing.dtype.type.__name__}({self.source_of(thing.item(), name)})"
        if isinstance(thing, np.ndarray) and thing.dtype.kind in "biufc":
            if thing.size > LONGEST_LITERAL:
                return str(self._constant(thing, name))
            return f"np.array({literal(thing, str)}, {thing.dtype.name!r})"
        if isinstance(thing, np.dtype):
            return f"np.dtype({thing.str!r})"
        if isinstance(thing, np.vectorize):
            settings = {"otypes": "".join(np.dtype(it).char for it in thing.otypes or ()), "signature": thing.signature}
            options = "".join(f", {keyword}={it!r}" for keyword, it in settings.items() if it)
            return f"np.vectorize({self.source_of(thing.pyfunc, name)}{options})"
        if isinstance(thing, functools.partial):
            given = [self.source_of(it, name) for it in (thing.func, *thing.args)]
            given += [f"**{self.source_of(thing.keywords, name)}"] * bool(thing.keywords)
            return f"{self.source_of(functools, 'functools')}.partial({', '.join(given)})"
        if isinstance(thing, ModuleType):
            return self._module(thing, name)
        if isinstance(thing, (FunctionType, MethodType)) and _is_users(thing):
            return self._define(thing, thing, name_of(thing, name), lambda it: _Copier(self, thing).definition(it))
        return self._installed(thing, name)

    def _module(self, module: ModuleType, name: str) -> str:
        if module.__name__ in ("numpy", "tensorflow"):
            return "np" if module.__name__ == "numpy" else "tf"
        if module.__name__.startswith(("tensorflow", "tf1compat")) or _is_users(module):
            raise Unportable(f"a Python function of the model uses the module {name} as a whole. {_WAY_OUT}")
        return self._define(module, module, name, lambda it: f"import {module.__name__} as {it}")

    def _installed(self, thing: Any, name: str) -> str:
        own_name = getattr(thing, "__name__", "")
        for home in ("numpy", "scipy.special", getattr(thing, "__module__", None) or ""):
            module = sys.modules.get(home)
            if module and own_name.isidentifier() and vars(module).get(own_name) is thing and not _is_users(module):
                return own_name if home == "builtins" else f"{self._module(module, home.rpartition('.')[2])}.{own_name}"
        raise Unportable(f"a Python function of the model uses {name}, a {type(thing).__name__}. {_WAY_OUT}")

    def _define(self, key: Any, thing: Any, hint: str, statement: Callable[[Value], str]) -> str:
        if key not in self._known:
            value = Value(hint=hint)
            self._known[key] = (thing, value)
            try:
                value.definition = statement(value)
            except Unportable:
                del self._known[key]
                raise
        return str(self._known[key][1])


def _is_plain(thing: Any) -> bool:
    return thing is None or type(thing) in (bool, int, float, complex, str, bytes, list, tuple, dict)


class _Copier(ast.NodeTransformer):
    """Rewrites one function so that what it takes from around it is defined in model.py."""

    def __init__(self, source: PythonSource, function: Any) -> None:
        self._source, self._function = source, function
        code = function.__code__
        self._outer = {name: function.__globals__[name] for name in _globals_of(code) if name in function.__globals__}
        self._outer.update(zip(code.co_freevars, (cell.cell_contents for cell in function.__closure__ or ())))
        self._receiver = code.co_varnames[0] if isinstance(function, MethodType) else None

    def definition(self, name: Value) -> str:
        node = _syntax_of(self._function.__code__)
        body = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
        arguments = node.args
        if self._receiver:
            self._outer[self._receiver] = self._function.__self__
            del arguments.args[0]
        for argument in (it for it in ast.walk(arguments) if isinstance(it, ast.arg)):
            argument.annotation = None
        # Defaults were evaluated when the function was defined.
        defaults, keywords = self._function.__defaults__ or (), self._function.__kwdefaults__ or {}
        arguments.defaults = [_verbatim(self._source.source_of(it, "default")) for it in defaults]
        arguments.kw_defaults = [
            _verbatim(self._source.source_of(keywords[it.arg], it.arg)) if it.arg in keywords else None
            for it in arguments.kwonlyargs
        ]
        copy = ast.parse("def f(): pass").body[0]
        vars(copy).update(name=str(name), args=arguments, body=[self.visit(it) for it in body])
        return ast.unparse(copy)

    def visit_Name(self, node: ast.Name) -> Any:
        return _verbatim(self._source.named(self._outer[node.id], node.id)) if node.id in self._outer else node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if not isinstance(node.value, ast.Name) or node.value.id not in self._outer:
            return self.generic_visit(node)
        owner = self._outer[node.value.id]
        if owner is np and node.attr in _NUMPY_ALIASES:
            return _verbatim(node.attr)
        # Of the user's own modules and objects, only the attributes that are read come along.
        is_users = _is_users(owner) or _is_users(sys.modules.get(type(owner).__module__))
        if is_users and isinstance(node.ctx, ast.Load):
            return _verbatim(self._source.named(getattr(owner, node.attr), node.attr))
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        """A gradient function that evaluates tensors is run eagerly, where they have values."""
        if isinstance(node.func, ast.Attribute) and node.func.attr == "eval" and not node.args:
            return ast.Call(ast.Attribute(self.visit(node.func.value), "numpy"), [], [])
        if isinstance(node.func, ast.Attribute) and node.func.attr == "run" and len(node.args) == 1:
            if "sess" in ast.unparse(node.func.value).lower():
                return ast.Call(
                    _verbatim("tf.nest.map_structure"), [_verbatim("np.array"), self.visit(node.args[0])], []
                )
        return self.generic_visit(node)

    def visit_Global(self, node: Any) -> Any:
        raise Unportable(f"{self._function.__name__} changes {node.names[0]}, which lies outside it. {_WAY_OUT}")

    visit_Nonlocal = visit_Global


def _verbatim(text: str) -> Any:
    return ast.Name(f"({text})" if text.startswith("-") else text, ast.Load())


def _globals_of(code: CodeType) -> Iterator[str]:
    yield from (it.argval for it in dis.get_instructions(code) if it.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_of(inner)


def _syntax_of(code: CodeType) -> Any:
    where = f"{code.co_name} ({code.co_filename}:{code.co_firstlineno})"
    units, _ = reading.read(Path(code.co_filename))
    if any(unit.python2_line for unit in units):
        raise Unportable(f"{where} is in a Python 2 file. Convert that file to Python 3 first.")
    found = [node for unit in units for node in ast.walk(unit.tree) if _first_line(node) == code.co_firstlineno]
    found = [it for it in found if getattr(it, "name", "<lambda>") == code.co_name]
    if len(found) != 1:
        raise Unportable(f"the source of {where} cannot be found, or shares its line. Give it a def of its own.")
    return found[0]


def _first_line(node: ast.AST) -> Optional[int]:
    if isinstance(node, ast.FunctionDef):
        return min(it.lineno for it in [node, *node.decorator_list])  # type: ignore[attr-defined]
    return node.lineno if isinstance(node, ast.Lambda) else None
