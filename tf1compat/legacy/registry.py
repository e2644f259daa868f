"""How the files of `legacy/api/` put rows into the legacy namespace, and which of those files are loaded when.

The paths of the rows are below `tensorflow`. A target can also be another legacy name, such as "tf.stack". A name
with no row comes from `tensorflow.compat.v1`, or from the real `tensorflow.python`.
"""

import functools
import importlib
import pkgutil
from typing import Any, Callable, Container, List, Optional, Sequence, Tuple, TypeVar

import wrapt

from tf1compat._tf import IS_TF1
from tf1compat.name_tables import NameTable, RowIndex, origin_of_caller
from tf1compat.versions import Change, Version

Defined = TypeVar("Defined")

#: The tables that apply on the installed TensorFlow, for one emulated version or another.
tables: List[NameTable] = []


def register(*new_tables: NameTable) -> None:
    """Add tables to the legacy namespace."""
    if rows_for.cache_info().currsize:
        raise RuntimeError(
            "rows were registered after a legacy name had been looked up. A module that registers rows must be "
            "imported at the start, and no module that is imported at the start may use `tf1` outside its functions."
        )
    tables.extend(table for table in new_tables if table.on_tf1 or not IS_TF1)


def provides(*paths: str, before: Optional[Change] = None, on_tf1: bool = False) -> Callable[[Defined], Defined]:
    """Make the decorated function or class the object at each of these paths."""
    return functools.partial(_register_rows, "names", paths, before=before, on_tf1=on_tf1, origin=origin_of_caller())


def adapts(*paths: str, before: Optional[Change] = None, on_tf1: bool = False) -> Callable[[Defined], Defined]:
    """Send old code's calls of these names through the decorated `signatures.Wrapper`."""
    return functools.partial(_register_rows, "wrappers", paths, before=before, on_tf1=on_tf1, origin=origin_of_caller())


def _register_rows(column: str, paths: Sequence[str], target: Defined, **fields: Any) -> Defined:
    fields[column] = dict.fromkeys(paths, target)
    register(NameTable(**fields))
    return target


def end_of(table: NameTable) -> Tuple[int, int]:
    """Return the first version to which `table` does not apply."""
    return Version.parse(table.before.since) if table.before else (2, 0)


@functools.lru_cache(maxsize=None)
def rows_for(version: Version) -> RowIndex:
    """Return the rows that apply to an emulated version, those that end soonest first."""
    applying = [table for table in tables if version < end_of(table)]
    return RowIndex(sorted(applying, key=lambda table: (end_of(table), table.generated)))


def import_all(package: str, without: Container[str] = ()) -> None:
    """Import each module and folder that is directly in `package`. A folder loads what its `__init__.py` asks for."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        if module.name not in without:
            importlib.import_module(f"{package}.{module.name}")


def import_after(library: str, module: str) -> None:
    """Import `module`, which patches `library`, as soon as anyone has imported that. A leading dot is relative."""
    package = origin_of_caller().package
    if not IS_TF1:
        wrapt.register_post_import_hook(lambda _: importlib.import_module(module, package), library)
