"""Running the old program in a process of its own, to see what a port has to be compared with."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, Optional, Sequence

from tf1compat.importer.children import plain_environment
from tf1compat.importer.program import Program
from tf1compat.importer.settings import Settings
from tf1compat.locations import Location

#: The exit statuses of that process.
SCRIPT_FAILED, NOTHING_RAN = 1, 3
#: Beside the recording, a file with this ending has what else was seen.
FACTS = ".json"


class Observation(NamedTuple):
    #: None if the program failed or ran no step.
    recording: Optional[Path]
    has_failed: bool
    #: What the program printed, and its errors.
    output: str
    #: The lines at which NumPy was given rows of unequal length.
    ragged: Sequence[Location] = ()
    #: The lines at which today's NumPy would have put equal keys in another order.
    tied: Sequence[Location] = ()
    #: The `Races` of each step.
    races: Sequence[Sequence[list]] = ()


def observe(program: Program, settings: Settings, folder: Path, recording: Path, most_steps: int) -> Observation:
    """Run the old program in `folder`, until it ends or enough has been seen."""
    task = json.dumps({"program": vars(program), "settings": vars(settings), "request": [str(recording), most_steps]})
    finished = subprocess.run(
        [
            sys.executable,
            "-B",
            "-c",
            f"import sys, {__package__}.observer as task; sys.exit(task.main(sys.argv[1]))",
            task,
        ],
        cwd=folder,
        env=dict(plain_environment(), PYTHONHASHSEED="0", MPLBACKEND="agg"),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    output = finished.stdout.decode(errors="replace")
    if recording.exists() and recording.with_suffix(FACTS).exists():
        facts = json.loads(recording.with_suffix(FACTS).read_bytes())
        ragged, tied = ([Location(*place) for place in facts[kind]] for kind in ("ragged", "tied"))
        return Observation(recording, False, output, ragged, tied, facts["races"])
    return Observation(None, finished.returncode != NOTHING_RAN, output)
