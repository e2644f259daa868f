"""Turning the emulation on for a suite of tests that pytest is about to collect."""

import contextlib
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import List

import pytest

from tf1compat import locations
from tf1compat.importer import installation
from tf1compat.importer.loading import OldSourceFinder, reads_as_python2
from tf1compat.source.files import files_below
from tf1compat.source.programs import ProgramSource


def install_for_suite(config: "pytest.Config") -> None:
    """Install with pytest's options, and with the version and the dialect that the tests and their imports show."""
    options = config.known_args_namespace
    settings = installation.current_settings().with_options(
        config.getini("tf1compat_legacy"),
        config.getini("tf1compat_modern"),
        emulate=options.tf1compat_emulate,
        python2=options.tf1compat_python2,
        any_numpy=options.tf1compat_any_numpy or None,
    )
    tests = _test_files(config)
    search_path = [*dict.fromkeys(test.parent for test in tests), Path.cwd(), *map(Path, sys.path)]
    # pytest is capturing stderr by now, and would drop the line that says what was found.
    capture = config.pluginmanager.get_plugin("capturemanager")
    with capture.global_and_fixture_disabled() if capture else contextlib.nullcontext():
        installation.apply(settings.completed(ProgramSource(tests, search_path)))
    # pytest parses a test module itself to rewrite its assertions, unless it is given --assert=plain.
    if config.pluginmanager.rewrite_hook in sys.meta_path:
        finder = OldSourceFinder(config.pluginmanager.rewrite_hook, _is_python2, installation.current_settings)
        finder.attach(when="pytest imports a test module that is Python 2")


def _test_files(config: "pytest.Config") -> List[Path]:
    """Return the test modules and conftest files below the paths that pytest was given."""
    given = [word.partition("::")[0] for word in config.known_args_namespace.file_or_dir]
    paths = [Path(word) for word in given or config.getini("testpaths") or ["."] if Path(word).exists()]
    patterns = ["conftest.py", *config.getini("python_files")]
    files = [file for path in paths for file in files_below(path) if any(map(file.match, patterns))]
    return [path for path in paths if path.suffix == ".py"] + files


def _is_python2(spec: ModuleSpec) -> bool:
    file = str(spec.origin)
    return locations.is_project_file(file) and reads_as_python2(file, installation.current_settings())
