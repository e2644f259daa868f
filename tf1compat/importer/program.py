"""Running a script or module as `python` would, and reporting its crash without the frames that only ran it."""

import atexit
import builtins
import functools
import importlib.util
import os
import pkgutil
import sys
import traceback
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType, ModuleType, TracebackType
from typing import Any, Callable, List, Optional, Sequence

from tf1compat import locations, patching
from tf1compat.errors import InstallationError, StopProgram, Tf1compatError, Tf1compatWarning, UsageError
from tf1compat.importer import installation
from tf1compat.importer.cells import run_cells
from tf1compat.importer.loading import OldSourceLoader, reads_as_python2
from tf1compat.importer.settings import Settings
from tf1compat.source.modules import read_module
from tf1compat.source.notebooks import runnable_cells
from tf1compat.source.programs import ProgramSource, locate
from tf1compat.source.releases import CURRENT_LIBRARIES

_RUNNER = (os.path.dirname(os.path.abspath(__file__)) + os.sep, "<frozen importlib")


@dataclass(frozen=True)
class Program:
    """A script, a notebook, a folder or zip file with a `__main__.py`, "-" for stdin, or else a module."""

    target: str
    arguments: Sequence[str] = ()
    is_module: bool = False

    @property
    def is_notebook(self) -> bool:
        return not self.is_module and self.target.endswith(".ipynb")

    def install(self, settings: Settings) -> None:
        """Put `settings` in force, with the version and the dialect that the program's source shows."""
        installation.apply(settings.completed(self.source()))

    def run(self) -> int:
        """Run it as `__main__` and return its exit status, having reported a crash as Python does."""
        main = ModuleType("__main__")
        main.__builtins__ = builtins  # type: ignore[attr-defined]
        sys.argv = [self.target, *self.arguments]
        start = None
        try:
            start = self._prepare(main)
            # It stays there afterwards, for threads, pickles and exit handlers.
            sys.modules["__main__"] = main
            start()
        except StopProgram:
            pass
        except SystemExit as stop:
            if isinstance(stop.code, int):
                return stop.code
            if stop.code is not None:
                print(stop.code, file=sys.stderr)
                return 1
        except KeyboardInterrupt as interrupt:
            _print_traceback(interrupt)
            # Left uncaught it makes Python end by the signal, which shells rely on.
            when, why = "Ctrl-C has ended the program", "Its traceback has been printed already."
            patching.patch(sys, "excepthook", lambda *_: None, when=when, why=why)
            raise
        except Exception as error:
            if isinstance(error, InstallationError) or (start is None and isinstance(error, UsageError)):
                raise
            _print_traceback(error)
            return 1
        return 0

    def source(self) -> ProgramSource:
        """Return the scripts and the modules that they import, as they can be read before the program runs."""
        search_path = list(map(Path, sys.path[1:]))
        if not self.is_module:
            script = Path(self.target, "__main__.py") if os.path.isdir(self.target) else Path(self.target)
            scripts = [script] if os.path.isfile(script) else []
            return ProgramSource(scripts, [script.resolve().parent, *search_path], self.arguments)
        search_path.insert(0, Path.cwd())
        scripts = locate(f"{self.target}.__main__", search_path)[::-1]
        if not any(locations.is_project_file(str(script)) for script in scripts):
            # A tool such as unittest or pdb, whose arguments name the program.
            named = [locate(word[:-3] if word.endswith(".py") else word, [Path.cwd()]) for word in self.arguments]
            scripts = [file for files in named for file in reversed(files)] or scripts
        return ProgramSource(scripts, search_path, self.arguments)

    def _prepare(self, main: ModuleType) -> Callable[[], None]:
        """Return the function that runs the program in `main`."""
        if not self.is_notebook:
            return functools.partial(exec, self._load(main), vars(main))
        sys.path[0] = os.path.dirname(os.path.realpath(self.target))
        cells = runnable_cells(Path(self.target))
        is_python2 = reads_as_python2(self.target, installation.current_settings())
        return functools.partial(run_cells, cells, vars(main), is_python2)

    def _load(self, main: ModuleType) -> CodeType:
        if self.is_module:
            sys.path[0] = os.getcwd()
            code = _load_module(main, self.target)
            sys.argv[0] = main.__file__ or self.target
            return code
        if self.target == "-":
            sys.path[0] = ""
            return compile(sys.stdin.buffer.read(), "<stdin>", "exec", dont_inherit=True)
        path = os.path.abspath(self.target)
        if pkgutil.get_importer(path) is not None:
            sys.path[0] = path
            return _load_spec(
                main, PathFinder.find_spec("__main__", [path]), f"{self.target} has no __main__.py to run"
            )
        sys.path[0] = os.path.dirname(os.path.realpath(path))
        loader = OldSourceLoader("__main__", path, installation.current_settings())
        main.__file__, main.__loader__ = path, loader
        try:
            return _load_source(main, loader)
        except OSError as error:
            raise UsageError(f"cannot open {self.target}: {error.strerror}") from None


