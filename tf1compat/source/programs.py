"""A program as it can be read before it runs: the user's modules that its scripts import, and the code that can run."""

import os
import sys
from pathlib import Path
from typing import AbstractSet, Dict, Iterable, Iterator, List, Sequence, Set

from tf1compat import locations
from tf1compat.source.contexts import Context, main_block_of
from tf1compat.source.files import project_folders, shortened
from tf1compat.source.modules import Import, ModuleSummary, read_module

_IMPORTS_BY_NAME = {"import_module", "__import__"}


class ProgramSource:
    """The scripts and all that they import. Other files of the project are not read, as they may be of another time.

    Args:
        scripts: The files that run as `__main__`, or as tests.
        search_path: The folders in which imports are looked for.
        arguments: The command line, which may name a function or a module.
        is_library: Whether code that was not read may call any function.
    """

    def __init__(
        self,
        scripts: Sequence[Path],
        search_path: Sequence[Path],
        arguments: Iterable[str] = (),
        is_library: bool = False,
    ) -> None:
        self._modules: Dict[Path, ModuleSummary] = {}
        self._search_path = search_path
        self._is_library = is_library
        self._arguments = {word.rpartition("=")[2] for word in arguments}
        # `tf.app.run()` calls `main` without naming it.
        self._mentioned = {"main", *map(main_block_of, scripts), *self._arguments}
        #: For each import that is carried out, the files that it runs.
        self._imported: Dict[Import, List[Path]] = {}
        self._added_folders: List[Path] = []
        #: Imports that find a module only beside the importing one, where Python 2 looked first.
        self.implicit_relative_imports: List[Import] = []

        found = list(scripts)
        while self._add(found):
            self._follow_mentions()
            self._added_folders = list(dict.fromkeys(_folders_added_by(self.modules)))
            found = self._imported_by_name()
            for module in self.modules:
                for statement in module.imports:
                    if statement not in self._imported and self._is_carried_out(statement):
                        self._imported[statement] = self._files_of(statement, module)
                        found += self._imported[statement]
        self._optional = self._imported_only_in_try(scripts)

    @property
    def modules(self) -> List[ModuleSummary]:
        """The modules that were read, with the scripts first."""
        return list(self._modules.values())

    def is_reached(self, context: Context) -> bool:
        """Return whether the program refers to every function and class that the code stands in."""
        return self._is_library or self._mentioned.issuperset(context.inside)

    def mentions_any(self, names: AbstractSet[str]) -> bool:
        """Return whether the code that can run refers to one of these names."""
        return not self._mentioned.isdisjoint(names)

    def counts_on(self, module: ModuleSummary, context: Context) -> bool:
        """Return whether the program can run a piece of a module's code, and is not prepared for it to fail."""
        return self.is_reached(context) and not context.guarded and module.path not in self._optional

    def _imported_only_in_try(self, scripts: Sequence[Path]) -> Set[Path]:
        """Return the modules that the program can do without. One that the handler also imports is needed."""
        attempts: Set[Path] = set()
        fallbacks: Set[Path] = set()
        needed = set(map(shortened, scripts))
        for statement, files in self._imported.items():
            guarded = fallbacks if statement.context.in_branch else attempts
            (guarded if statement.context.in_try else needed).update(map(shortened, files))
        return (attempts ^ fallbacks) - needed

    def _is_carried_out(self, statement: Import) -> bool:
        return self.is_reached(statement.context) and not statement.context.behind_test

    def _add(self, files: Iterable[Path]) -> bool:
        """Read the files that are new, and say whether there were any."""
        known = len(self._modules)
        for file in files:
            if shortened(file) not in self._modules:
                self._modules[shortened(file)] = read_module(file)
        return len(self._modules) > known

    def _follow_mentions(self) -> None:
        known = 0
        while len(self._mentioned) > known:
            known = len(self._mentioned)
            for module in self.modules:
                for inside, names in module.mentions.items():
                    if self.is_reached(Context(inside=inside)):
                        self._mentioned |= names

    def _imported_by_name(self) -> List[Path]:
        """Return the modules that a string may name, if the program calls `import_module` or the like."""
        if self._mentioned.isdisjoint(_IMPORTS_BY_NAME):
            return []
        names = sorted(self._arguments.union(*(module.dotted_strings for module in self.modules)))
        files = []
        for folder in dict.fromkeys([*self._search_path, *self._added_folders]):
            if locations.is_project_file(os.path.join(folder, "module.py")):
                entries = {entry.stem for entry in folder.glob("*")}
                files += [
                    file for name in names if name.partition(".")[0] in entries for file in locate(name, [folder])
                ]
        return files

    def _files_of(self, statement: Import, importer: ModuleSummary) -> List[Path]:
        folder = importer.path.absolute().parent
        if statement.level:
            package = [folder, *folder.parents][statement.level - 1 :][:1]
            return locate(statement.name, package)
        if statement.name.partition(".")[0] in sys.builtin_module_names:
            return []
        files = locate(statement.name, [*self._search_path, *self._added_folders])
        if files:
            return [file for file in files if locations.is_project_file(str(file))]
        files = locate(statement.name, [folder])
        if files and (folder / "__init__.py").is_file() and not any(module.added_folders for module in self.modules):
            self.implicit_relative_imports.append(statement)
        return files or locate(statement.name, project_folders(folder))


def _folders_added_by(modules: Iterable[ModuleSummary]) -> Iterator[Path]:
    """Yield the folders that these modules may put on `sys.path`."""
    for module in modules:
        for added in module.added_folders:
            bases = [*project_folders(module.path.absolute().parent), Path.cwd()]
            yield from (base / added for base in bases if os.path.isdir(base / added))


def locate(name: str, folders: Iterable[Path]) -> List[Path]:
    """Return the files that importing a dotted name would run, from the first folder that has any."""
    for folder in folders:
        path, files = str(folder), []
        for part in name.split("."):
            path = os.path.join(path, part)
            files += [file for file in (os.path.join(path, "__init__.py"), f"{path}.py") if os.path.isfile(file)][:1]
            if not os.path.isdir(path):
                break
        if files:
            return list(map(Path, files))
    return []
