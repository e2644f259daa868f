"""The one decision, shared by every command, of which TensorFlow and which Python a program was written for."""

from pathlib import Path
from typing import List, NamedTuple, Optional, Set

from tf1compat.source import dating, dialects
from tf1compat.source.files import project_folders
from tf1compat.source.findings import Finding
from tf1compat.source.programs import ProgramSource
from tf1compat.versions import Version


class ProgramOrigin(NamedTuple):
    version: Version
    #: What speaks for the version, the best first.
    evidence: List[Finding]
    #: Calls that another version, which fits the evidence as well, read differently.
    doubts: List[Finding]
    #: Names of 0.x that the program tests for. They must be missing under 1.x, so that it takes its other branch.
    probed_names: Set[str]
    is_python2: bool
    #: What decided the dialect. Without any, the program is taken for Python 3.
    dialect_evidence: Optional[Finding]

    @property
    def description(self) -> str:
        return f"TensorFlow {self.version}{' and Python 2' if self.is_python2 else ''}"


def origin_of(program: ProgramSource) -> ProgramOrigin:
    project = _project_of(program)
    sign = dialects.strongest_sign(program, project)
    return ProgramOrigin(
        *dating.date(program, project),
        probed_names=dating.probed_names_of_0x(program),
        is_python2=sign is not None and sign.strength.is_python2,
        dialect_evidence=sign and sign.finding,
    )


def _project_of(program: ProgramSource) -> List[Path]:
    """Return the folders whose pins count: the script's project, and then any other that it imports from."""
    folders = [module.path.absolute().parent for module in program.modules] or [Path.cwd()]
    project = project_folders(folders[0])
    for folder in dict.fromkeys(folders):
        if project[-1] not in (folder.resolve(), *folder.resolve().parents):
            project = [*project, *project_folders(folder)]
    return list(dict.fromkeys(project))
