"""The parts of a shim: the rows that lead to a name, and the patches that bear on the function or class behind it."""

import inspect
import linecache
import re
from types import ModuleType
from typing import Any, Dict, Iterable, Iterator, List, NamedTuple, Optional, Sequence

from tf1compat import locations, patching, signatures, targets
from tf1compat._tf import gradient_registry, swapping
from tf1compat.explain.references import functions_of, is_beside, is_generated, layers_of, reachable
from tf1compat.legacy import namespace
from tf1compat.locations import Location
from tf1compat.name_tables import Row
from tf1compat.proxies import ModuleProxy, contents_of
from tf1compat.versions import Change


class Part(NamedTuple):
    location: Location
    #: What it does to what, such as "replaces the gradient of Concat".
    role: str
    reason: str = ""
    #: It applies only to releases that lack this change.
    before: Optional[Change] = None
    #: Our function or class behind it, if there is one.
    code: object = None
    #: What it acts on, if that is not the explained name itself.
    subject: str = ""
    #: It belongs to another name, which the explained one calls or inherits from.
    is_borrowed: bool = False

    @property
    def changes(self) -> List[Change]:
        """The differences between releases that this part depends on."""
        named = [value for value in reachable(self.code) if isinstance(value, Change)]
        return [self.before, *named] if self.before else named


def definition_of(value: object) -> Optional[Location]:
    """Return where `value` is defined, if that is in tf1compat."""
    defined: Any = (layers_of(value) or [None])[-1]
    try:
        file = inspect.getfile(defined)
        return Location(file, inspect.getsourcelines(defined)[1]) if locations.is_own(file) else None
    except (OSError, TypeError):  # It is no function or class, is built in, or was not made by a `class` statement.
        return None


def without_repeats(parts: Sequence[Part]) -> List[Part]:
    first_of_each: Dict[tuple, Part] = {}
    for part in parts:
        first_of_each.setdefault((part.location, part.before, id(part.code) if part.code else part.role), part)
    return list(first_of_each.values())


def rows_behind(path: str) -> Iterator[Part]:
    """Yield the rows that make the name at `path` what it is in the emulated version, following any aliases."""
    parent_path, _, name = path.rpartition(".")
    parent = namespace.resolve(parent_path)
    if not (name and isinstance(parent, ModuleProxy)):
        yield from rows_behind(parent_path) if name else ()
        return
    if contents_of(parent).path != parent_path:
        yield from rows_behind(parent_path)
        path = contents_of(parent).path_of(name)
    rows = namespace.rows()
    for row in (*rows.wrappers.get(path, ()), *rows.subclasses.get(path, ())):
        code = namespace.load(row)
        innermost: Any = layers_of(code)[-1]
        yield _part(row, path, f"adapts the calls of tf.{path}", code, signatures.describe(innermost))
    if path in rows.names:
        yield from _name_row(rows.names[path], path)
    elif path in rows.modules:
        yield from (_module_row(row, path) for row in rows.modules[path])
    else:
        yield from _supplier(contents_of(parent).path, contents_of(parent).source_of(name), name)


def _name_row(row: Row, path: str) -> Iterator[Part]:
    alias = namespace.alias_of(row)
    if alias is not None:
        yield _part(row, path, f"makes tf.{path} another name for {row.target}")
        yield from rows_behind(alias)
    elif isinstance(row.target, str):
        yield _part(row, path, f"takes tf.{path} from {_absolute(row)}")
    else:
        yield _part(row, path, f"provides tf.{path}", row.target)


def _supplier(module_path: str, source: Optional[ModuleType], name: str) -> Iterator[Part]:
    """Yield the row through which the legacy module at `module_path` gets `name` from `source`."""
    rows = [row for row in namespace.rows().modules.get(module_path, ()) if namespace.load(row) is source]
    if rows:
        yield _module_row(rows[0], module_path)
    elif source is not None and module_path:  # It is a submodule of what supplies the parent.
        parent_path, _, module_name = module_path.rpartition(".")
        parent = contents_of(namespace.module_at(parent_path))
        yield from _supplier(parent_path, parent.source_of(module_name), module_name)
    if isinstance(source, ModuleProxy):
        yield from rows_behind(contents_of(source).path_of(name))


def _module_row(row: Row, path: str) -> Part:
    return _part(row, path, f"fills tf.{path} from {_absolute(row)}")


def _absolute(row: Row) -> str:
    target = str(getattr(row.target, "__name__", row.target))
    return targets.absolute(target, row.table.origin.package).replace(":", ".")


def _part(row: Row, path: str, role: str, code: object = None, reason: str = "") -> Part:
    definition = definition_of(code)
    place = definition if definition and definition.file == row.table.origin.location.file else _line_of(row, path)
    return Part(place, role, reason, row.table.before, code)


def _line_of(row: Row, path: str) -> Location:
    """Return the line of the table's file that spells the longest end of `path`, or else the table's own line."""
    origin = row.table.origin.location
    if row.table.generated:
        return origin
    lines = list(enumerate(linecache.getlines(origin.file), 1))
    # The rows follow the start of their table, unless they are in a constant above it.
    lines = lines[origin.line - 1 :] + lines[1 : origin.line - 1][::-1]
    names = path[len(row.table.under) :].strip(".").split(".")
    for start in range(len(names) if names[0] else 0):
        spelled = re.compile(rf'["\s.]{re.escape(".".join(names[start:]))}["\s=]')
        for number, line in lines:
            if spelled.search(line) and not line.lstrip().startswith(("#", "from ", "import ")):
                return Location(origin.file, number)
    return origin


def patches_of(value: object, name: str) -> List[Part]:
    """Return the parts that stand for or change `value`, whose name in the old API is `name`."""
    if inspect.ismodule(value):
        return []
    parts = list(_own_patches(value, name))
    codes = [value, *(part.code for part in parts)]
    callees = [callee for code in codes for callee in _callees(code)]
    for callee in callees:
        label = f"{callee.__module__.rpartition('.')[2]}.{callee.__qualname__}"
        is_helper = is_beside(callee, layers_of(value)[-1]) or callee.__name__.startswith("_")
        # The methods of a class call too much of the API for that to say anything about the class.
        for part in _own_patches(callee, label) if is_helper or not inspect.isclass(value) else ():
            parts.append(part._replace(subject=label, is_borrowed=part.is_borrowed or not is_helper))
    for op_type in [] if inspect.isclass(value) else sorted(set(_op_types([*codes, *callees]))):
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
            yield Part(place, f"{swap.stage.value} {name}", swap.reason, swap.before, swap.new_code)


def _callees(code: object) -> Iterator[Any]:
    """Yield the functions of TensorFlow and its libraries that `code` calls, and the classes of its own module."""
    for value in reachable(code):
        is_code = inspect.isfunction(value) or (inspect.isclass(value) and is_beside(value, code))
        if is_code and not definition_of(value):
            yield value


def _op_types(functions: Iterable[object]) -> Iterator[str]:
    """Yield the op type that each generated function among `functions` builds, if it has a gradient."""
    for function in (layer for value in functions for layer in layers_of(value) if inspect.isfunction(layer)):
        if is_generated(function):
            constants = swapping.originals.get(function, function).__code__.co_consts
            yield from (text for text in constants if isinstance(text, str) and gradient_registry.contains(text))
