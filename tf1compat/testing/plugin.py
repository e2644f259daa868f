"""The pytest plugin. pytest loads it on every run, so it imports nothing until a flag or fixture is used."""

import re
import zlib
from pathlib import Path
from typing import Any, Iterator, Optional

import pytest


def pytest_addoption(parser: Any) -> None:
    add = parser.getgroup("tf1compat", "old TensorFlow code (tf1compat)").addoption
    add("--tf1compat", action="store_true", help="give the tests the old TensorFlow API, in graph mode")
    add("--tf1compat-emulate", metavar="VERSION", help="the same, behaving like this version, 0.12 to 1.15")
    add("--tf1compat-python2", action="store_true", help="the same, reading tests and code as Python 2")
    add("--tf1compat-store", action="store_true", help="make tf1compat_values store its values, not check them")
    parser.addini("tf1compat_legacy", "with --tf1compat, packages that get the old API", type="args")
    parser.addini("tf1compat_modern", "with --tf1compat, packages that get the real TensorFlow", type="args")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: Any) -> None:
    """Install this early, because a conftest.py may import TensorFlow."""
    options = early_config.known_args_namespace
    if _is_wanted(options):
        import tf1compat
        from tf1compat.testing.python2 import Python2Tests

        packages = {side: early_config.getini(f"tf1compat_{side}") for side in ("legacy", "modern")}
        try:
            tf1compat.install(options.tf1compat_emulate, python2=options.tf1compat_python2, **packages)
        except tf1compat.Tf1compatError as error:
            raise pytest.UsageError(str(error)) from None
        Python2Tests(early_config.pluginmanager.rewrite_hook, options.tf1compat_python2).attach()


def pytest_report_header(config: Any) -> Optional[str]:
    if not _is_wanted(config.option):
        return None
    from tf1compat import emulation

    return f"tf1compat: emulating TensorFlow {emulation.current()}"


def _is_wanted(options: Any) -> bool:
    return options.tf1compat or options.tf1compat_python2 or options.tf1compat_emulate is not None


@pytest.fixture(params=["session", "eager", "tape_around_function", "tape_in_function"])
def tf1compat_mode(request: Any) -> Iterator[Any]:
    """Runs the test once in each mode; `tf1compat_mode.run(fn, inputs)` gives outputs and gradients."""
    from tf1compat._tf import IS_TF1
    from tf1compat.testing.calls import in_mode
    from tf1compat.testing.modes import Mode

    if IS_TF1 and request.param != "session":
        pytest.skip("this mode needs TensorFlow 2")
    with in_mode(request.param):
        yield Mode(request.param)


@pytest.fixture
def tf1compat_values(request: Any) -> Iterator[Any]:
    """`tf1compat_values.check(name, value)` compares with what a run with --tf1compat-store stored."""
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


def _mode_of(test: Any) -> Optional[str]:
    return test.callspec.params.get("tf1compat_mode") if hasattr(test, "callspec") else None


def _file_name(test: Any) -> str:
    """The test's name. Its modes share one file, so that a session's values check the other modes."""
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
