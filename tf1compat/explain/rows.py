"""The rows of the legacy tables that lead to a name."""

import linecache
import re
from types import ModuleType
from typing import Iterator, Optional

from tf1compat import signatures, targets
from tf1compat.explain.parts import Part, definition_of
from tf1compat.legacy import namespace
from tf1compat.locations import Location
from tf1compat.name_tables import Row
from tf1compat.proxies import ModuleProxy, contents_of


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
        yield _part(row, path, f"adapts the calls of tf.{path}", code)._replace(reason=signatures.describe(code))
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


def _part(row: Row, path: str, role: str, code: object = None) -> Part:
    definition = definition_of(code)
    is_beside = definition is not None and definition.file == row.table.origin.location.file
    return Part(definition if definition and is_beside else _line_of(row, path), role, "", row.table.before, code)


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
