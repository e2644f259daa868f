"""The user's code as the rewriter takes it: scripts of Python 3."""

import contextlib
import dataclasses
from pathlib import Path
from typing import Dict, List, Optional, Sequence, Set

import libcst as cst

from tf1compat.importer.loading import reads_as_python2
from tf1compat.importer.program import Program
from tf1compat.importer.settings import Settings
from tf1compat.port import folder
from tf1compat.port.notebooks import Notebook
from tf1compat.port.project import Project
from tf1compat.port.python2 import translation
from tf1compat.source.modules import ModuleSummary, read_module


class Sources:
    """The Python files and notebooks of a project. A notebook goes by the name of the script that stands for it.

    Args:
        project: The program.
        paths: All that the port copies.
        old: A copy of the project's root, to which the notebooks' scripts are added.
        settings: How the old program is read.
    """

    def __init__(self, project: Project, paths: Sequence[Path], old: Path, settings: Settings) -> None:
        self._project, self.old = project, old
        self._settings = dataclasses.replace(settings, found_python2=project.is_python2)
        self.notebooks: Dict[Path, Notebook] = {}
        #: For each script, the user's file: itself or a notebook.
        self.origins: Dict[Path, Path] = {}
        self._summaries: Dict[Path, ModuleSummary] = {}
        code = [path for path in paths if path.suffix in (".py", ".ipynb") and not (old / path).is_symlink()]
        elsewhere = self._of_other_programs(code)
        #: The files with TensorFlow that belong to other programs in other folders. A port does not get them.
        self.unrelated = [path for path in elsewhere if b"tensorflow" in self.original(path)]
        skipped = set(elsewhere)
        for path in dict.fromkeys([*project.modules, *(path for path in code if path not in skipped)]):
            self._add(path)
        self._scripts = {origin: script for script, origin in self.origins.items()}
        #: The scripts that the command lines begin with, and all the files that they import.
        self.scripts = [self._scripts[path] for path in project.scripts]
        self.modules = [self._scripts[path] for path in project.modules]
        self.python2 = {path for path in self.origins if self._is_python2(path)}
        self._translations: Dict[Path, translation.Translation] = {}
        self._translate()

    def _of_other_programs(self, code: Sequence[Path]) -> List[Path]:
        """Return the files that lie outside the folders of the program's modules, and import none of those."""
        modules = self._project.modules
        folders = {path.parent for path in modules}
        names = {path.parent.name if path.stem == "__init__" else path.stem for path in modules}
        outside = [path for path in code if folders.isdisjoint(path.parents)]
        return [path for path in outside if names.isdisjoint(_imports_of(read_module(self._project.root / path)))]

    def _add(self, path: Path) -> None:
        summary, script = read_module(self._project.root / path), path
        if path.suffix == ".ipynb" and not any(fault.category == "unreadable" for fault in summary.faults):
            script = path.with_name(f"{path.stem}_cells.py")
            while script in self.origins or (self.old / script).exists():
                script = script.with_name(f"{script.stem}_.py")
            self.notebooks[script] = Notebook(self.old / path)
            folder.write(self.old, script, self.notebooks[script].script)
        self.origins[script], self._summaries[script] = path, summary

    def _is_python2(self, path: Path) -> bool:
        return not self.fault_of(path) and reads_as_python2(str(self._summaries[path].path), self._settings)

    @property
    def programs(self) -> List[Program]:
        """The command lines, with each notebook's script in its place."""
        return [
            dataclasses.replace(program, target=str(Path(program.target).with_name(script.name)))
            if script in self.notebooks
            else program
            for program, script in zip(self._project.programs, self.scripts)
        ]

    def fault_of(self, path: Path) -> Optional[str]:
        """Return why a file cannot be read, if it cannot."""
        return next((fault.message for fault in self._summaries[path].faults), None)

    def others_with_tensorflow(self) -> List[Path]:
        """Return the scripts and the unimported files that use TensorFlow, if only through another file."""
        names = {"tensorflow", "keras"}
        found: Set[Path] = set()
        while True:
            users = {path for path, summary in self._summaries.items() if not names.isdisjoint(_imports_of(summary))}
            if users == found:
                break
            found = users
            names.update(self._summaries[path].name for path in found)
        others = [path for path in self.origins if path in found and path not in self.scripts]
        others = [path for path in others if path not in self.modules or self._summaries[path].has_main_block]
        # A script comes before the modules that it may import, which are then not taken for scripts.
        return sorted(
            others, key=lambda path: not (self._summaries[path].has_main_block or self._summaries[path].has_statements)
        )

    def _translate(self) -> None:
        """Turn the files of Python 2 into Python 3. One that cannot be stays as it is, and is found to be left."""
        for path in self.python2:
            with contextlib.suppress(SyntaxError, cst.ParserSyntaxError):
                self._translations[path] = translation.translate(
                    self.original(path), self.old / path, self._is_in_package(path)
                )

    def helper_files(self) -> Dict[Path, bytes]:
        """Return the module that translated files import, for each folder in which they look for it."""
        is_needed = any(done.helpers for done in self._translations.values())
        return {self.search_path[0] / translation.HELPER_FILE: translation.helper_source()} if is_needed else {}

    @property
    def search_path(self) -> List[Path]:
        """The folders in which the program finds its modules. The first is the one that Python itself adds."""
        project = self._project
        first = project.working_directory if project.programs[0].is_module else self.scripts[0].parent
        holders = [
            next(parent for parent in path.parents if parent / "__init__.py" not in self.origins or parent == Path())
            for path in self.modules
        ]
        return list(dict.fromkeys([first, Path(), *holders]))

    def left_out(self) -> List[str]:
        """Describe the code with TensorFlow that cannot be ported, since it cannot be read or lies elsewhere."""
        outside = [module.path for module in self._project.outside_modules if "tensorflow" in _imports_of(module)]
        unreadable = [path for path in self.origins if self.fault_of(path) and b"tensorflow" in self.original(path)]
        return [
            *(f"{path} lies outside the program's folder, and is not ported" for path in outside),
            *(f"{self.origins[path]} is not ported: {self.fault_of(path)}" for path in unreadable),
        ]

    def original(self, path: Path) -> bytes:
        return (self.old / path).read_bytes() if (self.old / path).is_file() else b""

    def python3(self, path: Path) -> bytes:
        return self._translations[path].source if path in self._translations else self.original(path)

    def _is_in_package(self, path: Path) -> bool:
        is_script = self._summaries[path].has_main_block or path in self.scripts
        if any(program.is_module for program in self._project.programs):
            return path.parent != self._project.working_directory
        return not is_script and path.parent not in (Path(), *(script.parent for script in self.scripts))


def _imports_of(summary: ModuleSummary) -> Set[str]:
    return {
        part for statement in summary.imports for part in statement.name.split(".")[: None if statement.level else 2]
    }
