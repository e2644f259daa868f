"""A whole repository as it can be read: its modules, its scripts, and the time that it was written for."""

import collections
import sys
from pathlib import Path
from typing import Iterable, List, Mapping, Optional, Sequence, Set

from tf1compat.source.files import find_files
from tf1compat.source.modules import ModuleSummary, read_module
from tf1compat.source.origins import ProgramOrigin, origin_of
from tf1compat.source.programs import ProgramSource
from tf1compat.source.releases import CURRENT_LIBRARIES, OLD_LIBRARIES

_NOT_PROGRAMS = ("setup", "conf", "conftest", "__init__")


class ProjectSource:
    """The scripts and notebooks at or below `paths`."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.modules = [read_module(path) for path in find_files(paths)]
        folders = list(dict.fromkeys(path if path.is_dir() else path.parent for path in map(Path, paths)))
        search_path, files = list(map(Path, sys.path[1:])), [module.path for module in self.modules]
        #: Each script or notebook, with all that it imports.
        self.programs = {
            script: ProgramSource([script], [script.resolve().parent, *search_path])
            for script in _scripts_among(self.modules)
        }
        self.origins = {script: origin_of(program) for script, program in self.programs.items()}
        self.origin = _commonest(self.origins) or origin_of(
            ProgramSource(files, [*folders, *search_path], is_library=True)
        )
        self.local_names = _local_modules(files, folders)


def _commonest(scripts: Mapping[Path, ProgramOrigin]) -> Optional[ProgramOrigin]:
    """Return the origin that most scripts share. One that has evidence comes before the default."""
    counts = collections.Counter(origin.description for origin in scripts.values())
    return max(
        scripts.values(),
        key=lambda origin: (bool(origin.evidence or origin.is_python2), counts[origin.description]),
        default=None,
    )


def _local_modules(files: Sequence[Path], folders: Iterable[Path]) -> Set[str]:
    """Return all names that may be the user's own modules, since scripts extend `sys.path` in many ways."""
    names = {file.stem for file in files}
    names.update(part for file in files for part in file.parent.parts)
    for folder in map(Path.absolute, folders):
        names.add(folder.name)
        for nearby in (folder, folder.parent, Path.cwd()):
            importable = [entry for entry in nearby.glob("*") if entry.suffix in (".py", ".so", ".pyx", "")]
            names.update(entry.name.partition(".")[0] for entry in importable)
    # A folder or a file is often named after the library that it uses, as in examples/keras/.
    libraries = {*OLD_LIBRARIES, *CURRENT_LIBRARIES}
    tops = (top / name for top in folders for name in names & libraries)
    return names - libraries | {
        top.name for top in tops if (top / "__init__.py").exists() or top.with_suffix(".py").exists()
    }


def _scripts_among(modules: Sequence[ModuleSummary]) -> List[Path]:
    """Return the notebooks, and the files that have a `__main__` block, or that act and are imported by no other."""
    imported = {name for module in modules for statement in module.imports for name in statement.name.split(".")}
    return [
        module.path
        for module in modules
        if module.path.stem not in _NOT_PROGRAMS and (module.imports or module.path.suffix != ".ipynb")
        if module.has_main_block
        or module.path.suffix == ".ipynb"
        or (module.has_statements and module.path.stem not in imported)
    ]
