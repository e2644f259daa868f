"""Calls in the forms of 0.12, and `tf.flags` before absl."""

import functools
from pathlib import Path

from tests.legacy.api.programs import old_calls
from tests.oracles.suites import Scenarios, Script

HERE = Path(__file__).parent


def _flags(name, command_line):
    return Script(HERE, "programs/old_flags.py", "1.4", command_line.split(), name)


OLD_CALLS = Scenarios(
    HERE,
    "old_calls",
    "0.12",
    {name: functools.partial(old_calls.outcome, name=name) for name in [*old_calls.UNAMBIGUOUS, *old_calls.AMBIGUOUS]},
)
FLAGS = _flags("flags", "--epochs=5 --noshuffle --unknown=1 data")
ARGPARSE_FLAGS = _flags("argparse_flags", "--shuffle false --epo 2")
SUITES = [OLD_CALLS, FLAGS, ARGPARSE_FLAGS]
