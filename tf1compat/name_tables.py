"""The form of the tables that say what old code finds under a name, in TensorFlow and in other libraries."""

import sys
from dataclasses import dataclass, field
from typing import Any, Dict, Iterable, List, Mapping, NamedTuple, Optional, Sequence, Set

from tf1compat import targets
from tf1compat.locations import Location
from tf1compat.versions import Change

#: An object, or text that names it so that it is loaded on first use: "package.module" or "package.module:attribute".
#: A leading dot is relative to the package in which the table is written.
Target = object


class Origin(NamedTuple):
    """Where a table is written."""

    package: str
    location: Location


def origin_of_caller() -> Origin:
    """Return the place from which the calling function was called."""
    frame = sys._getframe(2)
    return Origin(frame.f_globals["__package__"], Location(frame.f_code.co_filename, frame.f_lineno))


@dataclass(eq=False)
class NameTable:
    """Rows that apply together. Their keys are dotted paths, such as "nn.relu"."""

    #: A path to put before each key. The key "" then stands for this path itself.
    under: str = ""
    #: The object behind a name.
    names: Mapping[str, Target] = field(default_factory=dict)
    #: Modules whose names and submodules the module at a path offers, in order.
    modules: Mapping[str, Sequence[Target]] = field(default_factory=dict)
    #: A `signatures.Wrapper` around the calls of what the name is otherwise.
    wrappers: Mapping[str, Target] = field(default_factory=dict)
    #: A function that takes the class that the name is otherwise, and returns a subclass to stand in its place.
    subclasses: Mapping[str, Target] = field(default_factory=dict)
    #: A module to import, or a function to call once, before any of these rows is used.
    on_first_use: Optional[str] = None
    #: Apply only when the emulated version lacks this change. Of two rows for a name, the earlier change wins.
    before: Optional[Change] = None
    #: Apply on real TensorFlow 1.15 too, because it lacks these names as well.
    on_tf1: bool = False
    #: The rows were generated, so they give way to any that were written for the same name.
    generated: bool = False
    origin: Origin = field(default_factory=origin_of_caller)

    def __post_init__(self) -> None:
        if self.under:
            for column in ("names", "modules", "wrappers", "subclasses"):
                rows = getattr(self, column).items()
                setattr(self, column, {f"{self.under}.{key}".rstrip("."): target for key, target in rows})


class Row(NamedTuple):
    table: NameTable
    target: Target

    def load(self) -> Any:
        """Return the object that the target stands for."""
        return targets.load(self.target, self.table.origin.package) if isinstance(self.target, str) else self.target


class RowIndex:
    """The rows of some tables by path, in the order of the tables. Of two rows for a name, the first counts."""

    def __init__(self, tables: Iterable[NameTable]) -> None:
        self.names: Dict[str, Row] = {}
        self.modules: Dict[str, List[Row]] = {}
        self.wrappers: Dict[str, List[Row]] = {}
        self.subclasses: Dict[str, List[Row]] = {}
        for table in tables:
            for path, target in table.names.items():
                self.names.setdefault(path, Row(table, target))
            for path, sources in table.modules.items():
                self.modules.setdefault(path, []).extend(Row(table, source) for source in sources)
            for path, target in table.wrappers.items():
                self.wrappers.setdefault(path, []).append(Row(table, target))
            for path, target in table.subclasses.items():
                self.subclasses.setdefault(path, []).append(Row(table, target))
        #: For each module that has a row or has names beneath it, the names directly in it.
        self.members = members_by_module([*self.names, *self.modules])
        for path in self.modules:
            self.members.setdefault(path, set())


def members_by_module(paths: Iterable[str]) -> Dict[str, Set[str]]:
    """Return the tree of dotted `paths`: for each prefix, the names that follow it. The root is ""."""
    members: Dict[str, Set[str]] = {}
    for path in paths:
        while path:
            path, _, name = path.rpartition(".")
            members.setdefault(path, set()).add(name)
    return members


def moved(old_module: str, new_module: str, names: str) -> Dict[str, str]:
    """Return the rows for `names`, separated by spaces, that are now in another module. "old=new" renames one too.

    `new_module` may also be a module of the legacy namespace, such as "tf" or "tf.nn".
    """
    separator = "." if new_module.partition(".")[0] == "tf" else ":"
    rows = {}
    for name in names.split():
        old, _, new = name.partition("=")
        rows[f"{old_module}.{old}".lstrip(".")] = f"{new_module}{separator}{new or old}"
    return rows


def submodules(parent: str, names: str, *sources: Target) -> Dict[str, Sequence[Target]]:
    """Return the rows for the modules `names` of `parent`, separated by spaces, which each offer all of `sources`."""
    return {f"{parent}.{name}".lstrip("."): sources for name in names.split()}