def _load_module(main: ModuleType, name: str) -> CodeType:
    try:
        spec = importlib.util.find_spec(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        spec = None
    if spec is not None and spec.submodule_search_locations is not None:
        return _load_module(main, f"{name}.__main__")
    return _load_spec(main, spec, f"no module named {name}")


def _load_spec(main: ModuleType, spec: Any, message_if_missing: str) -> CodeType:
    if spec is None or not hasattr(spec.loader, "get_code"):
        raise UsageError(message_if_missing)
    main.__spec__, main.__loader__, main.__package__, main.__file__ = spec, spec.loader, spec.parent, spec.origin
    if isinstance(spec.loader, OldSourceLoader):
        return _load_source(main, spec.loader)
    return spec.loader.get_code(spec.name)


def _load_source(main: ModuleType, loader: OldSourceLoader) -> CodeType:
    code, is_python2 = loader.code_for(main)
    if is_python2:
        atexit.register(_put_back_streams)
    return code


def _put_back_streams() -> None:
    """Put back a standard stream that has no `flush`. Python 2 allowed that, and Python 3 fails on it at exit."""
    if not hasattr(sys.stdout, "flush"):
        sys.stdout = sys.__stdout__
    if not hasattr(sys.stderr, "flush"):
        sys.stderr = sys.__stderr__


def _print_traceback(error: BaseException) -> None:
    """Print the traceback from the user's code on. For an error of ours it also ends there."""
    entries: List[TracebackType] = []
    entry = error.__traceback__
    while entry is not None:
        if not _file(entry).startswith(_RUNNER):
            entries.append(entry)
        entry = entry.tb_next
    if isinstance(error, (Tf1compatError, Tf1compatWarning, SyntaxError)):
        while entries and not locations.is_user_file(_file(entries[-1])):
            entries.pop()

    trimmed: Optional[TracebackType] = None
    for entry in reversed(entries):
        trimmed = TracebackType(trimmed, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    sys.excepthook(type(error), error.with_traceback(trimmed), trimmed)
    if (
        isinstance(error, (AttributeError, ImportError, NameError, TypeError))
        and not installation.current_settings().is_python2
    ):
        _point_to_python2(entries)
    _point_to_setup(error)


def _point_to_setup(error: BaseException) -> None:
    """Name `tf1compat setup` if a library is missing, or the program imports one that is too new for old code."""
    from tf1compat.source.libraries import too_new_or_missing

    if isinstance(error, ModuleNotFoundError) and error.name in CURRENT_LIBRARIES:
        print(f"tf1compat: `tf1compat setup` builds an environment that has {error.name}.", file=sys.stderr)
    files = {frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)}
    modules = (read_module(Path(file)) for file in files if locations.is_project_file(file))
    packages = {statement.name.partition(".")[0] for module in modules for statement in module.imports}
    for complaint in filter(None, map(too_new_or_missing, sorted(packages & sys.modules.keys()))):
        print(f"tf1compat: {complaint}", file=sys.stderr)


def _point_to_python2(entries: List[TracebackType]) -> None:
    """Suggest --python2 if the user's line that failed is Python 2, which other evidence had outweighed."""
    failed = next((entry for entry in reversed(entries) if locations.is_project_file(_file(entry))), None)
    if failed is None:
        return
    for sign in read_module(Path(_file(failed))).signs:
        if sign.strength.is_python2 and sign.finding.place.line == failed.tb_lineno:
            print(f"tf1compat: {sign.finding}. If the program is Python 2, run it with --python2.", file=sys.stderr)
            return


def _file(entry: TracebackType) -> str:
    return entry.tb_frame.f_code.co_filename
