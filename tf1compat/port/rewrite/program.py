"""From the user's scripts to the text of each ported file."""

from pathlib import Path
from typing import Dict, List, Mapping, NamedTuple, Optional, Sequence, Tuple

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.interpreter import Analysis, analyse
from tf1compat.port.files import File, Files
from tf1compat.port.plan import state
from tf1compat.port.plan.steps import Step
from tf1compat.port.plan.whole import Hints, ProgramPlan, Revise
from tf1compat.port.prepare import classes, holders, names
from tf1compat.port.prepare.simplifying import simplify
from tf1compat.port.rewrite import bundle
from tf1compat.port.rewrite.collections import Collections
from tf1compat.port.rewrite.context import SUPPORT, Context
from tf1compat.port.rewrite.definitions import Definitions
from tf1compat.port.rewrite.erasure import Erasure
from tf1compat.port.rewrite.hoisting import Hoisting
from tf1compat.port.rewrite.lasting import Lasting
from tf1compat.port.rewrite.renderer import Layout, Renderer
from tf1compat.port.rewrite.rules import PortRules
from tf1compat.port.rewrite.runs import is_unused, kept_fetches
from tf1compat.port.rewrite.steps import Steps

#: No real program has come near this. Past it, the plan is taken to go round in a circle.
_MOST_REVISIONS = 300


class PortedRun(NamedTuple):
    """What has become of a statement that ran the graph."""

    path: Path
    lines: range
    #: The function that is called in its place. That is "to_numpy" if it is evaluated where it stands.
    step: str
    #: The positions of a written-out list of fetches that the step still returns, or None for all.
    kept_fetches: Optional[List[int]]


class Rewritten(NamedTuple):
    #: The content of each file, by its path below the program's folder.
    files: Dict[Path, bytes]
    #: What is left to do: each with its file, and its line there before the rewriting.
    problems: List[Tuple[Path, int, str]]
    runs: List[PortedRun]


def rewrite(
    sources: Mapping[Path, bytes], scripts: Sequence[Path], search_path: Sequence[Path], is_float64: bool = False
) -> Rewritten:
    """Port the programs that begin at `scripts`. `is_float64` says that the old program's weights were."""
    files, hints = Files(sources, search_path), Hints()
    analysis: Optional[Analysis] = None
    for _ in range(_MOST_REVISIONS):
        analysis = analysis or analyse(files, scripts, hints.both_ways)
        both_ways = set(hints.both_ways)
        if not hints.is_simplified and simplify(analysis):
            hints, analysis = Hints(), None
            continue
        hints.is_simplified = True
        try:
            plan = ProgramPlan(analysis, hints)
            written = _written(plan, scripts if is_float64 else ())
            modern = [file.path for file in plan.stages.eager if "enable_eager_execution" not in file.names]
            return written._replace(files={**written.files, **{path: sources[path] for path in modern}})
        except Revise:
            if _change_source(analysis, hints):
                hints, analysis = Hints(), None
            elif both_ways != hints.both_ways:
                analysis = None
    raise RuntimeError("the plan does not come to an end")


def _change_source(analysis: Analysis, hints: Hints) -> bool:
    """Make the change that a plan has asked for, if any, and return whether that was possible."""
    if hints.to_hand_down:
        callee = hints.to_hand_down.callee
        changed, tried = holders.hand_down(hints.to_hand_down, analysis.calls_of(callee.node)), [callee.call]
    elif hints.to_objectify:
        function = hints.to_objectify[0].node
        changed, tried = (
            classes.turn_into_class(analysis.calls_of(function), list(analysis.files.loaded.values())),
            [function],
        )
    else:
        changed, tried = names.name_expressions(hints.to_name), [node for _, node in hints.to_name]
    hints.hopeless.update(tried)
    hints.to_name, hints.to_objectify, hints.to_hand_down = {}, [], None
    return changed


def _written(plan: ProgramPlan, float64_scripts: Sequence[Path]) -> Rewritten:
    context = Context(plan)
    context.rules = PortRules(context)
    context.erasure = Erasure(plan)
    context.lasting = Lasting(context)
    context.definitions = Definitions(context)
    context.hoisting = Hoisting(context)
    context.render_in_setup = lambda node: Renderer(context.rules, Layout(in_step=False, erases=True), set()).render(
        node
    )
    steps = Steps(context)
    context.collections = Collections(context)
    steps.write()
    written = {file.path: _module(context, file, file.path in float64_scripts) for file in context.files}
    used = {name.rpartition(".")[2] for names in context.support.values() for name in names}
    for folder in plan.analysis.script_folders if used else ():
        written[folder / f"{SUPPORT}.py"] = bundle.support_module(used).encode()
    problems = [(problem.file.path, problem.line, problem.text) for problem in plan.problems]
    return Rewritten(written, problems, [_ported_run(steps, step) for step in plan.steps if step.run])


def _ported_run(steps: Steps, step: Step) -> PortedRun:
    assert step.run
    file = step.site.file
    lines = file.lines(step.run.call if isinstance(step.site.node, syntax.CONTROL) else step.site.node)
    if not step.place or step.only_reads_variables:
        return PortedRun(file.path, lines, "to_numpy", None)
    return PortedRun(file.path, lines, steps.names[step], [] if is_unused(step) else kept_fetches(step))


def _module(context: Context, file: File, is_float64: bool) -> bytes:
    context.file = file
    renderer = Renderer(context.rules, context.definitions.setup_layout(file.tree), context.claimed)
    lines = renderer.block(file.tree)
    footer = list(file.tree.footer)
    if (
        len(lines) > 1
        and syntax.code(lines[-1]).split()[-1] == "pass"
        and isinstance(lines[-1], cst.SimpleStatementLine)
    ):
        footer[:0] = lines.pop().leading_lines
    if is_float64 and any(map(state.is_applied_layer, context.plan.analysis.nodes)):
        # The old layers took the dtype of their input.
        setting = syntax.statement("{call}", call=context.call("keras.config.set_floatx", syntax.string("float64")))
        lines.insert(syntax.end_of_imports(lines, _place_for_imports(lines)), setting)
    used = {name.value for line in lines for name in syntax.free_names(line)}
    smalls = [small for line in lines if isinstance(line, cst.SimpleStatementLine) for small in line.body]
    present = {
        name
        for small in smalls
        if isinstance(small, (cst.Import, cst.ImportFrom))
        for name in syntax.assigned_names(small)
    }
    wanted = context.imports[file] | ({"import tensorflow as tf"} if "tf" in used else set())
    imports = sorted(
        (line for line in wanted if line.split()[-1] in used - present),
        key=lambda line: (line.startswith("from"), line),
    )
    support = sorted(name for name in context.support[file] if "." not in name and name in used)
    own = [f"import {SUPPORT}"] if SUPPORT in used else []
    own += [_import_of(support)] if support else []
    position = _place_for_imports(lines)
    end = syntax.end_of_imports(lines, position)
    names = {*support, SUPPORT, *(line.split()[-1] for line in imports)}
    first_use = next(
        (index for index, line in enumerate(lines) if any(name.value in names for name in syntax.free_names(line))), end
    )
    position, end = min(position, first_use), min(end, first_use)
    lines[end:end] = map(cst.parse_statement, own)
    lines[position:position] = map(cst.parse_statement, imports)
    return file.tree.with_changes(body=lines, footer=footer).bytes


def _import_of(names: List[str]) -> str:
    line = f"from {SUPPORT} import {', '.join(names)}"
    return (
        line if len(line) <= 100 else f"from {SUPPORT} import (\n" + "".join(f"    {name},\n" for name in names) + ")"
    )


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
