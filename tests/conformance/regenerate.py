"""Store what real TensorFlow answers to the table of calls.

usage: python -m tests.conformance.regenerate OLD_PYTHON...

Each interpreter needs only its TensorFlow. A call that a release refuses has no answer for that release.
"""

import json
import lzma
import subprocess
import sys
from pathlib import Path

from tests.conformance import probe

ANSWERS = Path(__file__).parent / "answers"


def load(version, folder=ANSWERS):
    return json.loads(lzma.decompress((folder / (version + ".json.xz")).read_bytes()).decode())


def store(folder=ANSWERS):
    """Runs in the old interpreter."""
    import tensorflow as tf

    answers = {}
    for call in probe.calls():
        try:
            answers[call] = probe.answer(tf, call, lambda: tf.Graph().as_default())
        except Exception as error:
            print(f"refused: {call}: {type(error).__name__}")
    version = ".".join(tf.__version__.split(".")[:2])
    (folder / (version + ".json.xz")).write_bytes(lzma.compress(json.dumps(answers, sort_keys=True).encode()))
    print(f"TensorFlow {version}: {len(answers)} answers")


if __name__ == "__main__":
    for python in sys.argv[1:] or sys.exit(__doc__):
        subprocess.check_call([python, "-c", "from tests.conformance.regenerate import store; store()"])
