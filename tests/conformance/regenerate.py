"""Store what real TensorFlow answers to the tables of calls.

Each interpreter needs only its TensorFlow. A call that a release refuses has no answer for that release.
"""

import argparse
import subprocess

from tests.conformance import probe, tables


def store(table_names):
    """Makes the calls of these tables and stores the answers. Runs in the old interpreter."""
    import tensorflow as tf

    version = ".".join(tf.__version__.split(".")[:2])
    for table in table_names:
        answers = {}
        for call in tables.calls(table):
            try:
                answers[call] = probe.answer(tf, call, lambda: tf.Graph().as_default())
            except Exception as error:
                print(f"refused: {call}: {type(error).__name__}: {str(error)[:200]!r}")
        tables.store_answers(table, version, answers)
        print(f"TensorFlow {version}, {table}: {len(answers)} answers")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.conformance.regenerate", description=__doc__)
    parser.add_argument("--table", action="append", choices=tables.names(), help="may be repeated (default: all)")
    parser.add_argument("pythons", nargs="+", metavar="OLD_PYTHON")
    arguments = parser.parse_args()
    program = f"from tests.conformance.regenerate import store; store({arguments.table or tables.names()!r})"
    for python in arguments.pythons:
        subprocess.check_call([python, "-c", program])


if __name__ == "__main__":
    main()
