"""Checking a set of paths: read them, date them, then look up what they use."""

import dataclasses
import os
import sys
from pathlib import Path
from typing import Iterable, List, NamedTuple, Optional, Sequence, Set

from tf1compat.check import commands, dating, idioms, sources
from tf1compat.check.availability import Availability
from tf1compat.check.findings import Finding, Place, Report
from tf1compat.check.uses import Use, uses_in
from tf1compat.emulation import Version
from tf1compat.importer import installation


class File(NamedTuple):
    """All that is kept of a file; its syntax tree is not, but for the calls."""

    path: Path
    uses: List[Use]
    faults: List[Finding]
    is_python2: bool
    has_main_block: bool
    has_statements: bool


def check(paths: Sequence[str], emulate: Optional[str] = None) -> Report:
    chosen = emulate and Version.parse(emulate)
    files = [_read(path) for path in sources.find_files(paths)]
    uses = [use for file in files for use in file.uses]
    folders = list(dict.fromkeys(path if path.is_dir() else path.parent for path in map(Path, paths)))
    version, evidence = dating.date(uses, folders)
    report = Report(len(files), str(version), evidence, any(file.is_python2 for file in files))

    imported = {name for use in uses if use.is_import for name in use.path.split(".")}
    programs = [it.path for it in files if it.has_main_block or (it.has_statements and it.path.stem not in imported)]
    report.commands = commands.commands(programs, chosen or version, {it.path: it.is_python2 for it in files})
    report.custom_gradients = [it for it in map(idioms.custom_gradient, uses) if it is not None]

    _start(chosen or version, any(use.path.partition(".")[0] == "tensorflow" for use in uses))
    availability = Availability(_local_modules([file.path for file in files], folders), report.python2)
    for file in files:
        report.blockers += file.faults
        seen = set()
        for use in file.uses:
            problem = availability.problem(use)
            if problem is not None and (problem.place, problem.message) not in seen:
                seen.add((problem.place, problem.message))
                (report.guarded if use.guarded else report.blockers).append(problem)
    return report


def _read(path: Path) -> File:
    units, faults = sources.read(path)
    try:
        uses = uses_in(str(path), units)
    except RecursionError:
        uses = []
        faults.append(Finding(Place(str(path), 1), "unreadable", path.name, "cannot be read: it is nested too deeply"))
    python2_cells = [unit.cell for unit in units if unit.is_python2 and unit.cell]
    if python2_cells:
        message = "notebook cells are not translated from Python 2; export a script with jupyter nbconvert --to script"
        faults.append(Finding(Place(str(path), 1, python2_cells[0]), "python2-notebook", path.name, message))
    is_python2 = any(unit.is_python2 for unit in units)
    return File(path, uses, faults, is_python2, commands.starts_something(units), commands.does_something(units))


def _start(version: Version, needs_tensorflow: bool) -> None:
    """Set this process up as `run` would, except that nothing can be imported from the user's folder."""
    sys.path[:] = [entry for entry in sys.path if entry not in ("", os.getcwd())]
    installation.apply(dataclasses.replace(installation.current_settings(), emulate=str(version)))
    if needs_tensorflow:
        installation.start_tensorflow()


def _local_modules(files: Sequence[Path], folders: Iterable[Path]) -> Set[str]:
    """Names that may be the user's own modules. Scripts extend `sys.path` in all manner of ways, so it is generous."""
    names = {file.stem for file in files}
    names.update(part for file in files for part in file.parent.parts)
    for folder in map(Path.absolute, folders):
        names.add(folder.name)
        for nearby in (folder, folder.parent, Path.cwd()):
            names.update(
                it.name.partition(".")[0] for it in nearby.glob("*") if it.suffix in (".py", ".so", ".pyx", "")
            )
    return names
