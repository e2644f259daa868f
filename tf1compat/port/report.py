"""The report of a port: by file and line, what is left to do, what is proven, and what never ran."""

import ast
import itertools
import shlex
from pathlib import Path
from typing import Dict, Iterable, List, NamedTuple, Sequence, Set

from tf1compat.importer.program import Program
from tf1compat.port.folder import REPORT_TITLE
from tf1compat.port.lines import LineMap
from tf1compat.source.findings import Place, printable
from tf1compat.wording import counted


class Task(NamedTuple):
    """Something that is left to do by hand."""

    place: Place
    text: str

    def __str__(self) -> str:
        return printable(f"{self.place}: {self.text}" if self.place.file else self.text)


class FileReport(NamedTuple):
    name: str
    length: int
    changed: int
    #: The rewritten statements that ran in the test, and those that did not.
    proven: List[Place]
    never_ran: List[Place]


class PortReport(NamedTuple):
    programs: Sequence[Program]
    #: Where the expected values come from.
    source: str
    tasks: List[Task]
    files: List[FileReport]
    compared: Dict[str, int]
    notes: List[str]
    test_passes: bool
    #: The files of other programs with TensorFlow, which were not copied.
    unrelated: Sequence[Path]


def rewritten_statements(before: bytes, after: bytes) -> Dict[int, Set[int]]:
    """Return for each statement that is new in `after` its first line, and all its lines outside its blocks."""
    new, found = LineMap(before, after).new_lines, {}
    for node in ast.walk(ast.parse(after)):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if isinstance(node, ast.stmt) and not is_docstring and not isinstance(node, (ast.Pass, ast.Global, ast.Try)):
            first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
            body = getattr(node, "body", None)
            lines = set(range(first, max(body[0].lineno, first + 1) if body else (node.end_lineno or first) + 1))
            found.update({first: lines} if lines & new else {})
    return found


def as_markdown(report: PortReport) -> str:
    commands = [_command(program) for program in report.programs]
    verdict = "passes" if report.test_passes else "fails"
    counts = ", ".join(f"{count} {what}" for what, count in report.compared.items()) or "no values"
    lines = [REPORT_TITLE, "", "These command lines were ported:", "", *_block(commands), ""]
    lines += ["## Left to do by hand", ""]
    lines += (
        ["Each place is marked `# TODO(port)` in the code.", "", *_block(report.tasks)]
        if report.tasks
        else ["Nothing."]
    )
    lines += ["", "## The test", "", f"`pytest port_test` {verdict}. It compares {counts} with {report.source}."]
    lines += ["", *_block(report.notes)] if report.notes else []
    title = "Rewritten and proven" if report.test_passes else "Rewritten and run, but not proven while the test fails"
    for heading, places in (
        (title, [file.proven for file in report.files]),
        ("Rewritten, but never run", [file.never_ran for file in report.files]),
    ):
        listed = [line for each in places for line in _ranges(each)]
        lines += ["", f"## {heading}", "", *(_block(listed) if listed else ["Nothing."])]
    if report.unrelated:
        lines += ["", "## Not copied", "", "These files use TensorFlow, but belong to other programs.", ""]
        lines += _block(report.unrelated)
    shares = [f"{file.name}: {file.changed} of {counted(file.length, 'line')}" for file in report.files]
    return "\n".join([*lines, "", "## Lines changed or moved", "", *_block(shares or ["none"]), ""])


def summary(report: PortReport, output: str) -> str:
    """Return what the command prints."""
    changed, length = (sum(getattr(file, name) for file in report.files) for name in ("changed", "length"))
    proven, never_ran = (sum(len(getattr(file, name)) for file in report.files) for name in ("proven", "never_ran"))
    files, steps = counted(len(report.files), "file"), counted(report.compared.get("steps", 0), "step")
    return "\n".join(
        [
            f"Ported {files} to {printable(output)}, changing {changed} of {length} lines.",
            f"  test:        {'passes' if report.test_passes else 'fails'}, after {steps}",
            f"  rewritten:   {counted(proven, 'statement')} that ran, and {never_ran} that never ran",
            f"  left to do:  {len(report.tasks) or 'nothing'}",
            *(
                [f"  not copied:  {counted(len(report.unrelated), 'file')} of other programs"]
                if report.unrelated
                else []
            ),
        ]
    )


def _command(program: Program) -> str:
    words = ["python", *(["-m"] if program.is_module else []), program.target, *program.arguments]
    return " ".join(map(shlex.quote, words))


def _block(lines: Iterable[object]) -> List[str]:
    """Return an indented block of code, in which nothing of the user's is taken for Markdown."""
    return [f"    {printable(str(line))}" for line in lines]


def _ranges(places: Sequence[Place]) -> Iterable[str]:
    for (file, cell), group in itertools.groupby(places, lambda place: (place.file, place.cell)):
        numbers = enumerate(place.line for place in group)
        runs = [[line for _, line in run] for _, run in itertools.groupby(numbers, lambda pair: pair[1] - pair[0])]
        spans = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
        yield f"{file}: {spans}" if cell is None else f"{file}:cell {cell}: {spans}"
