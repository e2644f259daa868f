"""Write tf1compat/history/gradients.json from the old releases: python -m tools.write_gradient_names PYTHON...

Give one Python for each release from 0.12 to 1.15, oldest first.
"""

import json
import subprocess
import sys
from typing import Sequence, Set

from tools.surveys import PACKAGE

_PROBE = """
import tensorflow as tf
from tensorflow.python.framework import ops
print(tf.__version__.rpartition(".")[0], *ops._gradient_registry.list())
"""


def main(pythons: Sequence[str]) -> None:
    taken: Set[str] = set()
    lines = []
    for python in pythons:
        version, *names = subprocess.check_output([python, "-c", _PROBE], text=True).split()
        lines.append(f"{json.dumps(version)}: {json.dumps(sorted(set(names) - taken))}")
        taken.update(names)
    (PACKAGE / "history" / "gradients.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(sys.argv[1:])
