"""Run an old script, unchanged, on the installed TensorFlow.

It behaves like python: the script gets its arguments and stdin, and its exit status is passed on.
"""

import argparse

from tf1compat.cli.options import add_program_arguments, program_from, settings_from


def configure(parser: argparse.ArgumentParser) -> None:
    add_program_arguments(parser)


def execute(options: argparse.Namespace) -> int:
    program = program_from(options)
    program.install(settings_from(options))
    return program.run()
