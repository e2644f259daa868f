"""Recording in the other interpreter that `record --python` starts, and in the Python processes that it starts."""

import builtins
import contextlib
import functools
import json
import os
import runpy
import shutil
import sys
from types import ModuleType
from typing import Any, Dict, List

from tf1compat import patching, targets
from tf1compat.child_processes import Exchange
from tf1compat.errors import StopProgram, UsageError
from tf1compat.recording.recorder.program import ProgramRecorder, child_recorder, watching_child
from tf1compat.recording.recorder.recorder import Request

_FEATURES = ("absolute_import", "division", "print_function", "unicode_literals")


def main(folder: str) -> int:
    """Record the program that the task in `folder` describes. This copy of the recorder is there too."""
    with open(os.path.join(folder, "task.json")) as file:
        task, process = json.load(file), os.getpid()
    sys.argv = sys.argv[2:]
    sys.path[0] = os.getcwd() if task["is_module"] else os.path.dirname(os.path.realpath(sys.argv[0]))
    try:
        return _record(task)
    except UsageError as error:
        print(f"tf1compat: {error}", file=sys.stderr)
        return 2
    finally:
        if os.getpid() == process:
            shutil.rmtree(folder, ignore_errors=True)


def record_child(exchange: Exchange, task: Dict[str, Any]) -> None:
    """Record this child process from the moment at which it has imported TensorFlow."""
    watch, original = watching_child(functools.partial(child_recorder, exchange, task)), builtins.__import__

    def import_and_watch(name: str, *args: Any, **kwargs: Any) -> ModuleType:
        is_first = name.partition(".")[0] == "tensorflow" and "tensorflow" not in sys.modules
        module = original(name, *args, **kwargs)
        if is_first and "tensorflow" in sys.modules:
            watch()
        return module

    when, why = "a child of a program that is being recorded imports TensorFlow", "Its steps are recorded too."
    patching.patch(builtins, "__import__", import_and_watch, when=when, why=why)


def _record(task: Dict[str, Any]) -> int:
    try:
        version = targets.load("tensorflow").__version__
    except ImportError as error:
        raise UsageError(f"{sys.executable} cannot import TensorFlow ({error})") from None
    request = Request(*task["request"])._replace(output=os.fsdecode(task["request"][0].encode("latin-1")))
    with ProgramRecorder(request, f"{__name__}:record_child") as recorder, recorder.main.watching():
        recorder.about.update(tensorflow=version, emulated=None, arguments=task["arguments"])
        return recorder.finish(_run_program(task))


def _run_program(task: Dict[str, Any]) -> int:
    try:
        with contextlib.suppress(StopProgram):
            if task["cells"] is not None:
                _run_cells(task["cells"])
            elif task["is_module"]:
                runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
            else:
                runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as stop:
        if stop.code is not None and not isinstance(stop.code, int):
            raise
        return stop.code or 0
    return 0


def _run_cells(cells: List[List[str]]) -> None:
    """Run the cells of a notebook. What one imports from `__future__` holds in those after it."""
    notebook, flags = ModuleType("__main__"), 0
    # Python 2 empties a module that nothing refers to.
    sys.modules["tf1compat_launcher"], sys.modules["__main__"] = sys.modules["__main__"], notebook
    features = targets.load("__future__")
    for name, text in cells:
        code = compile(text.encode("utf-8"), name, "exec", flags, True)
        flags |= code.co_flags & sum(getattr(features, feature).compiler_flag for feature in _FEATURES)
        exec(code, vars(notebook))
