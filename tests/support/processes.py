"""Running a command in a process of its own without paying for TensorFlow's import each time.

The emulation changes a process for good, so it is tested in children. They are forked from a server
that has imported TensorFlow and the other slow imports in preloading.py.
"""

import json
import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

_server = multiprocessing.get_context("forkserver")
_server.set_forkserver_preload(["tf1compat._tf", __name__, "tests.support.preloading"])


class Finished(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def answer(self):
        """The JSON on the last line of output of a program that succeeded."""
        assert self.status == 0, self.stdout + self.stderr
        return json.loads(self.stdout.splitlines()[-1])


def run_module(module, *arguments, cwd, stdin="", env=None, timeout=180):
    """Run `python -m module arguments`, and return its status and output."""
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        streams[0].write_text(stdin)
        words = [str(argument) for argument in arguments]
        child = _server.Process(target=_child, args=(module, words, str(cwd), {**os.environ, **(env or {})}, streams))
        child.start()
        child.join(timeout)
        if child.is_alive():
            child.kill()
            raise AssertionError(f"{module} {words} still runs after {timeout} s:\n{streams[2].read_text()}")
        return Finished(child.exitcode, streams[1].read_text(), streams[2].read_text())


def _child(module, arguments, cwd, environment, streams):
    for descriptor, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), descriptor)
    sys.stdin = os.fdopen(0, closefd=False)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = [module, *arguments]
    sys.path.insert(0, cwd)
    multiprocessing.set_start_method(None, force=True)
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    finally:
        sys.__stdout__.flush()  # A forked child skips Python's usual exit, which would do this.
