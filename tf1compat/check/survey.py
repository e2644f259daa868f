"""Checking a set of paths: read them, date them, look up what they use, and say how to run them."""

import os
import shlex
import sys
from pathlib import Path
from typing import Iterator, List, Optional, Sequence

from tf1compat.check import idioms
from tf1compat.check.aliases import uses_through_imports
from tf1compat.check.availability import Availability
from tf1compat.check.report import CheckReport
from tf1compat.importer import installation
from tf1compat.source.findings import Finding
from tf1compat.source.modules import ModuleSummary
from tf1compat.source.project import ProjectSource
from tf1compat.versions import Version

#: A program that refers to one of these changes variables to fit data.
_TRAINING = frozenset(
    {"minimize", "apply_gradients", "create_train_op", "optimize_loss", "fit", "fit_generator", "train_on_batch"}
    | {"train_and_evaluate"}
)


def check(paths: Sequence[str], emulate: Optional[str] = None) -> CheckReport:
    chosen, project = Version.parse(emulate) if emulate else None, ProjectSource(paths)
    origin, origins = project.origin, [project.origin, *project.origins.values()]
    evidence = [*origin.evidence, origin.dialect_evidence] if origin.is_python2 else origin.evidence
    doubts = [] if chosen else list(dict.fromkeys(doubt for other in origins for doubt in other.doubts))
    found = list(filter(None, evidence))
    report = CheckReport(len(project.modules), str(origin.version), found, origin.is_python2, doubts)
    training = [script for script, program in project.programs.items() if program.mentions_any(_TRAINING)]
    report.training_scripts = list(map(str, training))
    report.commands = _commands(project, training, chosen)
    uses = {module.path: uses_through_imports(module, project.modules) for module in project.modules}
    all_uses = [use for own in uses.values() for use in own if not use.is_probe]
    report.custom_gradients = list(filter(None, map(idioms.custom_gradient, all_uses)))

    _start(chosen or origin.version, any(use.path.partition(".")[0] == "tensorflow" for use in all_uses))
    availability = Availability(project.local_names, any(other.is_python2 for other in origins))
    mentioned = {name for module in project.modules for names in module.mentions.values() for name in names} | {"main"}
    for module in project.modules:
        report.blockers += [*module.faults, *_uncompiled_schemas(module, project)]
        seen = set()
        for use in uses[module.path]:
            problem = None if use.is_probe else availability.problem(use)
            if problem is not None and (problem.place, problem.message) not in seen:
                seen.add((problem.place, problem.message))
                # Without scripts it is a library, whose functions anyone may call.
                around = {name for name in use.context.inside if name.isidentifier()}
                is_unused = bool(project.programs) and not mentioned.issuperset(around)
                (report.guarded if use.context.guarded or is_unused else report.blockers).append(problem)
    return report


def _uncompiled_schemas(module: ModuleSummary, project: ProjectSource) -> Iterator[Finding]:
    """Report each import of a `_pb2` module of the project's own that protoc has not written yet."""
    for statement in module.imports:
        package, name = statement.name.partition(".")[0], statement.name.rpartition(".")[2]
        is_own = bool(statement.level) or package in project.local_names
        if name.endswith("_pb2") and is_own and name not in project.local_names and not statement.context.guarded:
            message = f"{name}.py is missing: compile {name[: -len('_pb2')]}.proto with protoc --python_out=."
            yield Finding(statement.place, "missing-name", statement.name, message)


def _start(version: Version, needs_tensorflow: bool) -> None:
    """Set this process up as `run` would, except that nothing can be imported from the user's folder."""
    sys.path[:] = [entry for entry in sys.path if entry not in ("", os.getcwd())]
    installation.apply(installation.current_settings().with_options(emulate=str(version), any_numpy=True))
    if needs_tensorflow:
        installation.start_tensorflow()


def _commands(project: ProjectSource, training: Sequence[Path], emulate: Optional[Version]) -> List[str]:
    """Return one command for each script, those that train first, or else one with SCRIPT in its place.

    `run` finds a script's version and dialect by itself. Where they are not the project's, a comment says so.
    """
    start = f"tf1compat run --emulate {emulate}" if emulate else "tf1compat run"
    lines = []
    for script in sorted(project.origins, key=lambda script: script not in training):
        description = project.origins[script].description
        remarks = ["trains"] * (script in training) + [f"runs as {description}"] * (
            description != project.origin.description
        )
        lines.append(f"{start} {shlex.quote(str(script))}" + (f"  # {', '.join(remarks)}" if remarks else ""))
    return lines or [f"{start} SCRIPT"]
