"""Making a new virtual environment, and filling it through uv or pip."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator, List, Optional

from tf1compat.errors import InstallationError, UsageError
from tf1compat.files import writing_errors
from tf1compat.importer.children import plain_environment
from tf1compat.setup.own_wheel import write_own_wheel
from tf1compat.setup.plan import Plan
from tf1compat.source import releases
from tf1compat.versions import Version

_LINES_SHOWN = 15
# The first TensorFlow that was built for Python 3.7.
_FOR_3_7 = Version(1, 13)


class Environment:
    def __init__(self, folder: Path, uv: Optional[str]) -> None:
        self.folder, self.python = folder, folder / "bin" / "python"
        self._installer = [uv, "pip"] if uv else [str(self.python), "-m", "pip"]
        self._place = ["--python", str(self.python)] if uv else []

    def install(self, *arguments: object) -> None:
        _run([*self._installer, "install", *self._place, *map(str, arguments)])

    def install_declared(self, plan: Plan, scratch: Path) -> List[str]:
        """Install each as far as it fits with what is there, and return the names of those that do not."""
        constraints, failed = scratch / "constraints.txt", []
        listed = _run([*self._installer, "list", "--format=freeze", *self._place]) if plan.declared else ""
        constraints.write_text(
            "".join(f"{line}\n" for line in listed.split() if "==" in line and "tf1compat" not in line)
        )
        for *pins, name in plan.declared:
            # An old release that has no wheel would take long to fail at building.
            attempts = [*([pin, "--only-binary", ":all:"] for pin in pins), [name]]
            if not any(self._tries("-c", constraints, *attempt) for attempt in attempts):
                failed.append(name)
        return failed

    def _tries(self, *arguments: object) -> bool:
        try:
            self.install(*arguments)
        except InstallationError:
            return False
        return True


def build(folder: Path, plan: Plan) -> List[str]:
    """Build the environment with today's TensorFlow, and return the declared packages that would not install."""
    with _new_folder(folder) as scratch:
        uv = shutil.which("uv")
        _run([sys.executable, "-m", "venv", *(["--without-pip"] if uv else []), str(folder)])
        environment = Environment(folder, uv)
        environment.install(write_own_wheel(scratch), *plan.current, *(["pip"] if uv else []))
        if plan.old:
            environment.install("--no-deps", "--target", folder / releases.FOLDER, *plan.old)
        return environment.install_declared(plan, scratch)


def build_old(folder: Path, plan: Plan, python: str, is_python2: bool) -> List[str]:
    """Build the environment with the real old TensorFlow. uv does not serve a Python that old."""
    with _new_folder(folder) as scratch:
        if is_python2:
            _run([sys.executable, "-m", "venv", str(scratch / "tools")])
            tools = Environment(scratch / "tools", None)
            tools.install("virtualenv<20.22")  # The last that knows Python 2.
            _run([str(tools.python), "-m", "virtualenv", "-p", python, str(folder)])
        else:
            _run([python, "-m", "venv", str(folder)])
        environment = Environment(folder, None)
        environment.install("--upgrade", "pip", "wheel")
        environment.install("--prefer-binary", *plan.current)
        if plan.old:
            environment.install("--no-deps", *plan.old)
        return environment.install_declared(plan, scratch)


def old_python(tensorflow: Version, is_python2: bool) -> str:
    """Return a Python on the PATH for which this TensorFlow was built."""
    names = ["python2.7"] if is_python2 else ["python3.7", "python3.6"] if tensorflow >= _FOR_3_7 else ["python3.6"]
    for path in filter(None, map(shutil.which, names)):
        if subprocess.run([path, "-c", ""], capture_output=True).returncode == 0:
            return path
    raise InstallationError(f"TensorFlow {tensorflow} needs {names[0]}: put it on the PATH, or name it with --python")


@contextlib.contextmanager
def _new_folder(folder: Path) -> Iterator[Path]:
    """Create `folder`, which is removed again if the block fails, and yield a temporary one."""
    if os.path.lexists(folder):
        raise UsageError(f"{folder} exists, and setup changes no environment: delete it, or name another with -o")
    with writing_errors(folder):
        folder.mkdir(parents=True)
    try:
        (folder / ".gitignore").write_text("*\n")
        with tempfile.TemporaryDirectory(prefix="tf1compat-") as scratch:
            yield Path(scratch)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _run(command: List[str]) -> str:
    """Return a command's output. It runs outside the project, whose files could stand in for pip or configure uv."""
    environment = {name: value for name, value in plain_environment().items() if name != "PYTHONPATH"}
    with tempfile.TemporaryDirectory(prefix="tf1compat-") as elsewhere:
        done = subprocess.run(
            command, cwd=elsewhere, env=environment, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
    if done.returncode:
        raise InstallationError("\n".join([f"{' '.join(command)} failed:", *done.stderr.splitlines()[-_LINES_SHOWN:]]))
    return done.stdout
