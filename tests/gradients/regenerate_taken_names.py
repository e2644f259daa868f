"""Rewrite tf1compat/gradients/taken_names.json from real old TensorFlow.

python tests/gradients/regenerate_taken_names.py PYTHON_WITH_0.12 PYTHON_WITH_1.4 PYTHON_WITH_1.15
"""

import json
import subprocess
import sys
from pathlib import Path

TARGET = Path(__file__).parents[2] / "tf1compat" / "gradients" / "taken_names.json"
PROBE = """
import tensorflow as tf
from tensorflow.python.framework import ops
print(tf.__version__.rpartition(".")[0], *ops._gradient_registry.list())
"""

if __name__ == "__main__":
    taken, added = set(), {}
    for python in sys.argv[1:]:
        version, *names = subprocess.check_output([python, "-c", PROBE], text=True).split()
        added[version] = sorted(set(names) - taken)
        taken.update(names)
    lines = [f"{json.dumps(version)}: {json.dumps(names)}" for version, names in added.items()]
    TARGET.write_text("{\n" + ",\n".join(lines) + "\n}\n")
