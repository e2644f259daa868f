"""The options of every command that runs a program."""

import argparse

from tf1compat.errors import UsageError
from tf1compat.importer.program import Program
from tf1compat.importer.settings import Settings


def add_program_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how the program runs")
    add = group.add_argument
    add("--emulate", metavar="VERSION", help="behave like this TensorFlow, 0.12 to 1.15 (default: 1.15)")
    add("--legacy", metavar="PACKAGE", action="append", default=[], help="give this package the old API")
    add("--modern", metavar="PACKAGE", action="append", default=[], help="give this package the real TensorFlow")
    add("--strict", action="store_true", help="turn tf1compat's warnings into errors")
    add("--python2", action="store_true", help="read the program as Python 2, even if it parses as Python 3")
    add("--fast", action="store_true", help="allow speed-ups that may change rounding or scheduling")
    add("--no-run-cache", action="store_true", help="send every Session.run down TensorFlow's own path")
    add("--verbose", action="store_true", help="keep TensorFlow's deprecation notices and start-up log")
    add("-m", dest="is_module", action="store_true", help="SCRIPT names a module, as in python -m")
    parser.add_argument(
        "program", metavar="SCRIPT [ARGS]", nargs=argparse.REMAINDER, help="the script; all that follows is its own"
    )


def program_from(options: argparse.Namespace) -> Program:
    words = options.program[1:] if options.program[:1] == ["--"] else options.program
    if not words:
        raise UsageError(f"name the script: tf1compat {options.command} [OPTIONS] SCRIPT [ARGS]")
    return Program(words[0], words[1:], options.is_module)


def settings_from(options: argparse.Namespace) -> Settings:
    return Settings(
        emulate=options.emulate,
        legacy=tuple(options.legacy),
        modern=tuple(options.modern),
        strict=options.strict,
        python2=options.python2,
        fast=options.fast,
        cache_runs=not options.no_run_cache,
        verbose=options.verbose,
    )
