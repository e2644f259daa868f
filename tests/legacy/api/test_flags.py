"""`tf.flags`. absl keeps one set of flags for the process, so each test runs a program."""

import pytest

from tests.legacy.api.suite import ARGPARSE_FLAGS, FLAGS
from tests.oracles.comparison import assert_agrees


@pytest.mark.parametrize("version", ["1.4", "1.15"])
def test_program_from_before_absl(cli, version):
    assert_agrees(cli("run", "--emulate", version, *FLAGS.command).answer, FLAGS.answers)


def test_command_line_of_argparse(cli):
    assert_agrees(cli("run", "--emulate", "1.4", *ARGPARSE_FLAGS.command).answer, ARGPARSE_FLAGS.answers)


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
