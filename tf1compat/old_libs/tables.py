"""The form of a library's tables, and which file holds them."""

import sys
from dataclasses import dataclass, field
from typing import Mapping, Optional, Sequence

from tf1compat import targets
from tf1compat.name_tables import NameTable, Target, origin_of_caller

#: The file in `old_libs` for each top-level package. That of any other is `stdlib`. A file is loaded once its library
#: is, perhaps while that is only half imported, so its top level must not use the library.
LIBRARIES = {
    "PIL": "pillow",
    "gast": "gast",
    "h5py": "h5py",
    "matplotlib": "matplotlib",
    "mpl_toolkits": "matplotlib",
    "networkx": "networkx",
    "numpy": "numpy",
    "pandas": "pandas",
    "pylab": "numpy",
    "scipy": "scipy",
    "skimage": "skimage",
    "sklearn": "sklearn",
    "tensorflow": "tensorflow",
    "threading": "stdlib",
    "unittest": "stdlib",
    "xml": "stdlib",
    "yaml": "yaml",
}


@dataclass(eq=False)
class LibraryTable(NameTable):
    """Rows for a library, by full dotted names. Of several wrappers for a name, that of the first table is innermost.

    A submodule with a row in `modules` is not imported, since it is gone or only warns.
    """

    #: A wrapper for a method that changed, by "module:Class.method". It is given the instance as first argument.
    methods: Mapping[str, Target] = field(default_factory=dict)
    #: For an attribute that instances lost, by "module:Class.attribute", a function from the instance to its value.
    attributes: Mapping[str, Target] = field(default_factory=dict)
    #: For a module, the names that `from module import *` did not bind. They would hide builtins or earlier imports.
    not_exported: Mapping[str, str] = field(default_factory=dict)
    #: The `names` give way to those that the installed module still has.
    only_if_missing: bool = False
    #: The first version of the library that needs the wrappers, methods and attributes.
    since: Optional[str] = None

    def is_needed_by(self, module: str) -> bool:
        """Return whether `since` is reached by the library of this module. The standard library goes by Python's."""
        if self.since is None:
            return True
        from packaging.version import Version

        installed = getattr(sys.modules[module.partition(".")[0]], "__version__", "{}.{}".format(*sys.version_info))
        return Version(installed).release >= Version(self.since).release


def wrapping(module: str, names: str, wrapper: Target, since: str) -> LibraryTable:
    """Return a table that puts one wrapper around these functions, whose names are separated by spaces."""
    wrappers = {f"{module}.{name}": wrapper for name in names.split()}
    return LibraryTable(wrappers=wrappers, since=since, origin=origin_of_caller())


def library_of(path: str) -> str:
    return LIBRARIES.get(path.partition(".")[0], "stdlib")


def tables_of(library: str) -> Sequence[LibraryTable]:
    return targets.load(f".{library}:TABLES", __package__)
