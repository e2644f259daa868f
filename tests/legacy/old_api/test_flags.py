"""`tf.flags`. absl keeps one set of flags for the process, so each test runs a program."""

import math
from pathlib import Path

import pytest

PROGRAM = Path(__file__).with_name("programs") / "old_flags.py"
ALWAYS = {"limit": math.inf, "rate": 0.5, "seed": 7}


@pytest.mark.parametrize("version", ["1.4", "1.15"])
def test_program_from_before_absl(cli, version):
    seen = cli("run", "--emulate", version, PROGRAM, "--epochs=5", "--noshuffle", "--unknown=1", "data").answer
    flags = {**ALWAYS, "epochs": 5, "shuffle": False, "steps": 50}
    assert seen == {"flags": flags, "argv": ["--unknown=1", "data"], "parsed": True, "has": False}


def test_command_line_of_argparse(cli):
    seen = cli("run", "--emulate", "1.4", PROGRAM, "--shuffle", "false", "--epo", "2").answer
    assert seen["flags"] == {**ALWAYS, "epochs": 2, "shuffle": False, "steps": 20}
    assert seen["argv"] == []


def test_absl_is_still_there_under_the_default(cli, write):
    script = write(
        "script.py",
        """
        import json
        import absl.flags
        import tensorflow as tf
        from tensorflow.python.platform import flags

        FLAGS = tf.flags.FLAGS
        flags.DEFINE_integer("epochs", 3, "", lower_bound=1)
        flags.DEFINE_list("sizes", "1,2", "", flag_values=FLAGS)
        seen = [FLAGS.epochs, FLAGS.sizes, FLAGS["epochs"].default, FLAGS.__flags["epochs"].value]
        seen += [absl.flags.FLAGS.epochs, FLAGS.flag_values_dict()["epochs"], "sizes" in FLAGS]
        seen.append([flag.name for flag in FLAGS.get_key_flags_for_module(__import__("sys").modules[__name__])])
        try:
            flags.DEFINE_integer("layers", 0, "", lower_bound=1)
        except flags.IllegalFlagValueError:
            FLAGS._parse_flags()
            print(json.dumps([*seen, FLAGS.__flags["epochs"]]))
        """,
    )
    finished = cli("run", script, "--epochs", "4", "--epohcs=5")
    assert finished.answer == [4, ["1", "2"], 3, 4, 4, 4, True, ["epochs", "sizes"], 4]
    assert "tf.flags ignores --epohcs=5" in finished.stderr
