"""From the old program's command lines to the port's folder."""

import collections
import concurrent.futures
import sys
import time
from pathlib import Path
from typing import Counter, DefaultDict, List, NamedTuple, Optional, Sequence, Set, Tuple

from tf1compat.errors import Tf1compatError, UsageError
from tf1compat.importer.program import Program
from tf1compat.importer.settings import Settings
from tf1compat.port import folder, report, stock
from tf1compat.port.draft import Draft, Evidence
from tf1compat.port.project import Project, find_project
from tf1compat.port.proof import expectations, observing, proving
from tf1compat.port.report import PortReport
from tf1compat.port.sources import Sources
from tf1compat.progress import progress_bar
from tf1compat.recording.stored_run import Recording

_OUTPUT_LINES_SHOWN = 30


class ScriptFailed(Tf1compatError):
    """The old program did not run, so there are no values to port it against."""


class PortRequest(NamedTuple):
    programs: Sequence[Program]
    settings: Settings
    target: Path
    may_replace: bool
    most_steps: int
    #: A recording for each of the first programs, to be used instead of running them.
    recordings: Sequence[str]
    linked: Sequence[Path]


def port(request: PortRequest) -> PortReport:
    """Write the port, whole or partial. Nothing is written if an error is raised."""
    project = find_project(request.programs)
    folder.check_target(request.target, project, request.may_replace)
    given = _given_recordings(request)
    contents = folder.Contents(project, request.target, request.linked)
    with folder.scratch_beside(request.target) as scratch, progress_bar("porting", 3, "stage") as bar:
        old, new, started = scratch / "old", scratch / "new", time.time()
        contents.copy_to(old)
        sources = Sources(project, contents.paths, old, request.settings)
        with concurrent.futures.ThreadPoolExecutor(1) as meanwhile:
            meanwhile.submit(stock.load, "tensorflow")
            observations = [
                _observe(program, project, request, old, scratch / f"{number}.recording")
                for number, program in list(enumerate(sources.programs))[len(given) :]
            ]
        bar.update()
        recordings = given + [Recording(str(seen.recording)) for seen in observations]
        draft = Draft(sources, _evidence(observations, recordings[0]))
        contents.copy_to(new)
        for path in sources.unrelated:
            (new / path).unlink()
        draft.write(new)
        bar.update()
        races = [()] * len(given) + [seen.races for seen in observations]
        outcomes = _prove(project, draft, list(zip(recordings, races)), new, started)

        ran: DefaultDict[str, Set[int]] = collections.defaultdict(set)
        compared: Counter[str] = collections.Counter()
        for outcome in outcomes:
            draft.add_faults(outcome.faults)
            compared.update(outcome.compared)
            for file, lines in outcome.lines.items():
                ran[file] |= lines
        tasks, files = draft.finish(new, ran)
        notes = list(dict.fromkeys(note for outcome in outcomes for note in outcome.notes))
        passes = not any(outcome.faults for outcome in outcomes)
        found = PortReport(
            project.programs, _source_of(recordings[0]), tasks, files, compared, notes, passes, sources.unrelated
        )
        folder.write(new, Path(folder.REPORT), report.as_markdown(found).encode())
        folder.check_target(request.target, project, request.may_replace)
        folder.publish(new, request.target)
    return found


def _given_recordings(request: PortRequest) -> List[Recording]:
    if len(request.recordings) > len(request.programs):
        raise UsageError("there are more recordings than command lines")
    recordings = [Recording(path) for path in request.recordings]
    for recording, program in zip(recordings, request.programs):
        if recording.about["arguments"] != list(program.arguments):
            raise UsageError(f"{recording.path} was recorded with other arguments: {recording.about['arguments']}")
    return recordings


def _observe(program: Program, project: Project, request: PortRequest, old: Path, path: Path) -> observing.Observation:
    seen = observing.observe(program, request.settings, old / project.working_directory, path, request.most_steps)
    if seen.has_failed:
        print(
            "\n".join(seen.output.replace(str(old), str(project.root)).splitlines()[-_OUTPUT_LINES_SHOWN:]),
            file=sys.stderr,
        )
        raise ScriptFailed(f"{program.target} failed, so nothing was ported")
    if seen.recording is None:
        raise UsageError(
            f"{program.target} ran no model through Session.run, so a port could not be proven. "
            "Give it the arguments and data that it needs to train or to predict."
        )
    return seen


def _prove(
    project: Project, draft: Draft, recordings: Sequence[Tuple[Recording, Sequence]], new: Path, started: float
) -> List[proving.Outcome]:
    """Write the test, and run it for each command line. A later one finds the files that the earlier ones wrote."""
    proving.write_test(new)
    for number, (recording, races) in enumerate(recordings, 1):
        expected = new / proving.TEST_FOLDER / f"expected_{number}.npz"
        about = {
            "program": vars(project.programs[number - 1]),
            "working_directory": str(project.working_directory),
            "is_python2": project.is_python2,
            "started": started,
        }
        expectations.write_expectations(expected, recording, races, draft.runs, about)
    return proving.prove(new)


def _evidence(observations: Sequence[observing.Observation], recording: Recording) -> Evidence:
    return Evidence(
        ragged=[place for seen in observations for place in seen.ragged],
        tied=[place for seen in observations for place in seen.tied],
        is_float64=_is_float64(recording),
        is_version_0=(recording.about["emulated"] or recording.about["tensorflow"]).startswith("0."),
    )


def _is_float64(recording: Recording) -> bool:
    """Return whether the kernels of the old program's layers were of double precision."""
    steps = (step.variables for step in recording.steps() if step.variables)
    return any(name.endswith(("kernel", "weights")) and "float64" in described for name, *described in next(steps, ()))


def _source_of(recording: Recording) -> str:
    emulated: Optional[str] = recording.about["emulated"]
    version = recording.about["tensorflow"]
    return (
        f"the old program as {emulated} was emulated"
        if emulated and not version.startswith("1.")
        else f"the old program on TensorFlow {version}"
    )
