"""The patches that bear on a function or class: its own, those of what it calls, and those of its ops' gradients."""

import inspect
from typing import Any, Iterable, Iterator, List

from tf1compat import patching
from tf1compat._tf import gradient_registry, swapping
from tf1compat.aliases import Function
from tf1compat.explain.parts import Part, definition_of
from tf1compat.explain.references import functions_of, is_beside, is_generated, layers_of, reachable
from tf1compat.locations import Location

_VERBS = {
    swapping.Stage.BEFORE_CALL: "runs before",
    swapping.Stage.WRAPPER: "wraps",
    swapping.Stage.REPLACEMENT: "replaces",
}


def patches_of(value: object, name: str) -> List[Part]:
    """Return the parts that stand for or change `value`, whose name in the old API is `name`."""
    if inspect.ismodule(value):
        return []
    parts = list(_own_patches(value, name))
    callees = [callee for code in (value, *(part.code for part in parts)) for callee in _callees(code)]
    for callee in callees:
        label = f"{callee.__module__.rpartition('.')[2]}.{callee.__qualname__}"
        is_helper = is_beside(callee, layers_of(value)[-1]) or callee.__name__.startswith("_")
        # The methods of a class call too much of the API for that to say anything about the class.
        for part in _own_patches(callee, label) if is_helper or not inspect.isclass(value) else ():
            parts.append(part._replace(subject=label, is_borrowed=part.is_borrowed or not is_helper))
    for op_type in [] if inspect.isclass(value) else sorted(set(_op_types([value, *callees]))):
        label = f"the gradient of {op_type}"
        parts += [part._replace(subject=label) for part in _own_patches(gradient_registry.lookup(op_type), label)]
    return parts


def _own_patches(value: object, name: str) -> Iterator[Part]:
    if not inspect.isclass(value):
        yield from _function_patches(value, name)
        return
    for base in value.__mro__[:-1]:
        is_borrowed = base.__name__ != value.__name__
        definition = definition_of(base)
        if definition:
            yield Part(definition, f"defines the class {base.__name__}", code=base, is_borrowed=is_borrowed)
        for attribute, member in vars(base).items():
            label = f"{base.__name__}.{attribute}"
            patches = [patch for patch in patching.applied if patch.owner is base and patch.attribute == attribute]
            parts = [*(_assignment(patch, label) for patch in patches), *_swaps(member, label)]
            yield from (part._replace(is_borrowed=is_borrowed) for part in parts)


def _function_patches(value: object, name: str) -> Iterator[Part]:
    definition = definition_of(value)
    patches = [patch for patch in patching.applied if any(patch.value is layer for layer in layers_of(value))]
    if definition and not patches:
        yield Part(definition, f"defines {name}", code=value)
    yield from (_assignment(patch, name) for patch in patches)
    yield from _swaps(value, name)


def _assignment(patch: patching.Patch, name: str) -> Part:
    return Part(Location(patch.file, patch.line), f"sets {name}", patch.why, code=patch.value)


def _swaps(value: object, name: str) -> Iterator[Part]:
    for function in [] if inspect.isclass(value) else functions_of(value):
        for swap in swapping.swaps.get(function, ()):
            place = Location(swap.record.file, swap.record.line)
            yield Part(place, f"{_VERBS[swap.stage]} {name}", swap.reason, swap.before, swap.new_code)


def _callees(code: object) -> List[Function]:
    """Return the functions of TensorFlow and its libraries that `code` calls, and the classes of its own module."""
    named: List[Any] = reachable(code)
    called = [
        value for value in named if inspect.isfunction(value) or (inspect.isclass(value) and is_beside(value, code))
    ]
    return [callee for callee in called if not definition_of(callee)]


def _op_types(functions: Iterable[object]) -> Iterator[str]:
    """Yield the op type that each generated function among `functions` builds, if it has a gradient."""
    for function in (layer for value in functions for layer in layers_of(value) if inspect.isfunction(layer)):
        if is_generated(function):
            constants = swapping.originals.get(function, function).__code__.co_consts
            yield from (text for text in constants if isinstance(text, str) and gradient_registry.contains(text))
