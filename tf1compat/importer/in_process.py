"""`tf1compat.install()`: turning the emulation on from inside a program that is already running."""

import ast
import sys
from pathlib import Path
from types import FrameType
from typing import Iterable, Optional

from tf1compat import locations
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.importer import installation
from tf1compat.importer.kernel import Kernel
from tf1compat.importer.loading import reads_as_python2
from tf1compat.importer.program import Program
from tf1compat.source import reading
from tf1compat.source.nodes import string
from tf1compat.source.programs import ProgramSource


def install(
    emulate: Optional[str] = None,
    *,
    legacy: Iterable[str] = (),
    modern: Iterable[str] = (),
    strict: Optional[bool] = None,
    python2: Optional[bool] = None,
    any_numpy: Optional[bool] = None,
    fast: Optional[bool] = None,
    cache_runs: Optional[bool] = None,
    verbose: Optional[bool] = None,
) -> None:
    """From now on, give old code the old TensorFlow API in graph mode, here and in child processes.

    Call it before `import tensorflow`. Calling it again changes only the options that are given.

    Args:
        emulate: The version to behave like, "0.12" to "1.15". Default: `TF1COMPAT_EMULATE`, else the one that the
            program's source points to, else "1.15".
        legacy: Packages or modules that get the old API, whatever they look like.
        modern: Packages or modules that get the real TensorFlow.
        strict: Turn tf1compat's warnings into errors.
        python2: Whether to read the old modules imported from now on as Python 2. Default: as their source shows.
        any_numpy: Go on even if the installed NumPy lacks NumPy 1's arithmetic.
        fast: Allow TF32, and oneDNN for all ops, which change results.
        cache_runs: False sends every `Session.run` down TensorFlow's own path.
        verbose: Keep TensorFlow's deprecation notices and start-up log.
    """
    settings = installation.current_settings().with_options(
        legacy,
        modern,
        emulate=emulate,
        strict=strict,
        python2=python2,
        any_numpy=any_numpy,
        fast=fast,
        cache_runs=cache_runs,
        verbose=verbose,
    )
    if installation.is_installed():
        installation.apply(settings)
        return
    caller = sys._getframe(1)
    files = [namespace.get("__file__") for namespace in (vars(sys.modules["__main__"]), caller.f_globals)]
    scripts = [Path(file) for file in files if file and locations.is_project_file(file)]
    settings = settings.completed(ProgramSource(scripts, list(map(Path, sys.path)), sys.argv[1:]))
    installation.apply(settings)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        Kernel(shell)
    if python2 is None and scripts and reads_as_python2(str(scripts[0]), settings):
        _run_again_as_python2(scripts[0], caller)


def load_ipython_extension(shell: object) -> None:
    """Install tf1compat for `%load_ext tf1compat`."""
    install()


def _run_again_as_python2(script: Path, caller: FrameType) -> None:
    """Start the running script anew as Python 2 if it has only imported so far, and otherwise warn."""
    units, _ = reading.read(script)
    done = [statement for unit in units for statement in unit.tree.body if statement.lineno <= caller.f_lineno][:-1]
    if caller.f_locals is vars(sys.modules["__main__"]) and all(map(_can_be_repeated, done)):
        sys.exit(Program(str(script), sys.argv[1:]).run())
    locations.warn(
        KnownDifferenceWarning(
            f"{script} is Python 2, but is already running as Python 3, where `/` does not floor integers. "
            "Call install() in its first line, or start it with tf1compat run."
        )
    )


def _can_be_repeated(statement: ast.stmt) -> bool:
    is_docstring = isinstance(statement, ast.Expr) and bool(string(statement.value))
    return is_docstring or isinstance(statement, (ast.Import, ast.ImportFrom))
