"""Running a program under the emulation, with a recorder or a replay watching."""

import contextlib
import functools
from typing import Any, Dict

from tf1compat import versions
from tf1compat.child_processes import Exchange
from tf1compat.importer import installation
from tf1compat.importer.program import Program
from tf1compat.importer.settings import Settings
from tf1compat.recording.recorder.program import child_recorder, watching_child
from tf1compat.recording.recorder.watcher import StepWatcher


def run_watched(program: Program, settings: Settings, watcher: StepWatcher, about: Dict[str, object]) -> int:
    """Run `program` under the emulation, and put the versions that it ran on into `about`."""
    with contextlib.ExitStack() as stack:

        def watch() -> None:
            from tf1compat._tf import tf

            about.update(tensorflow=tf.__version__, emulated=str(versions.current()))
            stack.enter_context(watcher.watching())

        about.update(arguments=list(program.arguments))
        program.install(settings)
        installation.when_tensorflow_starts(watch)
        return program.run()


def record_child(exchange: Exchange, task: Dict[str, Any]) -> None:
    """Record this child process under the emulation, once it has imported TensorFlow."""
    installation.when_tensorflow_starts(watching_child(functools.partial(child_recorder, exchange, task)))
