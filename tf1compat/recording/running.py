"""Running a program under a recorder or a replay, here or in another interpreter."""

import contextlib
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Dict, NoReturn

from tf1compat import versions
from tf1compat.errors import UsageError
from tf1compat.importer import children, installation
from tf1compat.importer.program import Program
from tf1compat.importer.settings import Settings
from tf1compat.recording.recorder.recorder import Request
from tf1compat.recording.recorder.watcher import StepWatcher

_LAUNCHER = Path(__file__).with_name("recorder") / "launch.py"


def run_watched(program: Program, settings: Settings, watcher: StepWatcher, about: Dict[str, object]) -> int:
    """Run `program` under the emulation, and put the versions that it ran on into `about`."""
    with contextlib.ExitStack() as stack:

        def watch() -> None:
            from tf1compat._tf import tf

            about.update(tensorflow=tf.__version__, emulated=str(versions.current()))
            stack.enter_context(watcher.watching())

        about.update(arguments=list(program.arguments))
        program.install(settings)
        installation.when_tensorflow_starts(watch)
        return program.run()


def record_in(python: str, program: Program, request: Request) -> NoReturn:
    """Replace this process by a recorder in `python`, so that signals, streams and the status are the script's."""
    executable = shutil.which(python)
    if executable is None:
        raise UsageError(f"cannot run {python}: --python needs the path of a Python interpreter")
    if not (program.is_module or os.path.exists(program.target)):
        raise UsageError(f"cannot open {program.target}: No such file or directory")
    environment = children.plain_environment()
    question = "import sys; print(sys.version_info >= (3, 6, 1))"
    answer = subprocess.run([executable, "-c", question], env=environment, input=b"", capture_output=True)
    if answer.stdout.split()[-1:] != [b"True"]:
        raise UsageError(f"cannot record in {python}: it is not Python 3.6.1 or later")
    task = json.dumps({"request": request, **vars(program)})
    # -B: the other interpreter leaves no bytecode in our installation.
    os.execve(executable, [executable, "-B", str(_LAUNCHER), task], environment)
