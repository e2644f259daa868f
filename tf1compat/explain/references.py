"""Finding what a function or class refers to, by reading its bytecode. Nothing is called."""

import contextlib
import dis
import functools
import inspect
from types import CodeType, FunctionType
from typing import Dict, Iterator, List

from tf1compat._tf import swapping
from tf1compat.gradients.tensors import names_in


def layers_of(value: object) -> List[object]:
    """Return `value`, and each function or class that it wraps, from the outside in."""
    layers: List[object] = []
    while value is not None and not any(value is layer for layer in layers):
        layers.append(value)
        if isinstance(value, functools.partial):
            value = value.func
        elif isinstance(value, property):
            value = value.fget
        elif isinstance(value, (staticmethod, classmethod)) or inspect.ismethod(value):
            value = value.__func__
        else:
            value = vars(value).get("__wrapped__") if inspect.isfunction(value) else None
    return layers


def functions_of(value: object) -> List[FunctionType]:
    """Return the functions that make up `value`: its layers, or for a class the layers of its own methods."""
    members = vars(value).values() if inspect.isclass(value) else [value]
    return [layer for member in members for layer in layers_of(member) if inspect.isfunction(layer)]


def reachable(start: object) -> List[object]:
    """Return the objects that the code of `start` names, directly or through helpers.

    A helper is a private function, or one in the same module as the code that names it.
    """
    found: Dict[int, object] = {}
    pending = [start]
    while pending:
        for function in functions_of(pending.pop()):
            for value in _named_by(function):
                if id(value) not in found:
                    found[id(value)] = value
                    if inspect.isfunction(value) and (is_beside(value, function) or value.__name__.startswith("_")):
                        pending.append(value)
    return list(found.values())


def is_generated(function: FunctionType) -> bool:
    """Return whether `function` is one of those that TensorFlow generates for each op type."""
    return ".gen_" in str(function.__module__)


def is_beside(value: object, other: object) -> bool:
    """Return whether two functions or classes are defined in one module."""
    return getattr(value, "__module__", None) == getattr(other, "__module__", "")


@functools.lru_cache(maxsize=None)
def _named_by(function: FunctionType) -> List[object]:
    if is_generated(function):  # It calls only the machinery that all ops share.
        return []
    function = swapping.originals.get(function, function)
    return [*_values_named_by(function), *_methods_named_by(function)]


def _values_named_by(function: FunctionType) -> Iterator[object]:
    scope = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with contextlib.suppress(ValueError):  # The variable has not been assigned.
            scope[name] = cell.cell_contents
    for first, *attributes in _dotted_names(function.__code__):
        value = scope.get(first)
        for attribute in attributes:
            if inspect.ismodule(value):
                value = getattr(value, attribute, None)
        if value is not None:
            yield value


def _methods_named_by(function: FunctionType) -> Iterator[FunctionType]:
    """Yield the methods that `function` may call, of any class in its module. The class of an object is not known."""
    used = names_in(function.__code__)
    for owner in list(function.__globals__.values()):
        if issubclass(type(owner), type) and is_beside(owner, function):
            yield from (member for name, member in vars(owner).items() if name in used and inspect.isfunction(member))


def _dotted_names(code: CodeType) -> List[List[str]]:
    """Return each `a.b.c` in `code` and the functions inside it, where `a` is a global or comes from a closure."""
    names: List[List[str]] = []
    is_in_name = False
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            names.append([instruction.argval])
            is_in_name = True
        elif is_in_name and instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            names[-1].append(instruction.argval)
        elif instruction.opname != "EXTENDED_ARG":
            is_in_name = False
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return names + [name for function in inner for name in _dotted_names(function)]
