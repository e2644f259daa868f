"""The commands that run the checked code."""

import shlex
from pathlib import Path
from typing import List, Mapping, Optional, Sequence

from tf1compat.source.modules import ModuleSummary
from tf1compat.source.origins import ProgramOrigin
from tf1compat.versions import DEFAULT, Version

_NOT_PROGRAMS = ("setup", "conf", "conftest", "__init__")


def scripts_among(modules: Sequence[ModuleSummary]) -> List[Path]:
    """Return the files that have a `__main__` block, or that do something and are imported by no other."""
    imported = {name for module in modules for statement in module.imports for name in statement.name.split(".")}
    return [
        module.path
        for module in modules
        if module.path.suffix != ".ipynb" and module.path.stem not in _NOT_PROGRAMS
        if module.has_main_block or (module.has_statements and module.path.stem not in imported)
    ]


def commands(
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
