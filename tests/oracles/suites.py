"""What a `suite.py` lists in its `SUITES`. Each suite is run by one oracle and has one file or folder of answers."""

import functools
import importlib
import json
import os
import pkgutil
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.oracles import answers

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_ORACLE = "1.15"


class Suite:
    """Something that `oracle` runs. Its answers are kept in `folder`, as `answers/ORACLE/NAME.json`."""

    def __init__(self, folder, name, oracle):
        self.folder, self.name, self.oracle = folder.resolve(), name, oracle
        self.stored_at = self.folder / "answers" / oracle / f"{name}.json"

    def __str__(self):
        return f"{self.name}-{self.oracle}"

    @property
    def answers(self):
        return _read_once(self.stored_at)

    def regenerate(self, python):
        """Run this in the oracle's interpreter, `python`, and replace the stored answers if it succeeds."""
        raise NotImplementedError


class Scenarios(Suite):
    """Functions, by name, that take the `tensorflow` module, work in a fresh graph and return a JSON value.

    With `may_fail`, a function that the oracle cannot run has no answer. Otherwise it stops the regeneration.
    """

    def __init__(self, folder, name, oracle, functions, may_fail=False):
        super().__init__(folder, name, oracle)
        self.functions, self.may_fail = functions, may_fail

    def regenerate(self, python):
        output = run([python, "-m", "tests.oracles.worker", self.folder, self], cwd=ROOT)
        answers.write(self.stored_at, json.loads(output.splitlines()[-1]))


class Script(Suite):
    """A program, whose answer is the JSON on the last line that it prints."""

    def __init__(self, folder, path, oracle=DEFAULT_ORACLE, arguments=(), name=None):
        self.path = folder.resolve() / path
        self.command = [self.path, *arguments]
        super().__init__(folder, name or self.path.stem, oracle)

    def regenerate(self, python):
        with tempfile.TemporaryDirectory() as scratch:
            output = run([python, *self.command], cwd=scratch)
        answers.write(self.stored_at, json.loads(output.splitlines()[-1]))


class Files(Script):
    """A program whose answer is the files that it writes. They are kept in the folder `answers/ORACLE/NAME`."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.stored_at = self.stored_at.with_suffix("")

    def regenerate(self, python):
        with tempfile.TemporaryDirectory() as scratch:
            written = Path(scratch, "written")
            written.mkdir()
            run([python, *self.command], cwd=written)
            if self.stored_at.exists():
                shutil.rmtree(self.stored_at)
            shutil.copytree(written, self.stored_at)


def scenario(*oracles, **variants):
    """Mark a function of `tf` as a scenario for `oracles` (default: 1.15).

    Each keyword makes a scenario of its own, whose function gets the keyword's value as its last argument.
    """

    def mark(function):
        function.oracles, function.variants = oracles or (DEFAULT_ORACLE,), variants
        return function

    return mark


def modules_in(package):
    """Return the modules of `package`, by their own names."""
    names = [name for _, name, _ in pkgutil.iter_modules(package.__path__)]
    return {name: importlib.import_module(f"{package.__name__}.{name}") for name in names}


def scenarios_in(module, folder, name, observe):
    """Return a suite called `name` for each oracle that the scenarios in `module` name.

    `observe(tf, function)` runs one scenario and returns its answer.
    """
    by_oracle = {}
    for function_name, function in vars(module).items():
        for oracle in getattr(function, "oracles", ()):
            for full_name, variant in _variants(function_name, function).items():
                by_oracle.setdefault(oracle, {})[full_name] = functools.partial(observe, function=variant)
    return [Scenarios(folder, name, oracle, functions) for oracle, functions in by_oracle.items()]


def _variants(name, function):
    def with_last(value):
        return lambda *arguments: function(*arguments, value)

    return {f"{name}-{label}": with_last(value) for label, value in function.variants.items()} or {name: function}


def declared_in(folder):
    """Return the suites that `folder`'s suite.py declares."""
    return importlib.import_module(".".join([*folder.relative_to(ROOT).parts, "suite"])).SUITES


def all_suites():
    return [suite for path in sorted(ROOT.glob("tests/**/suite.py")) for suite in declared_in(path.parent)]


def run(command, cwd):
    """Run an oracle and return what it printed. No setting of tf1compat reaches it."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "TF1COMPAT"))}
    environment.update(PYTHONDONTWRITEBYTECODE="1", TF_CPP_MIN_LOG_LEVEL="3", MPLBACKEND="Agg")
    options = {"cwd": cwd, "env": environment, "stdin": subprocess.DEVNULL}
    return subprocess.check_output([str(word) for word in command], **options).decode()


_read_once = functools.lru_cache(maxsize=None)(answers.read)
