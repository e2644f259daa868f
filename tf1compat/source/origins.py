"""The one decision, shared by every command, of which TensorFlow and which Python a program was written for."""

from pathlib import Path
from typing import Iterator, List, NamedTuple, Optional, Sequence, Set

from tf1compat.source import dating, pins
from tf1compat.source.contexts import Context
from tf1compat.source.dialect_signs import Sign, Strength
from tf1compat.source.files import project_folders
from tf1compat.source.findings import Finding
from tf1compat.source.modules import ModuleSummary
from tf1compat.source.programs import ProgramSource, locate
from tf1compat.versions import Version

# A program that imports one of these was written with Python 3 in mind.
_MADE_FOR_BOTH = ("future", "print_function", "six")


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
    sign = min(_signs(program, project), key=lambda sign: sign.strength, default=None)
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


def own_sign(module: ModuleSummary) -> Optional[Sign]:
    """Return the sign that a module cannot even be imported in one of the Pythons, if it has one."""
    signs = [
        sign
        for sign in module.signs
        if sign.strength <= Strength.PYTHON3_FEATURE
        and sign.context == Context()
        and not (sign.finding.category == "name" and locate(sign.finding.subject, [module.path.parent]))
    ]
    return min(signs, key=lambda sign: sign.strength, default=None)


def _signs(program: ProgramSource, project: Sequence[Path]) -> Iterator[Sign]:
    """Yield the signs of a dialect that count in this program."""
    bound = {name for module in program.modules for name in module.bound}
    # A program's own commands.py or queue.py is not the standard library's.
    own_modules = {module.name for module in program.modules}
    for module in program.modules:
        for sign in module.signs:
            is_own_module = sign.finding.category == "name" and sign.finding.subject.partition(".")[0] in own_modules
            is_needed = sign.strength.is_syntax or program.counts_on(module, sign.context)
            if not is_needed or is_own_module or not bound.isdisjoint(sign.unless):
                continue
            if not (sign.strength.is_python2 and sign.context.in_branch):
                yield sign
            elif bound.isdisjoint(_MADE_FOR_BOTH):
                yield sign._replace(strength=Strength.PYTHON2_IDIOM_IN_BRANCH)

    for statement in program.implicit_relative_imports:
        message = f"only Python 2 finds {statement.name.partition('.')[0]} beside the importing module"
        if not statement.context.guarded:
            yield Sign(Strength.PYTHON2_IDIOM, Finding(statement.place, "idiom", "python", message))

    pin = pins.python_pin(project)
    if pin is not None:
        yield pin
