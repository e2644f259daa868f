"""Turning the emulation on in a child process, whose Python is about to run a script of its own."""

import os
import sys
from pathlib import Path

from tf1compat import child_processes, locations
from tf1compat.importer import children, installation
from tf1compat.importer.loading import reads_as_python2
from tf1compat.importer.program import Program


def install_inherited() -> None:
    """Put the parent's settings in force. If the script is Python 2, start this process anew under `run`."""
    settings = children.inherited()
    if settings is None:
        return
    script, *arguments = getattr(sys, "argv", [""])  # Python 3.7 sets it only later.
    if not (script.endswith(".py") and locations.is_project_file(os.path.abspath(script)) and Path(script).is_file()):
        installation.apply(settings)
        child_processes.accept_invitation()
        return
    Program(script, arguments).install(settings)
    if reads_as_python2(script, installation.current_settings()):
        # Python would compile the script itself, as Python 3.
        options = getattr(sys, "orig_argv", ["python", *sys.argv])[1 : -len(sys.argv)]
        os.execv(sys.executable, [sys.executable, *options, "-m", "tf1compat", "run", "--", *sys.argv])
    child_processes.accept_invitation()
