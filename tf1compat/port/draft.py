"""The ported code while it is being put together: rewritten, searched for leftovers, and marked."""

import ast
import functools
import re
from pathlib import Path
from typing import Dict, Iterable, List, Mapping, NamedTuple, Optional, Sequence, Set

from tf1compat.locations import Location
from tf1compat.port import folder, isolation, leftovers, libraries, marks, report
from tf1compat.port.lines import LineMap
from tf1compat.port.marks import Leftover
from tf1compat.port.proof.proving import Fault
from tf1compat.port.python2 import remains
from tf1compat.port.report import FileReport, Task
from tf1compat.port.rewrite.program import PortedRun, Rewritten, rewrite
from tf1compat.port.sources import Sources
from tf1compat.source.findings import Place

#: How long the rewriter may take.
_SECONDS = 600


class Evidence(NamedTuple):
    """What the old program's run has shown, and its source does not."""

    #: Where NumPy was given rows of unequal length, and where it would now put equal keys in another order.
    ragged: Sequence[Location] = ()
    tied: Sequence[Location] = ()
    is_float64: bool = False
    is_version_0: bool = False


class Draft:
    def __init__(self, sources: Sources, evidence: Evidence) -> None:
        self._sources, self._evidence = sources, evidence
        self._before = {path: self._for_new_libraries(path) for path in sources.origins if not sources.fault_of(path)}
        #: What is left to do at no particular line.
        self._general: List[str] = []
        rewritten = self._rewritten()
        self._texts = {**self._before, **rewritten.files, **sources.helper_files()}
        if any(
            libraries.IMAGES.encode() in self._texts[path] and libraries.IMAGES.encode() not in sources.original(path)
            for path in self._before
        ):
            self._texts[sources.search_path[0] / f"{libraries.IMAGES}.py"] = libraries.image_functions()
        self.runs = [self._in_original(run) for run in rewritten.runs]
        self._leftovers = [
            Leftover(path, LineMap(self._before[path], self._texts[path]).anywhere(line), text)
            for path, line, text in rewritten.problems
        ]
        explained = {leftover[:2] for leftover in self._leftovers}
        self._leftovers += [leftover for leftover in self._search() if leftover[:2] not in explained]

    def _for_new_libraries(self, path: Path) -> bytes:
        sources, evidence = self._sources, self._evidence

        def lines_of(places: Sequence[Location]) -> Set[Optional[int]]:
            lines = [line for file, line in places if sources.old / file == sources.old / path]
            return {LineMap(sources.original(path), sources.python3(path)).in_place(line) for line in lines}

        seen = libraries.Seen(lines_of(evidence.ragged), lines_of(evidence.tied), evidence.is_version_0)
        return libraries.with_new_names(sources.python3(path), seen)

    def _rewritten(self) -> Rewritten:
        """Rewrite the program together with the folder's other scripts, or without them if that fails."""
        sources = self._sources
        others = [path for path in sources.others_with_tensorflow() if path in self._before]
        failure = None
        for scripts in [[*sources.scripts, *others]] * bool(others) + [sources.scripts]:
            try:
                task = functools.partial(rewrite, self._before, scripts, sources.search_path, self._evidence.is_float64)
                return isolation.call_in_child(task, _SECONDS)
            except isolation.InternalError as error:
                failure = error
        self._general.append(f"tf1compat could not rewrite the program, through a fault of its own ({failure})")
        return Rewritten({}, [], [])

    def _in_original(self, run: PortedRun) -> PortedRun:
        back = LineMap(self._before[run.path], self._sources.original(run.path))
        return run._replace(lines=range(back.in_place(run.lines[0]), back.in_place(run.lines[-1]) + 1))

    def _search(self) -> Iterable[Leftover]:
        sources = self._sources
        yield from leftovers.find_leftovers(self._before, self._texts)
        for path in sources.python2 & self._texts.keys():
            try:
                tree = ast.parse(self._texts[path])
            except SyntaxError:
                continue  # That has just been reported.
            yield from (Leftover(path, line, text) for line, text in remains.remains_in(tree))
        for path, notebook in sources.notebooks.items():
            lines = notebook.magics_with_tensorflow(self._texts[path])
            yield from (Leftover(path, line, "this magic still uses the old graph") for line in lines)
        self._general += sources.left_out()

    def write(self, port: Path, texts: Mapping[Path, bytes] = {}) -> None:
        for path, text in {**self._texts, **texts}.items():
            notebook = self._sources.notebooks.get(path)
            if notebook:
                folder.write(port, self._sources.origins[path], notebook.with_script(text))
            elif not (port / path).is_file() or text != (port / path).read_bytes():
                folder.write(port, path, text)

    def add_faults(self, faults: Sequence[Fault]) -> None:
        for file, line, text in faults:
            places = (
                (path, number, place) for path in self._texts for number, place in enumerate(self._places(path), 1)
            )
            found = next(((path, number) for path, number, place in places if _label(place) == (file, line)), None)
            if found:
                self._leftovers.append(Leftover(*found, text))
            else:
                self._general.append(text)

    def finish(self, port: Path, ran: Mapping[str, Set[int]]) -> "tuple[List[Task], List[FileReport]]":
        """Write the files with a comment at each leftover, and return the tasks and what has become of each file."""
        tasks, files, marked = [Task(Place("", 0), text) for text in self._general], [], {}
        for path, text in sorted(self._texts.items()):
            own = sorted(dict.fromkeys(leftover for leftover in self._leftovers if leftover.path == path))
            marked[path], moved = marks.marked(text, own) if own else (text, [])
            places = self._places(path, marked[path])
            tasks += [Task(places[min(line, len(places)) - 1], what) for _, line, what in moved]
            if path in self._before and text != self._sources.original(path):
                files.append(self._file_report(path, marked[path], ran))
        self.write(port, marked)
        return tasks, files

    def _file_report(self, path: Path, marked: bytes, ran: Mapping[str, Set[int]]) -> FileReport:
        original, text = self._sources.original(path), self._texts[path]
        tested, final, moved = self._places(path), self._places(path, marked), LineMap(text, marked)
        listed: Dict[bool, List[Place]] = {True: [], False: []}
        try:
            statements = report.rewritten_statements(original, text)
        except SyntaxError:
            statements = {}
        for first, lines in sorted(statements.items()):
            has_run = any(line in ran.get(file, ()) for file, line in (_label(tested[number - 1]) for number in lines))
            listed[has_run].append(final[moved.in_place(first) - 1])
        changes = LineMap(original, text)
        return FileReport(
            str(self._sources.origins[path]), changes.length_before, changes.changed_count, listed[True], listed[False]
        )

    def _places(self, path: Path, text: bytes = b"") -> List[Place]:
        """Return where each line of a ported script stands in the file that the user gets."""
        text, notebook = text or self._texts[path], self._sources.notebooks.get(path)
        if notebook:
            return [Place(str(self._sources.origins[path]), line, cell) for cell, line in notebook.places(text)]
        return [Place(str(path), line) for line in range(1, len(re.split(rb"\r\n|\r|\n", text)) + 1)]


def _label(place: Place) -> "tuple[str, int]":
    """Return the file name and the line under which the port's test knows a place."""
    return place.file if place.cell is None else f"{place.file}:cell {place.cell}", place.line
