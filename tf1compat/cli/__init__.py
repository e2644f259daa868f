"""The `tf1compat` command.

Each subcommand is a module here with `configure(parser)` and `execute(options) -> int`. The first
line of its docstring is its help. It imports its implementation inside `execute`, so that `--help`
and a mistyped option cost no TensorFlow import.
"""

import argparse
import importlib
import sys
from typing import Optional, Sequence

import tf1compat
from tf1compat.errors import Tf1compatError, is_disk_full

COMMANDS = ("check", "setup", "run", "verify", "port", "record", "compare", "explain")


def main(arguments: Optional[Sequence[str]] = None) -> int:
    parser = argparse.ArgumentParser(prog="tf1compat", description=(tf1compat.__doc__ or "").partition("\n")[0])
    parser.add_argument("--version", action="version", version=f"tf1compat {tf1compat.__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command", required=True)
    for name in COMMANDS:
        command = importlib.import_module(f"{__name__}.{name}")
        about = command.__doc__ or ""
        subparser = subparsers.add_parser(name, help=about.partition("\n")[0], description=about, allow_abbrev=False)
        command.configure(subparser)
        subparser.set_defaults(execute=command.execute)
    options = parser.parse_args(arguments)
    try:
        return options.execute(options)
    except Tf1compatError as error:
        print(f"tf1compat: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        if not is_disk_full(error):
            raise
        print(f"tf1compat: cannot write {error.filename or 'its output'}: {error.strerror}", file=sys.stderr)
        return 2
