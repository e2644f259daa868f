"""Taking the recorder to another interpreter, as a copy of its modules in a temporary folder."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import List, NoReturn

import tf1compat
from tf1compat.errors import UsageError
from tf1compat.importer import children
from tf1compat.importer.program import Program
from tf1compat.recording.recorder.recorder import Request
from tf1compat.source import notebooks

_PACKAGE = Path(tf1compat.__file__).parent
#: All that the recorder may import from the rest of the package. Keep this list short.
SHARED = (
    *("aliases", "child_processes", "errors", "files", "locations", "patching", "targets"),
    *(f"session.{name}" for name in ("arguments", "handlers", "op_types", "seeds", "variables", "walks")),
)
# The folder is put first, since the working directory may hold a tf1compat that this Python cannot read.
_START = """
import sys
sys.path[0] = sys.argv[1]
from tf1compat.recording.recorder import launch
sys.exit(launch.main(sys.argv[1]))
"""
# What `sitecustomize` calls in a child. There is no emulation to turn on.
_IN_CHILD = "from tf1compat.child_processes import accept_invitation as install_inherited\n"


def record_in(python: str, program: Program, request: Request) -> NoReturn:
    """Replace this process by a recorder in `python`, so that signals, streams and the status are the script's."""
    executable = shutil.which(python)
    if executable is None:
        raise UsageError(f"cannot run {python}: --python needs the path of a Python interpreter")
    if not (program.is_module or os.path.exists(program.target)):
        raise UsageError(f"cannot open {program.target}: No such file or directory")
    environment = children.plain_environment()
    is_python2 = _is_python2(executable, environment)
    task = {
        # As bytes, which both Pythons read back alike.
        "request": request._replace(output=os.fsencode(request.output).decode("latin-1")),
        "is_module": program.is_module,
        "arguments": list(program.arguments),
        "cells": notebooks.runnable_cells(Path(program.target)) if program.is_notebook else None,
    }
    folder = Path(tempfile.mkdtemp(prefix="tf1compat-"))
    _copy_recorder(folder, is_python2)
    (folder / "task.json").write_text(json.dumps(task), "ascii")
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(folder), environment["PYTHONPATH"]]))
    os.execve(executable, [executable, "-c", _START, str(folder), program.target, *program.arguments], environment)


def recorder_files() -> List[Path]:
    return [*_PACKAGE.glob("recording/recorder/*.py"), *(_PACKAGE / f"{name.replace('.', '/')}.py" for name in SHARED)]


def _is_python2(executable: str, environment: dict) -> bool:
    question = "import sys; v = sys.version_info; print(2 if v[:2] == (2, 7) else 3 if v >= (3, 6, 1) else 0)"
    answer = subprocess.run([executable, "-c", question], env=environment, input=b"", capture_output=True)
    major = b"".join(answer.stdout.split()[-1:])
    if major not in (b"2", b"3"):
        raise UsageError(f"cannot record in {executable}: it is not Python 3.6.1 or later, nor 2.7")
    if major == b"2" and sys.version_info < (3, 9):
        raise UsageError("to record in Python 2.7, tf1compat itself must run on Python 3.9 or later")
    return major == b"2"


def _copy_recorder(folder: Path, for_python2: bool) -> None:
    sources = {file.relative_to(_PACKAGE.parent): file.read_text("utf-8") for file in recorder_files()}
    if for_python2:
        from tf1compat.recording.python2 import lowering

        sources = {path: lowering.lowered(text) for path, text in sources.items()}
        sources[Path(f"{lowering.BACKPORTS.replace('.', '/')}.py")] = lowering.backports()
    sources[Path("sitecustomize.py")] = (_PACKAGE / "importer/startup/sitecustomize.py").read_text("utf-8")
    sources[Path(_PACKAGE.name, "importer/in_child.py")] = _IN_CHILD
    for path, text in sources.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")
    for package in list((folder / _PACKAGE.name).glob("**")):
        (package / "__init__.py").touch()
