"""The options and the types of option that several commands share."""

import argparse
import math
from typing import Optional

from tf1compat.errors import UsageError
from tf1compat.files import Output
from tf1compat.importer import installation
from tf1compat.importer.program import Program
from tf1compat.importer.settings import Settings


def add_program_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the script, its arguments, and the options that say how it runs."""
    group = parser.add_argument_group("how the program runs")
    add = group.add_argument
    add("--emulate", metavar="VERSION", help="behave like this TensorFlow, 0.12 to 1.15 (default: as the source shows)")
    add("--legacy", metavar="PACKAGE", action="append", default=[], help="give this package the old API")
    add("--modern", metavar="PACKAGE", action="append", default=[], help="give this package the real TensorFlow")
    add("--strict", action="store_true", help="turn tf1compat's warnings into errors")
    dialect = group.add_mutually_exclusive_group().add_argument
    dialect("--python2", action="store_const", const=True, help="read the program as Python 2")
    dialect("--python3", action="store_const", const=False, dest="python2", help="read the program as Python 3")
    add("--any-numpy", action="store_true", help="go on even if the installed NumPy lacks NumPy 1's arithmetic")
    add("--fast", action="store_true", help="allow TF32, and oneDNN for all ops, which change results")
    add("--no-run-cache", action="store_true", help="send every Session.run down TensorFlow's own path")
    add("--verbose", action="store_true", help="keep TensorFlow's deprecation notices and start-up log")
    add("-m", dest="is_module", action="store_true", help="SCRIPT names a module, as in python -m")
    parser.add_argument(
        "program", metavar="SCRIPT [ARGS]", nargs=argparse.REMAINDER, help="the script; all that follows is its own"
    )


def program_from(options: argparse.Namespace) -> Program:
    """Return the program that the command line names."""
    words = options.program[1:] if options.program[:1] == ["--"] else options.program
    if not words:
        raise UsageError(f"name the script: tf1compat {options.command} [OPTIONS] SCRIPT [ARGS]")
    return Program(words[0], words[1:], options.is_module)


def settings_from(options: argparse.Namespace) -> Settings:
    """Return the settings that the options give, on top of those that this process inherited."""
    switches = {name: True for name in ("strict", "any_numpy", "fast", "verbose") if getattr(options, name)}
    return installation.current_settings().with_options(
        options.legacy,
        options.modern,
        emulate=options.emulate,
        python2=options.python2,
        cache_runs=False if options.no_run_cache else None,
        **switches,
    )


def optional_output(path: Optional[str], description: str, mark: bytes) -> Optional[Output]:
    """Return the `Output` for an option that was given, or else None."""
    return Output(path, description, mark) if path else None


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def tolerance(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"invalid tolerance {text!r}: give 0, or a finite number above 0")
    return float(text)
