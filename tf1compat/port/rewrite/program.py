"""From the user's scripts to the text of each ported file."""

from pathlib import Path
from typing import Dict, List, NamedTuple, Optional, Sequence

import libcst as cst

from tf1compat.port import prepare, syntax
from tf1compat.port.analysis.interpreter import analyse
from tf1compat.port.files import File, Files
from tf1compat.port.plan.problems import Problem
from tf1compat.port.plan.steps import Step
from tf1compat.port.plan.whole import Hints, ProgramPlan, Revise
from tf1compat.port.rewrite import bundle
from tf1compat.port.rewrite.collections import Collections
from tf1compat.port.rewrite.context import SUPPORT, Context
from tf1compat.port.rewrite.definitions import Definitions
from tf1compat.port.rewrite.erasure import Erasure
from tf1compat.port.rewrite.hoisting import Hoisting
from tf1compat.port.rewrite.lasting import Lasting
from tf1compat.port.rewrite.renderer import Layout, Renderer
from tf1compat.port.rewrite.rules import PortRules
from tf1compat.port.rewrite.steps import Steps


class PortedRun(NamedTuple):
    """What has become of a statement that ran the graph."""

    path: Path
    first_line: int
    last_line: int
    #: Whether a step is called in its place. Otherwise it is evaluated where it stands, or not needed at all.
    has_step: bool
    #: The positions of a written-out list of fetches that the step still returns, or None for all.
    kept_fetches: Optional[List[int]]


class Rewritten(NamedTuple):
    #: The content of each file, by its path below the program's folder.
    files: Dict[Path, bytes]
    problems: List[Problem]
    runs: List[PortedRun]


def make_plan(files: Files, scripts: Sequence[Path]) -> ProgramPlan:
    hints = Hints()
    analysis, both_ways = None, None
    while True:
        if analysis is None or both_ways != hints.both_ways:
            analysis = analyse(files, scripts, hints.both_ways)
            both_ways = set(hints.both_ways)
        try:
            return ProgramPlan(analysis, hints)
        except Revise:
            if hints.to_name or hints.to_objectify:
                frames = [
                    frame
                    for frame in analysis.frames
                    if hints.to_objectify and frame.node is hints.to_objectify[0].node
                ]
                changed = (
                    prepare.turn_into_class(frames, list(files.loaded.values()))
                    if frames
                    else prepare.name_expressions(hints.to_name)
                )
                if changed:
                    hints, analysis = Hints(), None
                else:
                    hints.hopeless.update([frames[0].node] if frames else [node for _, node in hints.to_name])
                    hints.to_name, hints.to_objectify = {}, []


def rewrite(files: Files, scripts: Sequence[Path]) -> Rewritten:
    context = Context(make_plan(files, scripts))
    context.rules = PortRules(context)
    context.erasure = Erasure(context.plan)
    context.lasting = Lasting(context)
    context.definitions = Definitions(context)
    context.hoisting = Hoisting(context)
    context.render_in_setup = lambda node: Renderer(context.rules, Layout(in_step=False), set()).render(node)
    steps = Steps(context)
    context.collections = Collections(context)
    steps.write()
    written = {file.path.relative_to(files.folder): _module(context, file) for file in context.files}
    used = {name.rpartition(".")[2] for names in context.support.values() for name in names}
    if used:
        written[Path(f"{SUPPORT}.py")] = bundle.support_module(used).encode()
    runs = {step.run.call: _ported_run(files, steps, step) for step in context.plan.steps if step.run}
    return Rewritten(written, list(context.plan.problems), list(runs.values()))


def _ported_run(files: Files, steps: Steps, step: Step) -> PortedRun:
    file = step.site.file
    lines = file.lines(step.run.call if isinstance(step.site.node, syntax.CONTROL) else step.site.node)
    kept = steps._kept_fetches(step) if step.place else None
    return PortedRun(file.path.relative_to(files.folder), lines[0], lines[-1], step.place is not None, kept)


def _module(context: Context, file: File) -> bytes:
    context.file = file
    renderer = Renderer(context.rules, context.definitions.setup_layout(file.tree), context.claimed)
    lines = renderer.block(file.tree)
    names = {name.value for line in lines for name in syntax.free_names(line)}
    present = {syntax.code(small) for line in lines if isinstance(line, cst.SimpleStatementLine) for small in line.body}
    imports = sorted(
        wanted
        for wanted in context.imports[file] | ({"import tensorflow as tf"} if "tf" in names else set())
        if wanted not in present and wanted.split()[-1] in names
    )
    support = sorted(name for name in context.support[file] if "." not in name and name in names)
    imports += [f"import {SUPPORT}"] if SUPPORT in names else []
    imports += [f"from {SUPPORT} import {', '.join(support)}"] if support else []
    position = _place_for_imports(lines)
    lines[position:position] = map(cst.parse_statement, imports)
    return file.tree.with_changes(body=lines).bytes


def _place_for_imports(lines: List[cst.BaseStatement]) -> int:
    """Return the position after the import of TensorFlow, or else after the imports with which the file begins."""
    position = 0
    for index, line in enumerate(lines):
        first = line.body[0] if isinstance(line, cst.SimpleStatementLine) else None
        if isinstance(first, cst.Import) and "tensorflow" in syntax.code(first):
            return index + 1
        is_docstring = index == 0 and isinstance(first, cst.Expr) and isinstance(first.value, cst.BaseString)
        if (isinstance(first, (cst.Import, cst.ImportFrom)) or is_docstring) and index == position:
            position += 1
    return position
