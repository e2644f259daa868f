"""The script that `record --python` starts in the other interpreter, with its task as a JSON argument."""

import importlib.util
import json
import os
import runpy
import sys
from typing import Any, Dict


def _load_package() -> None:
    """Make tf1compat importable without putting its neighbours, another Python's packages, on the path."""
    folder = os.path.abspath(os.path.join(__file__, os.pardir, os.pardir, os.pardir))
    spec: Any = importlib.util.spec_from_file_location("tf1compat", os.path.join(folder, "__init__.py"))
    sys.modules["tf1compat"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["tf1compat"])


def _run_program(task: Dict[str, Any]) -> int:
    from tf1compat.errors import StopProgram

    try:
        if task["is_module"]:
            runpy.run_module(task["target"], run_name="__main__", alter_sys=True)
        else:
            runpy.run_path(task["target"], run_name="__main__")
    except StopProgram:
        pass
    except SystemExit as stop:
        if stop.code is not None and not isinstance(stop.code, int):
            raise
        return stop.code or 0
    return 0


def main(task: Dict[str, Any]) -> int:
    sys.argv = [task["target"], *task["arguments"]]
    sys.path[0] = os.getcwd() if task["is_module"] else os.path.dirname(os.path.realpath(task["target"]))
    try:
        tf = importlib.import_module("tensorflow")
    except ImportError as error:
        print(f"tf1compat: {sys.executable} cannot import TensorFlow ({error})", file=sys.stderr)
        return 2

    _load_package()
    from tf1compat.errors import UsageError
    from tf1compat.recording.recorder.recorder import Recorder, Request

    try:
        with Recorder(Request(*task["request"])) as recorder, recorder.watching():
            recorder.about.update(tensorflow=tf.__version__, emulated=None, arguments=task["arguments"])
            return recorder.finish(_run_program(task))
    except UsageError as error:
        print(f"tf1compat: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(json.loads(sys.argv[1])))
