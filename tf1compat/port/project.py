"""The folder that a port carries over, and the command lines as they are run in a copy of it."""

import dataclasses
import os
import tempfile
from pathlib import Path
from typing import Iterable, Iterator, List, NamedTuple, Sequence, Set

from tf1compat import locations
from tf1compat.errors import UsageError
from tf1compat.importer.program import Program
from tf1compat.source.files import project_folders
from tf1compat.source.modules import ModuleSummary
from tf1compat.source.origins import origin_of


class Project(NamedTuple):
    root: Path
    #: Where the commands run. This and the other paths are relative to `root`.
    working_directory: Path
    #: The command lines, with paths that hold in any copy of `root`, and the script that each begins with.
    programs: List[Program]
    scripts: List[Path]
    #: The scripts and the files of the folder that they import.
    modules: List[Path]
    #: The user's modules that the program imports from other folders.
    outside_modules: List[ModuleSummary]
    #: The names and strings in the program and its arguments, among which are the paths of its data.
    mentions: Set[str]
    is_python2: bool


def find_project(programs: Sequence[Program]) -> Project:
    """Read the programs, and find the folder that holds them and what they need."""
    sources = [program.source() for program in programs]
    scripts = [_script_of(program, source.modules) for program, source in zip(programs, sources)]
    modules = {_absolute(module.path): module for source in sources for module in source.modules}
    fault = next((fault for module in modules.values() for fault in module.faults), None)
    if fault:
        raise UsageError(str(fault))
    mentions = {name for module in modules.values() for names in module.mentions.values() for name in names}

    root = Path(os.path.commonpath(list(_folders_to_keep(scripts, modules.values(), mentions))))
    directory = Path.cwd() if is_within(Path.cwd(), root) else root
    inside = [*scripts, *(path for path in modules if is_within(path, root))]
    return Project(
        root=root,
        working_directory=directory.relative_to(root),
        programs=[_relocated(program, script, root, directory) for program, script in zip(programs, scripts)],
        scripts=[script.relative_to(root) for script in scripts],
        modules=list(dict.fromkeys(path.relative_to(root) for path in inside)),
        outside_modules=[module for path, module in modules.items() if not is_within(path, root)],
        mentions=mentions.union(*(program.arguments for program in programs)),
        is_python2=any(origin_of(source).is_python2 for source in sources),
    )


def is_within(path: Path, folder: Path) -> bool:
    return folder in (path, *path.parents)


def is_shared(folder: Path) -> bool:
    """Return whether a folder holds unrelated things, as the home and the temporary folder do."""
    return any(is_within(shared.resolve(), folder) for shared in (Path.home(), Path(tempfile.gettempdir())))


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _script_of(program: Program, modules: Sequence[ModuleSummary]) -> Path:
    if not modules or not locations.is_project_file(str(modules[0].path)):
        sought = "module of your own named" if program.is_module else "script or notebook at"
        raise UsageError(f"there is no {sought} {program.target}")
    return modules[0].path.resolve()


def _folders_to_keep(scripts: Sequence[Path], modules: Iterable[ModuleSummary], mentions: Set[str]) -> Iterator[Path]:
    """Yield the folders that must keep their places relative to each other."""
    yield from (script.parent for script in scripts)
    top, here = project_folders(scripts[0].parent)[-1], Path.cwd()
    is_started_from_above = is_within(top, here) and not is_shared(here) and not (top / ".git").exists()
    if is_within(here, top) or is_started_from_above:
        yield here
    for module in modules:
        folder = _absolute(module.path).parent
        added = [_absolute(folder / added) for added in module.added_folders]
        yield from (path for path in added if path.is_dir() and _are_related(path, top))
        if is_within(folder, top):
            yield folder
    data = [_absolute(Path(text)) for text in mentions if text.startswith("../") and os.path.exists(text)]
    yield from (path if path.is_dir() else path.parent for path in data if _is_near(path, top))


def _are_related(path: Path, other: Path) -> bool:
    return not is_shared(Path(os.path.commonpath([path, other])))


def _is_near(path: Path, top: Path) -> bool:
    """Return whether `path` belongs to the project at `top`. Without a repository, what lies beside it does too."""
    is_beside = not (top / ".git").exists() and _are_related(path, top)
    return is_within(path, top) or is_beside


def _relocated(program: Program, script: Path, root: Path, directory: Path) -> Program:
    """Return the command that does in a copy of `root` what `program` does in the original."""

    def relocated(word: str) -> str:
        option, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
        path = _absolute(Path(value))
        if not value or not (os.path.isabs(value) or os.path.exists(value)):
            return word
        if not is_within(path, root):
            value = os.path.join(Path.cwd(), value)
        elif os.path.isabs(value) or directory != Path.cwd():
            value = os.path.relpath(path, directory) + (os.sep if value.endswith(os.sep) else "")
        return option + equals + value

    target = program.target if program.is_module else os.path.relpath(script, directory)
    return dataclasses.replace(program, target=target, arguments=[relocated(word) for word in program.arguments])
