"""The pytest plugin. pytest loads it on every run, so it imports nothing until a flag or fixture is used."""

import argparse
import functools
import re
import zlib
from pathlib import Path
from typing import Any, Iterator, Optional

import pytest


def pytest_addoption(parser: "pytest.Parser") -> None:
    add = parser.getgroup("tf1compat", "old TensorFlow code (tf1compat)").addoption
    add("--tf1compat", action="store_true", help="give the tests the old TensorFlow API, in graph mode")
    add("--tf1compat-emulate", metavar="VERSION", help="the same, behaving like this version, 0.12 to 1.15")
    dialect = functools.partial(add, action="store_const", dest="tf1compat_python2")
    dialect("--tf1compat-python2", const=True, help="the same, reading tests and code as Python 2")
    dialect("--tf1compat-python3", const=False, help="the same, reading tests and code as Python 3")
    add("--tf1compat-any-numpy", action="store_true", help="go on even if NumPy lacks NumPy 1's arithmetic")
    add("--tf1compat-store", action="store_true", help="make tf1compat_values store its values, not check them")
    parser.addini("tf1compat_legacy", "with --tf1compat, packages that get the old API", type="args")
    parser.addini("tf1compat_modern", "with --tf1compat, packages that get the real TensorFlow", type="args")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: "pytest.Config") -> None:
    """Install this early, because a conftest.py may import TensorFlow."""
    options = early_config.known_args_namespace
    if _is_wanted(options):
        from tf1compat.errors import Tf1compatError
        from tf1compat.testing.suites import install_for_suite

        try:
            install_for_suite(early_config)
        except Tf1compatError as error:
            raise pytest.UsageError(str(error)) from None


def pytest_report_header(config: "pytest.Config") -> Optional[str]:
    if not _is_wanted(config.option):
        return None
    from tf1compat.importer.installation import current_settings

    settings = current_settings()
    return f"tf1compat: emulating TensorFlow {settings.version}{' on Python 2' if settings.is_python2 else ''}"


def _is_wanted(options: argparse.Namespace) -> bool:
    return options.tf1compat or options.tf1compat_python2 is not None or options.tf1compat_emulate is not None


@pytest.fixture(params=["session", "eager", "tape_around_function", "tape_in_function"])
def tf1compat_mode(request: "pytest.FixtureRequest") -> Iterator[object]:
    """Run the test once in each mode; `tf1compat_mode.run(fn, inputs)` gives outputs and gradients."""
    from tf1compat._tf import IS_TF1
    from tf1compat.testing.calls import Mode, in_mode

    if IS_TF1 and request.param != "session":
        pytest.skip("this mode needs TensorFlow 2")
    with in_mode(request.param):
        yield Mode(request.param)


@pytest.fixture
def tf1compat_values(request: "pytest.FixtureRequest") -> Iterator[object]:
    """Give the test `check(name, value)`, which compares with what a run with --tf1compat-store stored."""
    from tf1compat.testing.stored import StoredValues

    module = Path(str(request.node.fspath))
    path = module.parent / "stored_values" / module.stem / f"{_file_name(request.node)}.json"
    values = StoredValues(path, request.config.option.tf1compat_store and _mode_of(request.node) in (None, "session"))
    yield values
    if not getattr(request.node, "tf1compat_failed", False):
        values.save()


def pytest_exception_interact(node: Any) -> None:
    """Mark a failed test, so that it does not replace its stored values with half of them."""
    node.tf1compat_failed = True


def _mode_of(test: "pytest.Item") -> Optional[str]:
    return test.callspec.params.get("tf1compat_mode") if hasattr(test, "callspec") else None


def _file_name(test: "pytest.Item") -> str:
    """Return the name of a test's file. Its modes share one, so that a session's values check the other modes."""
    name = test.nodeid.partition("::")[2]
    mode = _mode_of(test)
    if mode is not None:
        base, _, parameters = name[:-1].partition("[")
        others = parameters.split("-")
        if mode in others:
            others.remove(mode)
        name = f"{base}[{'-'.join(others)}]" if others else base
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:100].strip("-")
    return plain if plain == name else f"{plain}-{zlib.crc32(name.encode()):08x}"
