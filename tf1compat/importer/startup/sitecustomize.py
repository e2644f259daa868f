"""Run by each Python that a program under tf1compat starts; see `tf1compat.importer.children`.

Any interpreter may come across this file, so it keeps to syntax that all of them read.
"""

import os
import sys


def _start():  # type: () -> None
    folder = os.path.dirname(os.path.abspath(__file__))
    before = list(sys.path)
    sys.path[:] = [entry for entry in sys.path if entry != folder]

    # This file hides the installation's own sitecustomize, which must still run.
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = this

    if os.path.isdir(os.path.join(folder, "tf1compat")):  # It has come with the recorder to another interpreter.
        sys.path[:] = before
    try:
        from tf1compat.importer import in_child
    except (ImportError, SyntaxError):  # Another Python environment, which has its own TensorFlow.
        return
    in_child.install_inherited()


_start()
