"""Checking a set of paths: read them, date them, look up what they use, and say how to run them."""

import collections
import os
import shlex
import sys
from pathlib import Path
from typing import Iterable, Iterator, List, Mapping, Optional, Sequence, Set

from tf1compat.check import idioms
from tf1compat.check.availability import Availability
from tf1compat.check.report import CheckReport
from tf1compat.importer import installation
from tf1compat.source.dialect_signs import Strength
from tf1compat.source.files import find_files
from tf1compat.source.findings import Finding
from tf1compat.source.modules import ModuleSummary, read_module
from tf1compat.source.origins import ProgramOrigin, origin_of
from tf1compat.source.programs import ProgramSource
from tf1compat.versions import DEFAULT, Version

_NOT_PROGRAMS = ("setup", "conf", "conftest", "__init__")


def check(paths: Sequence[str], emulate: Optional[str] = None) -> CheckReport:
    chosen = Version.parse(emulate) if emulate else None
    modules = [read_module(path) for path in find_files(paths)]
    folders = list(dict.fromkeys(path if path.is_dir() else path.parent for path in map(Path, paths)))
    search_path = list(map(Path, sys.path[1:]))
    scripts = {
        script: origin_of(ProgramSource([script], [script.resolve().parent, *search_path]))
        for script in _scripts_among(modules)
    }
    files = [module.path for module in modules]
    origin = _commonest(scripts) or origin_of(ProgramSource(files, [*folders, *search_path], is_library=True))

    evidence = [*origin.evidence, origin.dialect_evidence] if origin.is_python2 else origin.evidence
    origins = [origin, *scripts.values()]
    doubts = [] if chosen else list(dict.fromkeys(doubt for other in origins for doubt in other.doubts))
    report = CheckReport(len(modules), str(origin.version), list(filter(None, evidence)), origin.is_python2, doubts)
    report.commands = _commands(scripts, any(file.suffix == ".ipynb" for file in files), origin, chosen)
    uses = [use for module in modules for use in module.uses if not use.is_probe]
    report.custom_gradients = list(filter(None, map(idioms.custom_gradient, uses)))

    _start(chosen or origin.version, any(use.path.partition(".")[0] == "tensorflow" for use in uses))
    availability = Availability(_local_modules(files, folders), any(other.is_python2 for other in origins))
    for module in modules:
        report.blockers += [*module.faults, *_python2_cells(module)]
        seen = set()
        for use in module.uses:
            problem = None if use.is_probe else availability.problem(use)
            if problem is not None and (problem.place, problem.message) not in seen:
                seen.add((problem.place, problem.message))
                (report.guarded if use.context.guarded else report.blockers).append(problem)
    return report


def _commonest(scripts: Mapping[Path, ProgramOrigin]) -> Optional[ProgramOrigin]:
    """Return the origin that most scripts share. One that has evidence comes before the default."""
    counts = collections.Counter(origin.description for origin in scripts.values())
    return max(
        scripts.values(),
        key=lambda origin: (bool(origin.evidence or origin.is_python2), counts[origin.description]),
        default=None,
    )


def _python2_cells(module: ModuleSummary) -> Iterator[Finding]:
    """Report the first cell of a notebook that only Python 2 accepts."""
    places = [sign.finding.place for sign in module.signs if sign.strength is Strength.PYTHON2_SYNTAX]
    if places and places[0].cell:
        message = "notebook cells are not translated from Python 2; export a script with jupyter nbconvert --to script"
        yield Finding(places[0], "python2-notebook", module.path.name, message)


def _start(version: Version, needs_tensorflow: bool) -> None:
    """Set this process up as `run` would, except that nothing can be imported from the user's folder."""
    sys.path[:] = [entry for entry in sys.path if entry not in ("", os.getcwd())]
    installation.apply(installation.current_settings().with_options(emulate=str(version), any_numpy=True))
    if needs_tensorflow:
        installation.start_tensorflow()


def _local_modules(files: Sequence[Path], folders: Iterable[Path]) -> Set[str]:
    """Return all names that may be the user's own modules, since scripts extend `sys.path` in many ways."""
    names = {file.stem for file in files}
    names.update(part for file in files for part in file.parent.parts)
    for folder in map(Path.absolute, folders):
        names.add(folder.name)
        for nearby in (folder, folder.parent, Path.cwd()):
            importable = [entry for entry in nearby.glob("*") if entry.suffix in (".py", ".so", ".pyx", "")]
            names.update(entry.name.partition(".")[0] for entry in importable)
    return names


def _scripts_among(modules: Sequence[ModuleSummary]) -> List[Path]:
    """Return the files that have a `__main__` block, or that do something and are imported by no other."""
    imported = {name for module in modules for statement in module.imports for name in statement.name.split(".")}
    return [
        module.path
        for module in modules
        if module.path.suffix != ".ipynb" and module.path.stem not in _NOT_PROGRAMS
        if module.has_main_block or (module.has_statements and module.path.stem not in imported)
    ]


def _commands(
    scripts: Mapping[Path, ProgramOrigin], has_notebooks: bool, overall: ProgramOrigin, emulate: Optional[Version]
) -> List[str]:
    """Return one command for each script, or one with SCRIPT in its place, and the first cell for notebooks.

    `run` finds a script's version and dialect by itself. Where they are not the `overall` ones, a comment says so.
    """
    start = f"tf1compat run --emulate {emulate}" if emulate else "tf1compat run"
    lines = []
    for script, origin in scripts.items():
        remark = "" if origin.description == overall.description else f"  # runs as {origin.description}"
        lines.append(f"{start} {shlex.quote(str(script))}{remark}")
    if not scripts and not has_notebooks:
        lines.append(f"{start} SCRIPT")
    if has_notebooks:
        version = emulate or overall.version
        argument = f'emulate="{version}"' if version != DEFAULT else ""
        lines.append(f"import tf1compat; tf1compat.install({argument})  # as a notebook's first cell")
    return lines
