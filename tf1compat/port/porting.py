"""From a program to a folder."""

import collections
import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, Counter, List, NamedTuple, Set

from tf1compat.errors import UnsupportedError, UsageError
from tf1compat.importer import installation
from tf1compat.importer.children import plain_environment
from tf1compat.importer.program import Program
from tf1compat.port import library


class Port(NamedTuple):
    """What was written."""

    methods: List[str]
    variables: int
    custom_gradients: int
    #: How often each op fell back to `tf.raw_ops`.
    raw_ops: Counter[str]


class ProgramRun:
    """One run of a program. Nothing here imports TensorFlow before the program does."""

    def __init__(self, program: Program, patience: int) -> None:
        self.script = program.target if program.is_module else os.path.basename(program.target)
        self.folder = os.getcwd() if program.is_module else os.path.dirname(os.path.abspath(program.target))
        self._patience = patience
        self.watcher: Any = None
        self.trace: Any = None
        #: The ways in which the program ran a graph that could not be followed.
        self.bypasses: Set[str] = set()
        self._frame = sys._getframe()
        with contextlib.ExitStack() as self._hooks:
            installation.when_tensorflow_starts(self._start)
            self.status = program.run()

    def _start(self) -> None:
        from tf1compat.port import rules, tracing, watching
        from tf1compat.session import handlers

        self.trace = tracing.Trace(rules.CALLS)
        self.watcher = watching.Watcher(self.trace, self._patience)
        self._hooks.enter_context(self.trace.recording(self._frame))
        self._hooks.enter_context(handlers.watching(self.watcher, self.bypasses.add))


def write(recording: ProgramRun, target: Path) -> Port:
    """Write the model that `recording` saw into the empty folder `target`."""
    observed = recording.watcher and recording.watcher.observed
    if not observed or not observed.runs:
        if recording.bypasses:
            raise UnsupportedError(
                f"{recording.script} runs its model only through {min(recording.bypasses)}, which port cannot follow. "
                "Feed it arrays, through Session.run or Keras, for the run that is ported."
            )
        raise UsageError(
            f"{recording.script} ran no model in a session, so there is nothing to port. "
            "Give it the arguments and data that it needs to train or to predict."
        )
    from tf1compat.port import folder, loops
    from tf1compat.port.lifting import Lifter
    from tf1compat.port.methods import Plan
    from tf1compat.port.module import Module
    from tf1compat.port.outlining import Outliner
    from tf1compat.port.reference import Reference

    fed = {tensor for run in observed.runs for tensor in run.fed}
    plan = Plan(Lifter(observed.graph, recording.trace, fed, observed.weights), observed)
    problems = plan.problems()
    if problems:
        lines = "".join(f"\n  {where or recording.script}: {what}" for where, what in problems)
        raise UnsupportedError(f"cannot port {recording.script}, and wrote nothing:{lines}")
    loops.roll_up(plan.methods)
    Outliner(plan.lifter, plan.methods).run()
    module = Module(plan, recording.script, recording.folder)
    folder.write(target, module, Reference(plan, module))
    return Port(
        [it.name for it in plan.methods],
        len(module.variables()),
        len(re.findall(r"^@tf\.custom_gradient", module.source, re.MULTILINE)),
        collections.Counter(re.findall(r"tf\.raw_ops\.(\w+)\(", module.source)),
    )


def prove(folder: Path) -> "subprocess.CompletedProcess[str]":
    """Write the TF2 checkpoint and run the test, in a Python without tf1compat's hooks."""
    environment = dict(plain_environment(), PYTHONDONTWRITEBYTECODE="1", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    environment.pop("PYTEST_ADDOPTS", None)
    return subprocess.run(
        [sys.executable, "-"],
        input=library.template("finish"),
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
